"""Random walks on a chain."""

from collections.abc import Iterator

import numpy as np
from numba import uint32
from scipy import sparse

from .._support.compiled import compiled
from .._support.streams import Stream, random_share, stream_of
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
    rows: np.ndarray,
    targets: np.ndarray,
    chances: np.ndarray,
    stuck: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    stream: Stream,
    counts: np.ndarray,
) -> None:
    """For each row of `counts`, walk from all `starts`, and count each entry of a CSR matrix."""
    for log in range(len(counts)):
        for k in range(len(starts)):
            state = starts[k]
            for _ in range(lengths[k]):
                if stuck[state]:
                    break
                move = rows[state]
                left = random_share(stream)
                while move < rows[state + 1] - 1 and left >= chances[move]:
                    left -= chances[move]
                    move += 1
                counts[log, move] += 1
                state = targets[move]
