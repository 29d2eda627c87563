"""Powers of the matrix: where the chain is after n steps, and how soon it forgets its start."""

import math
from fractions import Fraction

import numpy as np
from scipy import sparse

from .._support.waiting import progress
from ..errors import MAX_SQUARED_STATES, MAX_STORED, MAX_WORK, InputError, within
from .entries import as_fraction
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
    return min(n, max(int(budget / (_step_cost(chain) + CALL_COST)), LOOK))


def _step_towards_limit(
    chain: NumberedChain, x: np.ndarray, n: int, most: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Take at `most` so many of n steps. Gives x, its sum so far, and the steps accounted for.

    Once x is at its limit, all the remaining steps are known. If only that could get us to step n,
    and the limit is plainly out of reach, we give up early.
    """
    cost = _step_cost(chain) + CALL_COST
    must_arrive = most < n and chain.size > MAX_SQUARED_STATES
    total = np.zeros(chain.size)
    limit = None
    done = 0
    with progress("stepping", most, shown=most * cost > LONG) as bar:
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
    with progress("stepping", n, shown=n > LOOK) as bar:
        for _ in range(n):
            before = above
            above = np.zeros(chain.size, object)
            for weight, row in zip(before, rows, strict=True):
                for j, p in row.items() if weight else ():
                    above[j] += weight * p
            total = total * scale + above
            below = below * scale
            bar.update()
    return above * Fraction(1, below), total * Fraction(1, below)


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
    below = math.lcm(*(value.denominator for value in exact.values()))
    unit = Fraction(math.gcd(*(int(value * below) for value in exact.values())) or 1, below)
    reach = int(max(exact.values()) / unit)
    within("states × possible totals", len(x) * (n * reach + 1), MAX_STORED)
    within(
        "steps × moves × possible totals",
        n * (len(chances) + 5_000) * (n * reach // 2 + 1),
        MAX_WORK,
    )
    moves = []
    for amount, value in exact.items():
        alike = amounts == amount
        ends, rows = np.unique(targets[alike], return_inverse=True)
        matrix = sparse.csr_array((chances[alike], (rows, sources[alike])), (len(ends), len(x)))
        moves.append((int(value / unit), ends, matrix))
    joint = x[:, None]
    with progress("stepping", n) as bar:
        for _ in range(n):
            before = joint
            joint = np.zeros((len(x), joint.shape[1] + reach))
            for shift, ends, matrix in moves:
                joint[ends, shift : shift + before.shape[1]] += matrix @ before
            bar.update()
    possible = np.flatnonzero(found := joint.sum(axis=0))
    totals = possible * unit.numerator
    return totals if unit.denominator == 1 else totals / unit.denominator, found[possible]


def _too_slow(x: np.ndarray, before: np.ndarray, limit: np.ndarray, steps: int) -> bool:
    """Whether, at its present rate, x would still be far from its limit after so many steps."""
    now, then = (np.abs(y - limit).sum() for y in (x, before))
    return bool(now > 1e-3 and not min(now / then, 1) ** (steps / LOOK) < 1e-4)


def _step_cost(chain: NumberedChain) -> float:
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
    gone = (limit > 0) | (x < 1e-300)
    return bool(np.abs(x - limit).sum() < 1e-10 and still.all() and gone.all())


def _square(chain: NumberedChain, x: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    start = x
    power = dense(chain.matrix)  # P^span
    block = start @ power  # the sum over steps 1..span
    total = np.zeros(chain.size)
    before = x
    limit = _limit(chain, x)
    with progress("squaring the matrix", n.bit_length(), shown=chain.size > 300) as bar:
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
            power = _product(power, power)
            bar.update()
    return x, total


def _product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a b, with rows rescaled: rounding in a row sum would double at each squaring."""
    product = np.vstack([a[k : k + 500] @ b for k in range(0, len(a), 500)])  # Ctrl-C gets a turn
    product /= product.sum(axis=1, keepdims=True)
    product[product < 1e-305] = 0  # subnormal numbers are very slow
    return product


def mixing_time(chain: NumberedChain, eps: float) -> int:
    """The least n at which every row of P^n is within `eps` of the steady state."""

    def mixed(power: np.ndarray) -> bool:
        return bool(np.abs(power - chain.shares).sum(axis=1).max() / 2 <= eps + 1e-15)

    n = 0
    most = int(MAX_WORK / chain.size / _step_cost(chain))
    if chain.size > MAX_SQUARED_STATES:  # follow the starts, a few at a time
        with progress("mixing time", chain.size) as bar:
            for first in range(0, chain.size, 32):
                rows = np.eye(min(32, chain.size - first), chain.size, first)
                steps = 0
                while steps < n or not mixed(rows):
                    rows = chain.step(rows.T).T
                    steps = steps + 1
                    if steps > most:
                        raise InputError(
                            f"the mixing time is over {most:,}, and finding one so long takes a "
                            f"chain of at most {MAX_SQUARED_STATES:,} states"
                        )
                n = steps
                bar.update(len(rows))
        return n
    powers = [dense(chain.matrix)]
    reached = np.eye(chain.size)
    if mixed(reached):
        return 0
    with progress("mixing time") as bar:
        while not mixed(powers[-1]):
            if len(powers) > 200 or len(powers) * chain.size**2 > 4e8:
                raise InputError(f"eps: {eps!r} is not reached in 2^{len(powers) - 1} steps")
            powers.append(_product(powers[-1], powers[-1]))
            bar.update()
        for bit in reversed(range(len(powers) - 1)):  # the distance never grows, so bisect
            further = _product(reached, powers[bit])
            if not mixed(further):
                reached = further
                n = n + (1 << bit)
            bar.update()
    return n + 1
