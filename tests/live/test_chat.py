from tests.support.live import QUICK


async def test_the_terminal_tries_a_persona_a_chats_settings_and_a_file(live):
    live.configure(f"{QUICK}chats.-5.answer.normal_tokens = 77")
    (live.folder / "pirate.txt").write_text("You are a pirate.")
    (live.folder / "my app.log").write_text("FATAL: disk full")
    (live.folder / "shot.png").write_bytes(b"\x89PNG")
    typed = """\
        Anna: /attach "my app.log" @bot why does it crash?
        Boris: /attach shot.png @bot what is this?
        Vera: /attach gone.log @bot and this?
    """

    status, said = await live.cli("chat", "--persona", "pirate.txt", "--chat", "-5", typed=typed)

    assert (status, said.count("bot: An answer.")) == (0, 2)
    assert "(unseen: no model here sees photos)" in said
    assert "there is no file 'gone.log'" in said
    system, context, *_ = live.model.requests[0]["messages"]
    assert system["content"].startswith("You are a pirate.")
    assert "FATAL: disk full" in context["content"]
    assert live.model.requests[0]["max_tokens"] == 77
