"""The covariance of visits.

Let e(t) be the row that is 1 on the state at step t, and 0 elsewhere. Its mean is the distribution
x(t), and its covariance is diag(x) - x^T x. Visits are the sum of those rows, so their covariance
is the sum of Cov(e(s), e(t)) over all pairs of steps. For s < t, the Markov property gives

    Cov(e(s), e(t)) = Cov(e(s), e(t - 1)) P.

In the long run those sums of powers of P become the fundamental matrix Z = (I - P + 1 pi)^-1.
Throughout, `items` is a matrix with a row for each thing that is counted, and 1 on its states.
"""

import math

import numpy as np
from scipy import sparse

from .._support.waiting import progress
from ..errors import InputError, within
from ..limits import MAX_STORED, MAX_WORK
from .numbered import NumberedChain

LOOK = 64  # steps between two looks at whether all later steps will add the same
STEP_COST = 100_000  # the multiplications that the calls of numpy in one step are worth


def long_run(chain: NumberedChain, x: np.ndarray, items: sparse.csr_array) -> np.ndarray:
    """The limit of the covariance in n steps from the distribution x, divided by n."""
    if (count := len(chain.closed_from(x))) > 1:
        raise InputError(
            f"the chain can end up in {count} closed classes, so it has several steady states and "
            "no long-run covariance; give a number of steps"
        )
    _check_size(chain, items)
    pi = chain.limit(x)
    deviations = items.T.toarray() - items @ pi  # [state, item]: a step's count, less its mean
    now_and_later = chain.excess(deviations, pi)  # Z times that
    weighted = deviations.T * pi
    one_way = weighted @ now_and_later
    return _symmetric(2 * one_way - weighted @ deviations)


def in_steps(chain: NumberedChain, x: np.ndarray, items: sparse.csr_array, n: int) -> np.ndarray:
    """The covariance of the visits in steps 1..n, from the distribution x.

    We step in blocks. Once the start has faded, each block adds what the last did. If the chain can
    end up in several closed classes, each adds a fixed amount more, since that luck lasts for good.
    """
    _check_size(chain, items)
    counted = items.toarray()
    most = int(MAX_WORK / (2 * counted.size * (len(counted) + _width(chain)) + STEP_COST))
    block = chain.period * math.ceil(LOOK / chain.period)  # a whole number of periods
    luck_lasts = len(chain.closed_from(x)) > 1
    total = np.zeros((len(counted), len(counted)))
    with_past = np.zeros(counted.shape)  # Cov(the visits so far, the state now)
    done = 0
    with progress("stepping", total=min(n, most)) as bar:
        while n > 0:
            if done > most:
                raise InputError(
                    f"n: this chain forgets its start too slowly to skip ahead; ask for at most "
                    f"{most:,} steps"
                )
            steps = min(block, n)
            before = with_past
            x, with_past, added = _steps(chain, x, with_past, counted, steps)
            total += added
            n -= steps
            done += steps
            if n >= block and _has_settled(chain, x, with_past - before):
                blocks, n = divmod(n, block)
                _, later, added = _steps(chain, x, with_past, counted, block)
                growth = later - with_past if luck_lasts else 0 * with_past
                more = _steps(chain, 0 * x, growth, counted, block)[2]
                total += blocks * added + blocks * (blocks - 1) / 2 * more
                with_past = with_past + blocks * growth
            bar.update(steps)
    return _symmetric(total)


def _steps(
    chain: NumberedChain, x: np.ndarray, with_past: np.ndarray, counted: np.ndarray, steps: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x and `with_past` after so many more steps; and what those add, not yet made symmetric."""
    added = np.zeros(counted.shape)
    for _ in range(steps):
        x = chain.step(x)
        this_step = counted * x - np.outer(counted @ x, x)
        earlier_steps = with_past @ chain.matrix
        added += this_step + 2 * earlier_steps
        with_past = earlier_steps + this_step
    return x, with_past, added @ counted.T


def _has_settled(chain: NumberedChain, x: np.ndarray, change: np.ndarray) -> bool:
    """Whether x, averaged over a period, is at its limit; and so is a block's `change`."""
    mean = np.zeros(chain.size)
    for _ in range(chain.period):
        x = chain.step(x)
        mean += x / chain.period
    if np.abs(mean - chain.limit(x)).sum() > 1e-12:
        return False
    return all(np.abs(row - chain.limit(row)).max() < 1e-12 for row in change)


def _width(chain: NumberedChain) -> float:
    """The entries of the matrix that are stored, for each state."""
    return chain.matrix.size / chain.size


def _check_size(chain: NumberedChain, items: sparse.csr_array) -> None:
    within("a covariance: states × things counted", chain.size * items.shape[0], MAX_STORED // 10)


def _symmetric(matrix: np.ndarray) -> np.ndarray:
    return (matrix + matrix.T) / 2
