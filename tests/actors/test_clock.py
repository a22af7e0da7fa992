from reticent.actors.clock import SteadyClock, VirtualClock


async def test_the_clock_never_goes_back_and_meets_the_wall_again():
    ticks, offset = VirtualClock(), [1_000_000]
    clock = SteadyClock(ticks, lambda: ticks.now_ms() + offset[0])
    before = clock.now_ms()
    offset[0] -= 60_000

    assert (clock.now_ms(), clock.ahead_ms) == (before, 60_000)
    ticks.resume(601_000)
    assert (clock.now_ms(), clock.ahead_ms) == (ticks.now_ms() + offset[0], 0)
