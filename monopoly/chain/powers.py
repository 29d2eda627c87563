"""Powers of the matrix: where the chain is after n steps."""

import math
from fractions import Fraction

import numpy as np

from .._support.waiting import progress
from ..errors import InputError, within
from ..limits import MAX_SQUARED_STATES, MAX_WORK
from .numbered import NumberedChain
from .solve import dense

LOOK = 256  # steps between two looks at whether the limit has been reached
CALL_COST = 5_000  # the multiplications that one call of numpy is worth
LONG = 1e9  # multiplications that take about a second


def advance(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """x P^n, and the sum of x P^k over k = 1..n.

    Single steps are taken while they cost less than squaring the matrix would. Both ways stop as
    soon as the distribution has arrived at its limit.
    """
    if n <= LOOK:
        return _steps(chain, x, n)
    affordable = _affordable_steps(chain, n)
    x, total, done = _step_towards_limit(chain, x, n, affordable)
    if done == n:
        return x, total
    if chain.size > MAX_SQUARED_STATES:
        raise InputError(
            f"n: this chain nears its limit too slowly to skip to step {n:,}. Ask for at most "
            f"{affordable:,} steps, or use a chain of at most {MAX_SQUARED_STATES:,} states"
        )
    x, rest = _square(chain, x, n - done)
    return x, total + rest


def _affordable_steps(chain: NumberedChain, n: int) -> int:
    """How many of n steps to take singly: as many as cost what squaring the matrix would."""
    speed_up = 25  # of a product of whole matrices, for each multiplication
    squaring = chain.size**3 * n.bit_length() / speed_up
    budget = squaring if chain.size <= MAX_SQUARED_STATES else MAX_WORK
    return min(n, max(int(budget / (step_cost(chain) + CALL_COST)), LOOK))


def _step_towards_limit(
    chain: NumberedChain, x: np.ndarray, n: int, most: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Take at `most` so many of n steps. Gives x, its sum so far, and the steps accounted for.

    Once x is at its limit, all the remaining steps are known. If only that could get us to step n,
    and the limit is plainly out of reach, we give up early.
    """
    cost = step_cost(chain) + CALL_COST
    must_arrive = most < n and chain.size > MAX_SQUARED_STATES
    total = np.zeros(chain.size)
    limit = None
    done = 0
    with progress("stepping", total=most) as bar:
        while done < most:
            before = x
            steps = min(LOOK, most - done)
            x, visits = _steps(chain, x, steps)
            total += visits
            done += steps
            bar.update(steps)
            is_overdue = must_arrive and done * cost > LONG
            if done < n and (is_overdue or np.abs(x - before).sum() < 1e-9):
                limit = _limit(chain, x) if limit is None else limit
                if _arrived(x, before, limit):
                    return limit, total + (n - done) * limit, n
                if is_overdue and _too_slow(x, before, limit, most - done):
                    break
    return x, total, done


def advance_exactly(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """`advance`, in fractions. The steps are taken in whole numbers, over one denominator."""
    scale = math.lcm(*(p.denominator for row in chain.exact() for p in row.values()))
    within("exact=True: digits in the answer", int(n * math.log10(scale)), 100_000)
    within("exact=True: steps × moves", n * chain.sparse.nnz, 10**7)
    rows = [{j: int(p * scale) for j, p in row.items()} for row in chain.exact()]
    below = math.lcm(*(p.denominator for p in x))
    above = np.array([int(p * below) for p in x], object)
    total = np.zeros(chain.size, object)
    with progress("stepping", total=n) as bar:
        for _ in range(n):
            before = above
            above = np.zeros(chain.size, object)
            for weight, row in zip(before, rows, strict=True):
                for j, p in row.items():
                    above[j] += weight * p
            total = total * scale + above
            below = below * scale
            bar.update()
    return above * Fraction(1, below), total * Fraction(1, below)


def _too_slow(x: np.ndarray, before: np.ndarray, limit: np.ndarray, steps: int) -> bool:
    """Whether, at its present rate, x would still be far from its limit after so many steps."""
    now, then = (np.abs(y - limit).sum() for y in (x, before))
    return bool(now > 1e-3 and not min(now / then, 1) ** (steps / LOOK) < 1e-4)


def step_cost(chain: NumberedChain) -> float:
    return (
        chain.size**2 / 4 if isinstance(chain.matrix, np.ndarray) else chain.sparse.nnz + chain.size
    )


def _steps(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    total = 0 * x
    for _ in range(n):
        x = chain.step(x)
        total += x
    return x, total


def _limit(chain: NumberedChain, x: np.ndarray) -> np.ndarray:
    """The limit from x. If floats cannot find it, infinities, so that `_arrived` stays false."""
    try:
        return chain.limit(x / x.sum())
    except InputError:
        return np.full(chain.size, np.inf)


def _arrived(x: np.ndarray, before: np.ndarray, limit: np.ndarray) -> bool:
    """Whether x is at its limit, and each chance, however small, has stopped changing."""
    still = np.abs(x - before) <= 1e-12 * np.minimum(x, limit) + 1e-300
    died_out = (limit > 0) | (x < 1e-300)
    return bool(np.abs(x - limit).sum() < 1e-10 and still.all() and died_out.all())


def _square(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    start = x
    power = dense(chain.matrix)  # P^span
    block = start @ power  # the sum over steps 1..span
    total = np.zeros(chain.size)
    before = x
    limit = _limit(chain, x)
    with progress("squaring the matrix", total=n.bit_length()) as bar:
        for bit in range(n.bit_length()):
            span = 1 << bit
            reached = start @ power
            if _arrived(reached, before, limit):
                return limit, block + (n - span) * limit
            if n & span:
                x = x @ power
                total = block + total @ power
            block = block + block @ power
            before = reached
            power = product(power, power)
            bar.update()
    return x, total


def product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a b, with rows rescaled: rounding in a row sum would double at each squaring."""
    rows = np.vstack([a[k : k + 500] @ b for k in range(0, len(a), 500)])  # Ctrl-C gets a turn
    rows /= rows.sum(axis=1, keepdims=True)
    rows[rows < 1e-305] = 0  # subnormal numbers are very slow
    return rows
