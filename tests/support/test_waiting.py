"""Long calls."""

import _thread
import threading

import pytest

import monopoly as mp


@pytest.mark.parametrize(
    "call",
    [
        lambda m: m.simulate(10**11),
        lambda m: m.simulate(10**11, decks="piles"),
        lambda m: m.cover_times(1, games=10**8),
        lambda m: mp.Game(m).play(10**7, seed=1),
    ],
)
def test_ctrl_c_stops_a_call_that_would_take_minutes(call):
    timer = threading.Timer(1.5, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call(mp.Model())
    assert not [t for t in threading.enumerate() if t.name.startswith("ThreadPool")]
