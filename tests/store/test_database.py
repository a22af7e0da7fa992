"""Opening a store."""

from reticent.store.database import open_store


async def test_an_emptied_store_is_warned_of_and_a_new_or_sound_one_is_not(tmp_path, caplog):
    path = tmp_path / "bot.db"
    for _ in ("new", "sound"):
        async with open_store(path, "serve"):
            assert caplog.text == ""
    path.write_bytes(b"")

    async with open_store(path, "serve"):
        assert "bot.db: the file is empty" in caplog.text
