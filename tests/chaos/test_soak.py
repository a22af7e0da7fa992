import pytest

from tests.chaos.soak import growing, soak


@pytest.mark.parametrize(("keep_days", "levels_off"), [(1, True), (100, False)])
async def test_what_a_long_run_keeps_levels_off(tmp_path, monkeypatch, keep_days, levels_off):
    monkeypatch.setattr("reticent.actors.housekeeping.SWEEP_MS", 1_800_000)
    monkeypatch.setattr("reticent.actors.housekeeping.SWEEPS_PER_EXPIRY", 8)
    found = growing(await soak(tmp_path, days=8, messages=20, keep_days=keep_days))

    assert found == [] if levels_off else "bytes of text" in found
