"""The expected time to land on every one of k squares, without simulation.

The cover time is the largest of k hitting times, so by inclusion and exclusion

    E[cover] = sum over non-empty sets S of (-1)^(|S| + 1) E[T_S],

where T_S is the time to hit any square of S. We decide square by square. One that is in S is
dropped, as the walk ends there. One that is not is eliminated: its moves and its time are folded
into the other states (a Schur complement). Sets that agree so far share that work, and half the
decisions concern the last square alone, so the cost per set does not grow with k.

Rounding. Eliminating a state changes each entry by at most 5 units of roundoff u. The signed sum
of the sets beneath that decision is the mean of a time no longer than T_D, where D holds the
squares dropped so far. To first order the sum moves by at most 5 u E[T_D] H, where H is the
longest expected hitting time of any one square. `expected_cover_time` adds these up.
"""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

import numpy as np
from numba import uint64
from tqdm import tqdm

from .._support import waiting
from .._support.compiled import compiled
from ..errors import InputError
from ..limits import MAX_COVERED
from . import passage, solve
from .numbered import NumberedChain

LANE_BITS = 5
LANES = 1 << LANE_BITS  # sets that go through the same arithmetic side by side
TASK_BITS = 18  # decisions left to one task, where there are that many
ROUNDOFF = 2.0**-53


class Cover(NamedTuple):
    """An expected cover time, and a bound on its rounding error."""

    mean: float
    error: float


def check_size(squares: Sequence[np.ndarray]) -> None:
    """Refuse a sum that would take more than a few minutes."""
    states = max(len(states) for states in squares)
    typical = max(sum(map(len, squares)) / len(squares), 3)
    most = MAX_COVERED - int(np.ceil(3 * np.log2(typical / 3) - 0.5))
    if len(squares) > most or len(squares) * states > 400:
        raise InputError(
            f"squares: {len(squares)} are too many to sum over exactly (the limit with these "
            f"rules is {min(most, 400 // states)}); cover_times() simulates any number"
        )


def expected_cover_time(
    chain: NumberedChain,
    start: int,
    squares: Sequence[np.ndarray],
    threads: int | None,
    progress: bool,
) -> Cover:
    """Each of `squares` lists its states. The chain must be sure to reach them all."""
    system = _censor(chain, start, np.concatenate(squares))
    edges = np.cumsum([1] + [len(states) for states in squares])
    inner = min(max(len(squares) - LANE_BITS, 0), TASK_BITS)
    tasks = 1 << max(len(squares) - LANE_BITS - inner, 0)

    def work(task: int, signal: np.ndarray) -> tuple[float, ...]:
        signal[waiting.DONE] = 1
        return _task(system, edges, inner, LANES, task)

    _task(system[:1, :1].copy(), edges[:1], 0, LANES, 0)  # compiles here, where Ctrl-C can stop it
    bar = waiting.progress("cover time", total=tasks) if progress else tqdm(disable=True)
    sums = waiting.in_threads(work, range(tasks), threads, bar)
    signed, plain, weighted = (fsum(column) for column in zip(*sums, strict=True))

    alive = chain.reachable(np.array([start]))
    times = [passage.hitting_time(chain, states)[alive] for states in squares]
    longest = 1 + max(t[np.isfinite(t)].max() for t in times)
    decisions = 5 * np.diff(edges).max() * longest * weighted
    before_any_drop = 5 * chain.size * (len(squares) * longest) ** 2
    return Cover(signed, float(ROUNDOFF * (decisions + before_any_drop + 2 * plain)))


def _censor(chain: NumberedChain, start: int, kept: np.ndarray) -> np.ndarray:
    """The chain as it looks to someone who sees it only when it is in one of the states `kept`.

    There is a row for the start, and then one for each kept state. Column 0 has the expected steps
    until the chain is next seen, and the other columns the chance of each state that it is seen in.
    """
    leads_back = chain.reachable(kept, chain.sparse.T) & chain.reachable(np.array([start]))
    hidden = np.setdiff1d(np.flatnonzero(leads_back), kept)

    def direct(states: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(states)), chain.sparse[states][:, kept].toarray()])

    rows = np.array([start, *kept])
    onward = solve.Transient(chain.matrix, hidden).right(direct(hidden))
    return direct(rows) + chain.sparse[rows][:, hidden] @ onward


@compiled(inline="always")
def _eliminate(
    work: np.ndarray, row: np.ndarray, source: int, level: int, edges: np.ndarray, on: np.ndarray
) -> None:
    """work[level] = work[source] without square `level`: eliminated where `on`, else dropped.

    Unsigned indices, a lane count that is not a constant, and a separate loop for the case in
    place are each needed for the compiler to vectorise the lanes.
    """
    lanes = uint64(len(on))
    old = uint64(source)
    new = uint64(level)
    for state in range(edges[level + 1] - 1, edges[level] - 1, -1):
        k = uint64(state)
        for n in range(lanes):  # the empty set has a zero pivot; `_task` leaves it out
            row[k, n] = on[n] / max(1 - work[old, k, k, n], 1e-100)
        for j in range(k):
            for n in range(lanes):
                row[j, n] = work[old, k, j, n] * row[k, n]
        for i in range(k):
            for j in range(k):
                if old == new:
                    for n in range(lanes):
                        work[new, i, j, n] += work[new, i, k, n] * row[j, n]
                else:
                    for n in range(lanes):
                        work[new, i, j, n] = work[old, i, j, n] + work[old, i, k, n] * row[j, n]
        old = new


@compiled(fastmath={"contract"}, error_model="numpy")
def _task(
    system: np.ndarray, edges: np.ndarray, inner: int, lanes: int, task: int
) -> tuple[float, ...]:
    """Three sums of E[T_S] over one task's share of the sets S.

    The first has the signs of inclusion and exclusion. The other two are for the bound on
    rounding: one has no signs, and one counts each set once for every elimination that it bounds.

    Bit b of a set's code is 1 where square b is eliminated. `task` and the lane fix the high
    bits, and the `inner` low bits count up. Each count sets one bit and clears those below it,
    which takes one elimination from the matrix of the next bit that is set.
    """
    squares = len(edges) - 1
    size = len(system)
    work = np.empty((squares + 1, size, size, lanes))
    row = np.empty((size, lanes))
    for i in range(size):
        for j in range(size):
            work[squares, i, j] = system[i, j]
    high = task * lanes + np.arange(lanes)
    everything = (1 << (squares - inner)) - 1
    sign = np.where(high <= everything, -1.0, 0.0)
    for level in range(squares - 1, inner - 1, -1):
        on = ((high >> (level - inner)) & 1).astype(np.float64)
        _eliminate(work, row, level + 1, level, edges, on)
        sign *= 2 * on - 1

    on = np.ones(lanes)
    flip = (-1.0) ** inner
    total, lost, plain, weighted = np.zeros((4, lanes))
    for code in range(1 << inner):
        level = inner
        run = 0
        if code:
            level = 0
            while not code >> level & 1:
                level += 1
            source = level + 1
            while source < inner and not code >> source & 1:
                source += 1
            _eliminate(work, row, source, level, edges, on)
            flip *= 1 if level & 1 else -1
            while code >> run & 1:
                run += 1
        if code == (1 << inner) - 1:
            sign = np.where(high == everything, 0.0, sign)
            run = squares
        for lane in range(lanes):
            term = flip * sign[lane] * work[level, 0, 0, lane] if sign[lane] else 0.0
            plain[lane] += abs(term)
            weighted[lane] += abs(term) * run
            term -= lost[lane]  # Kahan's compensated sum
            lost[lane] = (total[lane] + term) - total[lane] - term
            total[lane] += term
    return total.sum(), plain.sum(), weighted.sum()
