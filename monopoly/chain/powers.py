"""Powers of the matrix: where the chain is after n steps."""

import math
from fractions import Fraction
from functools import cache, partial

import numpy as np

from .._support.waiting import progress
from ..errors import InputError, within
from ..limits import MAX_SQUARED_STATES, MAX_WORK
from .numbered import NumberedChain
from .solve import dense

LOOK = 256  # steps between two looks at whether the limit has been reached
CALL_COST = 5_000  # the multiplications that one call of numpy is worth
TRIAL = 1e9  # multiplications, or about a second, before a slow chain may be given up


def advance(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """x P^n, and the sum of x P^k over k = 1..n.

    Single steps are taken while they cost less than squaring the matrix would. Both ways stop as
    soon as the distribution has arrived at its limit. For a few steps we do not look for the limit,
    since solving for it would cost more than they do.
    """
    total = np.zeros(chain.size)
    affordable = _affordable_steps(chain, n)
    needs_the_limit = affordable < n and chain.size > MAX_SQUARED_STATES
    goal = cache(partial(_limit, chain, x))
    for done in progress("stepping", range(0, affordable, LOOK)):
        before = x
        steps = min(LOOK, affordable - done)
        for _ in range(steps):
            x = chain.step(x)
            total += x
        if n > LOOK and (limit := _limit_reached(chain, x, before)) is not None:
            return limit, total + (n - done - steps) * limit
        has_had_its_trial = needs_the_limit and done * (step_cost(chain) + CALL_COST) > TRIAL
        if has_had_its_trial and _is_hopeless(x, before, goal(), affordable - done):
            break
    if affordable == n:
        return x, total
    if needs_the_limit:
        raise InputError(
            f"n: this chain nears its limit too slowly to skip to step {n:,}. Ask for at most "
            f"{affordable:,} steps, or use a chain of at most {MAX_SQUARED_STATES:,} states"
        )
    x, rest = _square(chain, x, n - affordable)
    return x, total + rest


def _affordable_steps(chain: NumberedChain, n: int) -> int:
    """How many of n steps to take singly: as many as cost what squaring the matrix would."""
    speed_up = 25  # of a product of whole matrices, for each multiplication
    squaring = chain.size**3 * n.bit_length() / speed_up
    budget = squaring if chain.size <= MAX_SQUARED_STATES else MAX_WORK
    return min(n, max(int(budget / (step_cost(chain) + CALL_COST)), LOOK))


def advance_exactly(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """`advance`, in fractions. The steps are taken in whole numbers, over one denominator."""
    scale = math.lcm(*(p.denominator for row in chain.exact() for p in row.values()))
    within("exact=True: digits in the answer", int(n * math.log10(scale)), 100_000)
    within("exact=True: steps × moves", n * chain.sparse.nnz, 10**7)
    rows = [{j: int(p * scale) for j, p in row.items()} for row in chain.exact()]
    denominator = math.lcm(*(p.denominator for p in x))
    numerators = np.array([int(p * denominator) for p in x], object)
    total = np.zeros(chain.size, object)
    for _ in progress("stepping", range(n)):
        before = numerators
        numerators = np.zeros(chain.size, object)
        for weight, row in zip(before, rows, strict=True):
            for j, p in row.items():
                numerators[j] += weight * p
        total = total * scale + numerators
        denominator *= scale
    return numerators * Fraction(1, denominator), total * Fraction(1, denominator)


def step_cost(chain: NumberedChain) -> float:
    is_dense = isinstance(chain.matrix, np.ndarray)
    return chain.size**2 / 4 if is_dense else chain.sparse.nnz + chain.size


def _limit_reached(chain: NumberedChain, x: np.ndarray, before: np.ndarray) -> np.ndarray | None:
    """The limit, if x is at it, and each chance, however small, is as it was `before`."""
    if (np.abs(x - before) > 1e-12 * x + 1e-300).any():
        return None
    limit = _limit(chain, x)
    if limit is None or np.abs(x - limit).sum() >= 1e-10 or (x[limit == 0] >= 1e-300).any():
        return None
    return limit


def _limit(chain: NumberedChain, x: np.ndarray) -> np.ndarray | None:
    """The limit from x, unless floats are unable to find it."""
    try:
        return chain.limit(x / x.sum())
    except InputError:
        return None


def _is_hopeless(x: np.ndarray, before: np.ndarray, limit: np.ndarray | None, steps: int) -> bool:
    """Whether x, at the rate of its last LOOK steps, will be far from its limit after `steps`."""
    if limit is None:
        return True
    distance = np.abs(x - limit).sum()
    if distance < 1e-3:
        return False
    shrinking = min(distance / np.abs(before - limit).sum(), 1)
    return bool(shrinking ** (steps / LOOK) > 1e-4)


def _square(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    start = before = x
    power = dense(chain.matrix)  # P^span
    block = start @ power  # the sum over steps 1..span
    total = np.zeros(chain.size)
    for bit in progress("squaring the matrix", range(n.bit_length())):
        span = 1 << bit
        reached = start @ power
        if (limit := _limit_reached(chain, reached, before)) is not None:
            return limit, block + (n - span) * limit
        if n & span:
            x = x @ power
            total = block + total @ power
        block = block + block @ power
        before = reached
        power = product(power, power)
    return x, total


def product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a b, with rows rescaled: rounding in a row sum would double at each squaring."""
    rows = np.vstack([a[k : k + 500] @ b for k in range(0, len(a), 500)])  # Ctrl-C gets a turn
    rows /= rows.sum(axis=1, keepdims=True)
    rows[rows < 1e-305] = 0  # subnormal numbers are very slow
    return rows
