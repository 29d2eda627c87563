"""Random walks on a chain."""

import numpy as np
from numba import uint32
from scipy import sparse

from .._support.compiled import compiled
from .._support.streams import Stream, random_share, stream_of
from .._support.waiting import progress
from .alias import Alias, alias_of, draw

CHUNK = 1 << 22  # steps between two chances for Ctrl-C


def walk(matrix: sparse.csr_array, state: int, n: int, rng: np.random.Generator) -> np.ndarray:
    """The n states that follow `state`."""
    alias = alias_of(matrix)
    stream = stream_of(rng)
    path = np.empty(n, np.uint32)
    for done in range(0, n, CHUNK):
        state = _follow(alias, state, stream, path[done : done + CHUNK])
    return path


def visits(matrix: sparse.csr_array, state: int, n: int, rng: np.random.Generator) -> np.ndarray:
    """How often each state comes up in that same walk, which is not kept."""
    alias = alias_of(matrix)
    stream = stream_of(rng)
    counts = np.zeros(matrix.shape[0], np.int64)
    with progress("simulating", n) as bar:
        for done in range(0, n, CHUNK):
            steps = min(CHUNK, n - done)
            state = _count(alias, state, stream, steps, counts)
            bar.update(steps)
    return counts


@compiled()
def _follow(alias: Alias, start: int, stream: Stream, path: np.ndarray) -> int:
    """Fill `path` with the states that follow `start`, and return the last."""
    state = uint32(start)
    for k in range(len(path)):
        state = draw(alias, state, stream)
        path[k] = state
    return state


@compiled()
def _count(alias: Alias, state: int, stream: Stream, n: int, counts: np.ndarray) -> int:
    """Add the n states that follow `state` to `counts`, and return the last.

    Counting has a pass of its own: a store whose address is not yet known can hold up every load.
    """
    buffer = np.empty(1024, np.uint32)
    for done in range(0, n, len(buffer)):
        path = buffer[: n - done]
        state = _follow(alias, state, stream, path)
        for visited in path:
            counts[visited] += 1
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
