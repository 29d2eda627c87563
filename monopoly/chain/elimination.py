"""Solving in I - Q with no subtraction, so that the smallest chances keep their digits.

To eliminate some states is to fold their moves into those of the rest: a move into them becomes
a move to wherever they are left for. That takes only sums and products of chances (Grassmann,
Taksar and Heyman, "Regenerative Analysis and Steady State Distributions for Markov Chains", 1985).
A sparse chain loses many unlinked states at a time, and stays sparse. A dense one loses a block.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from .._support.waiting import progress

SMALL = 300  # up to this many states, dense arrays are faster than sparse ones
BLOCK = 128

Matrix: TypeAlias = np.ndarray | sparse.csr_array
Solver = Callable[[np.ndarray, bool], np.ndarray]  # of b, and whether x stands on the left


def eliminate(moves: Any, leak: np.ndarray) -> Solver:
    """`leak` is each state's chance of leaving. The diagonal of `moves` is never read."""
    rounds = []
    states = np.arange(len(leak))
    with progress("eliminating states", total=len(leak)) as bar:
        while len(states):
            if sparse.issparse(moves) and (
                len(states) <= SMALL or moves.nnz > len(states) ** 2 / 20
            ):
                moves = moves.toarray()
            gone, kept = _choose(moves)
            out = moves[gone][:, kept]
            into = moves[:, gone][kept].copy()
            stays = _stays(moves[gone][:, gone], leak[gone] + out.sum(axis=1))
            onward = stays @ out
            moves = moves[kept][:, kept] + into @ onward
            leak = leak[kept] + into @ (stays @ leak[gone])
            rounds.append((states[gone], states[kept], stays, into, onward))
            states = states[kept]
            bar.update(stays.shape[0])

    def solve(b: np.ndarray, left: bool) -> np.ndarray:
        x = np.array(b, dtype=float)
        for gone, kept, stays, into, onward in rounds:
            x[kept] += onward.T @ x[gone] if left else into @ (stays @ x[gone])
        for gone, kept, stays, into, onward in reversed(rounds):
            if left:
                x[gone] = stays.T @ (x[gone] + into.T @ x[kept])
            else:
                x[gone] = stays @ x[gone] + onward @ x[kept]
        return x

    return solve


def _choose(moves: Any) -> tuple[Any, Any]:
    """The states to go next (if sparse, those less linked than any neighbour), and the rest."""
    if not sparse.issparse(moves):
        return slice(BLOCK), slice(BLOCK, None)
    size = moves.shape[0]
    (a, b) = (moves + moves.T).nonzero()
    is_link = a != b
    a = a[is_link]
    b = b[is_link]
    rank = np.bincount(a, minlength=size) + np.arange(size) * 0.6180339887 % 1  # ties, scattered
    beaten = np.bincount(a[rank[b] < rank[a]], minlength=size)
    return np.flatnonzero(beaten == 0), np.flatnonzero(beaten)


def _stays(moves: Any, leak: np.ndarray) -> Matrix:
    """The inverse of I - Q for the states that go: the expected visits before leaving them."""
    if sparse.issparse(moves):
        return sparse.diags_array(1 / leak).tocsr()
    size = len(leak)
    work = np.column_stack([moves, leak])
    pivots = np.empty(size)
    for k in range(size):
        pivots[k] = work[k, k + 1 :].sum()
        work[k + 1 :, k] /= pivots[k]
        work[k + 1 :, k + 1 :] += np.outer(work[k + 1 :, k], work[k, k + 1 :])
    lu = np.asfortranarray(-work[:, :size])
    np.fill_diagonal(lu, pivots)
    return lapack.dgetrs(lu, np.arange(size, dtype=np.int32), np.eye(size))[0]
