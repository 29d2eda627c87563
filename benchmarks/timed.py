"""Works that any release can do. Asked for one by name on standard input, it prints the seconds."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress

from scipy import sparse

import monopoly as mp


def hopeless() -> None:
    """A lazy walk on a ring of 5,000 states, which is far too slow to follow to its limit."""
    size = 5_000
    ring = (sparse.eye(size) + sparse.eye(size, k=1) + sparse.eye(size, k=1 - size)) / 2
    with suppress(mp.InputError):
        mp.Chain(ring).after(10**12, 0)


def games(player: mp.Player, count: int) -> Callable[[], object]:
    return lambda: mp.Game(players=[player] * 4).play(count, seed=1, threads=1)


WORKS: dict[str, Callable[[], object]] = {
    "whole games on one thread, default players": games(mp.Player(), 50_000),
    "the same, strong players": games(mp.Player.strong(), 20_000),
    "the same, players who never trade": games(mp.Player(asks=None), 5_000),
    "`simulate_games(..., dice_luck=False)`, long games": lambda: mp.Model().simulate_games(
        [1_000, 16_000], 100, seed=1, decks="piles", dice_luck=False
    ),
    "the same, games of 72 rolls": lambda: mp.Model().simulate_games(
        72, 10_000, seed=1, decks="piles", dice_luck=False
    ),
    "refusing a hopeless `after`": hopeless,
}

if __name__ == "__main__":
    for name in sys.stdin:
        start = time.perf_counter()
        WORKS[name.strip()]()
        print(time.perf_counter() - start, flush=True)
