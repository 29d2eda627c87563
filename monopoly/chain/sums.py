"""The distribution of a sum that is collected along the way."""

import math
from fractions import Fraction

import numpy as np
from scipy import sparse

from .._support.waiting import progress
from ..errors import within
from ..limits import MAX_STORED, MAX_WORK
from .entries import as_fraction


def sums(
    sources: np.ndarray,
    targets: np.ndarray,
    chances: np.ndarray,
    amounts: np.ndarray,
    x: np.ndarray,
    n: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each total that n steps from x can collect, and its chance, when each move has an amount.

    The state is widened to hold the total so far, counted in the largest unit that fits all.
    """
    exact = {amount: as_fraction(round(amount, 9)) for amount in np.unique(amounts).tolist()}
    denominator = math.lcm(*(value.denominator for value in exact.values()))
    unit = Fraction(
        math.gcd(*(int(value * denominator) for value in exact.values())) or 1, denominator
    )
    reach = int(max(exact.values()) / unit)
    within("states × possible totals", len(x) * (n * reach + 1), MAX_STORED)
    work = n * (len(chances) + 5_000) * (n * reach // 2 + 1)
    within("steps × moves × possible totals", work, MAX_WORK)
    moves = []
    for amount, value in exact.items():
        alike = amounts == amount
        ends, rows = np.unique(targets[alike], return_inverse=True)
        matrix = sparse.csr_array((chances[alike], (rows, sources[alike])), (len(ends), len(x)))
        moves.append((int(value / unit), ends, matrix))
    joint = x[:, None]
    for _ in progress("stepping", range(n)):
        before = joint
        joint = np.zeros((len(x), joint.shape[1] + reach))
        for shift, ends, matrix in moves:
            joint[ends, shift : shift + before.shape[1]] += matrix @ before
    possible = np.flatnonzero(found := joint.sum(axis=0))
    totals = possible * unit.numerator
    return totals if unit.denominator == 1 else totals / unit.denominator, found[possible]
