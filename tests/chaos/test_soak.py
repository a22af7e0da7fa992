import pytest

from tests.chaos.soak import growing, soak


@pytest.mark.parametrize(("keep_days", "levels_off"), [(1, True), (100, False)])
async def test_what_a_long_run_keeps_levels_off(tmp_path, keep_days, levels_off):
    found = growing(await soak(tmp_path, days=8, messages=20, keep_days=keep_days))

    assert found == [] if levels_off else "bytes of text" in found
