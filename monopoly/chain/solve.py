"""Linear systems of Markov chains.

Steady states, hitting times and head starts are all one problem. Take a set of states that the
chain is sure to leave, let Q hold the moves within it, and solve a system in I - Q.

The diagonal of I - Q is built as the sum of the chances of leaving, never as 1 - Q[i, i], so a
link of 1e-14 survives. A quick method is tried first: LU, or iteration on a large chain whose LU
would fill up. The norm of the inverse is the longest expected stay in the set, so one solve shows
whether that was accurate. If it was not, `elimination` solves with no subtraction at all.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse import csgraph
from scipy.sparse.linalg import gcrotmk, splu

from ..errors import InputError, within
from ..limits import MAX_DENSE_STATES, MAX_EXACT_STATES
from .elimination import SMALL, Matrix, Solver, eliminate
from .entries import ExactRows

TRUSTED_STAY = 1e6  # LU loses about as many digits as the longest stay has
QUICK_LU = 3e9  # multiplications: about as long as Ctrl-C may be kept waiting


def dense(matrix: Matrix) -> np.ndarray:
    """The matrix as a plain array, if one of that size is reasonable."""
    if isinstance(matrix, np.ndarray):
        return matrix
    within("states in a dense matrix", matrix.shape[0], MAX_DENSE_STATES)
    return matrix.toarray()


def fastest(matrix: sparse.csr_array) -> Matrix:
    """The matrix in the form that computes fastest."""
    size = matrix.shape[0]
    return matrix.toarray() if size <= SMALL or matrix.nnz > size**2 / 10 else matrix


class Transient:
    """Systems in I - Q, where Q is `matrix` restricted to the states `inside`."""

    def __init__(self, matrix: Matrix, inside: np.ndarray, stopping: float = 0) -> None:
        """`stopping` is a further chance of leaving, at each step."""
        outside = np.ones(matrix.shape[0])
        outside[inside] = 0
        rows = matrix[inside]
        self._moves = rows[:, inside]
        self._leak = rows @ outside + stopping

    @cached_property
    def quick(self) -> Solver | None:
        """The quick method, if it is accurate here."""
        moves = self._moves
        size = len(self._leak)
        if not size:
            return lambda b, left: b
        if isinstance(moves, np.ndarray):
            solver = _dense_lu(moves, self._leak) if size**3 < 5 * QUICK_LU else None
        else:
            moves = moves - sparse.diags_array(moves.diagonal())
            system = sparse.diags_array(self._leak + moves.sum(axis=1)) - moves
            solver = _iteration(system) if self._tangled else _sparse_lu(system)
        stays = solver(np.ones(size), False) if solver else np.zeros(1)
        return solver if 0 < stays.min() <= stays.max() < TRUSTED_STAY else None

    @cached_property
    def _tangled(self) -> bool:
        """Whether LU would fill up: even without its hubs, the matrix is no narrow band."""
        if isinstance(self._moves, np.ndarray) or len(self._leak) <= 1000:
            return False
        links = sparse.csr_array(self._moves + self._moves.T)
        degrees = np.diff(links.indptr)
        quiet = np.flatnonzero(degrees <= 5 * np.median(degrees) + 20)
        order = quiet[csgraph.reverse_cuthill_mckee(links[quiet][:, quiet], symmetric_mode=True)]
        rows, columns = links[order][:, order].nonzero()
        widths = np.zeros(len(order))
        np.maximum.at(widths, rows, (rows - columns).astype(float))
        return bool(((widths + len(degrees) - len(quiet)) ** 2).sum() > QUICK_LU)

    @cached_property
    def _careful(self) -> Solver:
        if self._tangled:
            within(
                "states of a chain both tangled and slow to mix", len(self._leak), MAX_DENSE_STATES
            )
        return eliminate(self._moves, self._leak)

    def right(self, b: np.ndarray) -> np.ndarray:
        """Solve (I - Q) x = b."""
        return self._solve(b, False)

    def left(self, b: np.ndarray) -> np.ndarray:
        """Solve x (I - Q) = b."""
        return self._solve(b, True)

    def _solve(self, b: np.ndarray, left: bool) -> np.ndarray:
        with np.errstate(all="ignore"):
            x = self.quick(b, left) if self.quick else None
            if x is None or not np.isfinite(x).all():
                x = self._careful(b, left)
        if not np.isfinite(x).all():
            raise InputError(
                "some states take more than 1e308 steps to reach, which is beyond floats; "
                f"exact=True works for up to {MAX_EXACT_STATES:,} states"
            )
        return x


def _dense_lu(moves: np.ndarray, leak: np.ndarray) -> Solver:
    # The transpose is dominant by columns, so pivoting keeps to the diagonal and signs are safe.
    system = -moves
    np.fill_diagonal(system, 0)
    np.fill_diagonal(system, leak - system.sum(axis=1))
    lu, pivots, _ = lapack.dgetrf(system.T, overwrite_a=True)
    return lambda b, left: lapack.dgetrs(lu, pivots, b, trans=int(not left))[0]


def _sparse_lu(system: Any) -> Solver | None:
    try:
        factors = splu(system.tocsc(), diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError:  # singular as far as LU can see
        return None
    return lambda b, left: factors.solve(b, "T" if left else "N")


def _iteration(system: Any) -> Solver:
    """A Krylov method. An answer whose residual is more than rounding becomes NaN."""

    def solve(b: np.ndarray, left: bool) -> np.ndarray:
        if b.ndim > 1:
            return np.column_stack([solve(column, left) for column in b.T])
        matrix = system.T if left else system
        x = np.zeros(len(b))
        for _ in range(3):
            x += gcrotmk(matrix, b - matrix @ x, rtol=1e-8, maxiter=15)[0]
            if np.abs(b - matrix @ x).sum() <= 1e-15 * np.abs(x).sum():
                return x.clip(min=0) if b.min() >= 0 else x
        return x * np.nan

    return solve


def exactly(
    rows: Callable[[], ExactRows], inside: np.ndarray, b: np.ndarray, left: bool = False
) -> np.ndarray:
    """`Transient.right` or `left`, in fractions."""
    from flint import fmpq, fmpq_mat

    within("exact=True: states", len(inside), MAX_EXACT_STATES)
    if not b.size:
        return b.astype(object)
    place = {state: k for k, state in enumerate(inside.tolist())}
    system = fmpq_mat(len(b), len(b))
    for state, k in place.items():
        system[k, k] = 1
        for target, p in rows()[state].items():
            if target in place:
                system[k, place[target]] -= fmpq(p.numerator, p.denominator)
    right = [[fmpq(v.numerator, v.denominator) for v in row] for row in b.reshape(len(b), -1)]
    x = (system.transpose() if left else system).solve(fmpq_mat(right))
    return np.array([Fraction(int(v.p), int(v.q)) for v in x.entries()]).reshape(b.shape)
