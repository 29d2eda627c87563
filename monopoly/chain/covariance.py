"""The covariance of visits.

Let e(t) be the row that is 1 on the state at step t, and 0 elsewhere. Its mean is the distribution
x(t), and its covariance is diag(x) - x^T x. Visits are the sum of those rows, so their covariance
is the sum of Cov(e(s), e(t)) over all pairs of steps. For s < t, the Markov property gives

    Cov(e(s), e(t)) = Cov(e(s), e(t - 1)) P.

In the long run those sums of powers of P become the fundamental matrix Z = (I - P + 1 pi)^-1.
Throughout, `items` is a matrix with a row for each thing that is counted, and 1 on its states.
"""

import numpy as np
from scipy import sparse

from .._support.waiting import progress
from ..errors import MAX_STORED, MAX_WORK, InputError, within
from .numbered import NumberedChain

LOOK = 64  # steps between two looks at whether all later steps will add the same
STEP_COST = 100_000  # the multiplications that the calls of numpy in one step are worth


def long_run(chain: NumberedChain, items: sparse.csr_array) -> np.ndarray:
    """The limit of the covariance in n steps, divided by n."""
    if (count := len(chain.closed)) > 1:
        raise InputError(
            f"the chain has {count} closed classes, so several steady states and no long-run "
            "covariance; give a number of steps, and a start"
        )
    _check_size(chain, items)
    pi = chain.shares
    deviations = items.T.toarray() - items @ pi  # [state, item]: a step's count, less its mean
    now_and_later = chain.excess(deviations, pi)  # Z times that
    weighted = deviations.T * pi
    one_way = weighted @ now_and_later
    return _symmetric(2 * one_way - weighted @ deviations)


def in_steps(chain: NumberedChain, x: np.ndarray, items: sparse.csr_array, n: int) -> np.ndarray:
    """The covariance of the visits in steps 1..n, from the distribution x."""
    _check_size(chain, items)
    counted = items.toarray()
    most = int(MAX_WORK / (2 * counted.size * (len(counted) + _width(chain)) + STEP_COST))
    block = chain.period * -(-LOOK // chain.period)  # a whole number of periods
    total = np.zeros((len(counted), len(counted)))
    with_past = np.zeros(counted.shape)  # Cov(the visits so far, the state now)
    done = 0
    with progress("stepping", min(n, most)) as bar:
        while n > 0:
            if done > most:
                raise InputError(
                    f"n: this chain does not settle into one steady state soon enough to skip "
                    f"ahead; ask for at most {most:,} steps"
                )
            steps = min(block, n)
            before = with_past
            x, with_past, added = _steps(chain, x, with_past, counted, steps)
            total += added
            n -= steps
            done += steps
            if n >= block and _has_settled(chain, x, with_past - before):
                total += n // block * added  # each later block is like this one
                n %= block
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
    """Whether a block has changed nothing, and x, averaged over a period, is at its limit."""
    if np.abs(change).max() > 1e-13:
        return False
    mean = np.zeros(chain.size)
    for _ in range(chain.period):
        x = chain.step(x)
        mean += x / chain.period
    return bool(np.abs(mean - chain.limit(x)).sum() < 1e-12)


def _width(chain: NumberedChain) -> float:
    """The entries of the matrix that are stored, for each state."""
    return chain.matrix.size / chain.size


def _check_size(chain: NumberedChain, items: sparse.csr_array) -> None:
    within("a covariance: states × things counted", chain.size * items.shape[0], MAX_STORED // 10)


def _symmetric(matrix: np.ndarray) -> np.ndarray:
    return (matrix + matrix.T) / 2
