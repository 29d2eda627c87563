"""Observed steps: counting them, and asking whether a chain could have made them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from .._support.waiting import progress
from ..errors import InputError
from . import passage
from .numbered import NumberedChain

ENOUGH = 10  # expected moves of each kind, from which the chi-squared law is trusted
BATCH = 250  # logs are simulated so many at a time,
DRAWS = 4_000  # until there are so many,
EXCESSES = 100  # or so many that fit worse than the one observed


class Verdict(NamedTuple):
    """The likelihood ratio G, its degrees of freedom, and the chance of one at least as large."""

    statistic: float
    df: int
    pvalue: float


def count(numbers: np.ndarray, places: np.ndarray, size: int) -> sparse.csr_array:
    """[from, to]: the moves, once each number is changed to its entry in `places`."""
    a = numbers[:-1]
    b = numbers[1:]
    joined = (a >= 0) & (b >= 0)
    if not joined.any():
        raise InputError("sequences: there is no step in them; a step takes two states in a row")
    moves, pairs = pd.factorize(places[a[joined]] * size + places[b[joined]])
    return sparse.csr_array((np.bincount(moves), np.divmod(pairs, size)), (size, size))


def test(chain: NumberedChain, numbers: np.ndarray, places: np.ndarray, seed: int) -> Verdict:
    """For sequences. Where counts are small, it simulates others with their starts and lengths."""
    matrix = chain.sparse.sorted_indices()
    counts = count(numbers, places, chain.size)
    verdict = _without_simulating(matrix, counts)
    if not np.isnan(verdict.pvalue):
        return verdict

    from .._support.streams import stream_of
    from .alias import alias_of
    from .walk import count_moves

    stuck = matrix.diagonal() == 1
    runs, steps = _runs(chain, stuck, numbers, places)
    alias = alias_of(sparse.csr_array((matrix.data, np.arange(matrix.nnz), matrix.indptr)))
    stream = stream_of(np.random.default_rng(seed))

    def simulate(logs: int) -> np.ndarray:
        simulated = np.zeros((logs, matrix.nnz), np.int32)
        count_moves(alias, matrix.indices, stuck, runs, stream, simulated)
        return simulated

    return _by_simulating(matrix, verdict, simulate, steps + matrix.nnz)


def test_counts(chain: NumberedChain, counts: sparse.csr_array, seed: int) -> Verdict:
    """For a table of moves. Where counts are small, it simulates others with its row totals."""
    matrix = chain.sparse.sorted_indices()
    verdict = _without_simulating(matrix, counts)
    if not np.isnan(verdict.pvalue):
        return verdict
    rng = np.random.default_rng(seed)
    rows = list(zip(counts.sum(axis=1), np.split(matrix.data, matrix.indptr[1:-1]), strict=True))

    def simulate(logs: int) -> np.ndarray:
        return np.hstack([rng.multinomial(total, chances, logs) for total, chances in rows])

    return _by_simulating(matrix, verdict, simulate, matrix.nnz)


def _without_simulating(matrix: sparse.csr_array, counts: sparse.csr_array) -> Verdict:
    """The p-value is NaN where counts are small, since G is then far from chi-squared."""
    totals = counts.sum(axis=1)
    widths = np.diff(matrix.indptr)
    df = int((widths - 1) @ (totals > 0))
    observed = counts[matrix.nonzero()]
    if observed.sum() < totals.sum():
        return Verdict(np.inf, df, 0.0)
    if not df:
        return Verdict(0.0, 0, 1.0)
    statistic = float(_g(matrix, observed[None])[0])
    expected = np.repeat(totals, widths) * matrix.data
    is_large = expected[expected > 0].min() >= ENOUGH
    return Verdict(statistic, df, float(special.chdtrc(df, statistic)) if is_large else np.nan)


def _runs(
    chain: NumberedChain, stuck: np.ndarray, numbers: np.ndarray, places: np.ndarray
) -> tuple[np.ndarray, int]:
    """Where each simulated sequence starts, and its most steps; and about how many steps in all.

    One that was watched until it ended is simulated until it ends too. But if the chain would take
    far longer over that than the log did, the simulation is cut short.
    """
    first, last = np.flatnonzero(np.diff(np.r_[False, numbers >= 0, False])).reshape(-1, 2).T
    starts, ends, before = (places[numbers[k]] for k in (first, last - 1, last - 2))
    lengths = last - first - 1
    ended = stuck[ends] & (before != ends)
    if not ended.any():
        return np.column_stack([starts, lengths]), lengths.sum()
    waits = passage.hitting_time(chain, np.flatnonzero(stuck))[starts]
    for stretch in (1000, 10):
        most = np.where(ended, stretch * lengths, lengths)
        steps = int(np.minimum(most, waits).sum())
        if steps <= 10 * lengths.sum() + 10_000:
            break
    return np.column_stack([starts, most]), max(steps, lengths.sum())


def _by_simulating(
    matrix: sparse.csr_array, verdict: Verdict, simulate: Callable[[int], np.ndarray], work: int
) -> Verdict:
    """`simulate` gives the counts of so many logs, each of which takes about so much `work`."""
    most = np.clip(2e8 // work, DRAWS // 20, DRAWS)
    draws = 0
    excesses = 0
    with progress("simulating", total=most) as bar:
        while draws < most and excesses < EXCESSES:
            simulated = simulate(np.clip(10**7 // work, 1, BATCH))
            excesses += int(np.sum(_g(matrix, simulated) >= verdict.statistic - 1e-9))
            draws += len(simulated)
            bar.update(len(simulated))
    return verdict._replace(pvalue=(excesses + 1) / (draws + 1))


def _g(matrix: sparse.csr_array, counts: np.ndarray) -> np.ndarray:
    """For each row of counts, one for each entry of the matrix: twice the sum of n log(n / e)."""
    log, move = np.nonzero(counts)
    totals = np.add.reduceat(counts, matrix.indptr[:-1], axis=1)
    source = np.searchsorted(matrix.indptr, move, "right") - 1
    n = counts[log, move]
    terms = 2 * n * np.log(n / (totals[log, source] * matrix.data[move]))
    return np.bincount(log, terms, len(counts)).clip(min=0)
