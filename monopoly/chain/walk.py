"""Random walks on a chain."""

from collections.abc import Iterator

import numpy as np
from numba import uint32
from scipy import sparse

from .._support.compiled import compiled
from .._support.streams import Stream, stream_of
from .._support.waiting import progress
from .alias import Alias, alias_of, draw

PIECE = 1 << 15  # steps, which fit in the processor's cache


def walk(
    matrix: sparse.csr_array, state: int, n: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """The n states that follow `state`, a piece at a time."""
    alias = alias_of(matrix)
    stream = stream_of(rng)
    for done in progress("simulating", range(0, max(n, 1), PIECE)):
        path = np.empty(min(PIECE, n - done), np.int64)
        state = _follow(alias, state, stream, path)
        yield path


@compiled()
def _follow(alias: Alias, start: int, stream: Stream, path: np.ndarray) -> int:
    """Fill `path` with the states that follow `start`, and return the last."""
    state = uint32(start)
    for k in range(len(path)):
        state = draw(alias, state, stream)
        path[k] = state
    return state


@compiled()
def count_moves(
    alias: Alias,
    targets: np.ndarray,
    stuck: np.ndarray,
    runs: np.ndarray,
    stream: Stream,
    counts: np.ndarray,
) -> None:
    """For each row of `counts`, walk all `runs`, each a start and a length, and count each move.

    `alias` draws the number of a move, and `targets` has the state that it leads to.
    """
    for log in counts:
        for state, length in runs:
            for _ in range(length):
                if stuck[state]:
                    break
                move = draw(alias, state, stream)
                log[move] += 1
                state = targets[move]
