"""The mixing time: the least n at which every row of P^n is within `eps` of the steady state.

That distance never grows with n, so it can be found by doubling n and then halving the step.
"""

import numpy as np

from .._support.waiting import progress
from ..errors import InputError
from ..limits import MAX_SQUARED_STATES, MAX_WORK
from .numbered import NumberedChain
from .powers import product, step_cost
from .solve import dense


def mixing_time(chain: NumberedChain, eps: float) -> int:
    if chain.size > MAX_SQUARED_STATES:
        return _by_steps(chain, eps)
    reached = np.eye(chain.size)  # P^n, which is not yet mixed
    if _is_mixed(chain, reached, eps):
        return 0
    powers = [dense(chain.matrix)]  # P, P^2, P^4, ...
    while not _is_mixed(chain, powers[-1], eps):
        if len(powers) > 200 or len(powers) * chain.size**2 > 4e8:
            raise InputError(f"eps: {eps!r} is not reached in 2^{len(powers) - 1} steps")
        powers.append(product(powers[-1], powers[-1]))
    n = 0
    for bit in reversed(range(len(powers) - 1)):
        further = product(reached, powers[bit])
        if not _is_mixed(chain, further, eps):
            reached = further
            n += 2**bit
    return n + 1


def _by_steps(chain: NumberedChain, eps: float) -> int:
    """For a chain too large to square: follow the starts, a few at a time."""
    n = 0
    most = int(MAX_WORK / chain.size / step_cost(chain))
    for first in progress("mixing time", range(0, chain.size, 32)):
        rows = np.eye(min(32, chain.size - first), chain.size, first)
        steps = 0
        while steps < n or not _is_mixed(chain, rows, eps):
            rows = chain.step(rows.T).T
            steps += 1
            if steps > most:
                raise InputError(
                    f"the mixing time is over {most:,}, and finding one so long takes a "
                    f"chain of at most {MAX_SQUARED_STATES:,} states"
                )
        n = steps
    return n


def _is_mixed(chain: NumberedChain, rows: np.ndarray, eps: float) -> bool:
    return bool(np.abs(rows - chain.shares).sum(axis=1).max() / 2 <= eps + 1e-15)
