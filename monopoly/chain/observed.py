"""Observed steps: counting them, and asking whether a chain could have made them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from .._support.waiting import progress
from ..errors import MAX_STATES, InputError, brief, within

ENOUGH = 10  # expected moves of each kind, from which the chi-squared law is trusted
BATCH = 250  # logs are simulated so many at a time,
DRAWS = 4_000  # until there are so many,
EXCESSES = 100  # or so many that fit worse than the one observed


class Verdict(NamedTuple):
    """The likelihood ratio G, its degrees of freedom, and the chance of one at least as large."""

    statistic: float
    df: int
    pvalue: float


def codes(sequences: Any) -> tuple[np.ndarray, pd.Index]:
    """All steps in one array of numbers, with -1 for a gap; and the states that were seen.

    There is a gap between two sequences, and wherever a value is missing.
    """
    if isinstance(sequences, pd.DataFrame):
        raise InputError(
            "sequences: pass one column of the DataFrame, or a list of its columns or rows"
        )
    if isinstance(sequences, Mapping | set) or not isinstance(sequences, Iterable):
        raise InputError(f"sequences: {brief(sequences)} is not a list of states, or of such lists")
    items = sequences if isinstance(sequences, list | np.ndarray | pd.Series) else list(sequences)
    first = next(iter(items), None)
    tuples = isinstance(first, tuple) and len({len(t) for t in items if isinstance(t, tuple)}) == 1
    if isinstance(first, Iterable) and not isinstance(first, str) and not tuples:
        if not all(isinstance(each, Iterable) for each in items):
            raise InputError("sequences: some are lists and some are single states")
        items = [state for each in items for state in (*each, None)]
    steps = np.fromiter(items, object, len(items)) if isinstance(items, list) else items
    try:
        numbers, seen = pd.factorize(steps)
    except TypeError:
        raise InputError("sequences: a state must be a number, text or a tuple") from None
    within("sequences: different states", len(seen), MAX_STATES)
    return numbers, pd.Index(list(seen), tupleize_cols=False)


def count(numbers: np.ndarray, places: np.ndarray, size: int) -> sparse.csr_array:
    """[from, to]: the moves, once each number is changed to its entry in `places`."""
    a = numbers[:-1]
    b = numbers[1:]
    joined = (a >= 0) & (b >= 0)
    if not joined.any():
        raise InputError("sequences: there is no step in them; a step takes two states in a row")
    moves, pairs = pd.factorize(places[a[joined]] * size + places[b[joined]])
    return sparse.csr_array((np.bincount(moves), np.divmod(pairs, size)), (size, size))


def test(
    matrix: sparse.csr_array, numbers: np.ndarray, places: np.ndarray, seed: int | None
) -> Verdict:
    """With small counts the statistic is far from chi-squared, so we simulate the sequences."""
    counts = count(numbers, places, matrix.shape[0])
    matrix = matrix.sorted_indices()
    totals = counts.sum(axis=1)
    widths = np.diff(matrix.indptr)
    df = int((widths - 1) @ (totals > 0))
    observed = counts[matrix.nonzero()]
    if observed.sum() < totals.sum():
        return Verdict(np.inf, df, 0.0)
    statistic = float(_g(matrix, observed[None])[0])
    expected = np.repeat(totals, widths) * matrix.data
    if not df:
        return Verdict(0.0, 0, 1.0)
    if expected[expected > 0].min() >= ENOUGH:
        return Verdict(statistic, df, float(special.chdtrc(df, statistic)))

    from .._support.streams import stream_of
    from .walk import count_moves

    first, last = np.flatnonzero(np.diff(np.r_[False, numbers >= 0, False])).reshape(-1, 2).T
    starts, ends, before = (places[numbers[k]] for k in (first, last - 1, last - 2))
    stuck = matrix.diagonal() == 1
    lengths = last - first - 1
    lengths[stuck[ends] & (before != ends)] *= 1000  # it was watched until it ended
    runs = matrix.indptr, matrix.indices, matrix.data, stuck, starts, lengths
    words = stream_of(np.random.default_rng(seed))
    work = totals.sum() + matrix.nnz
    most = np.clip(2e8 // work, DRAWS // 20, DRAWS)
    draws = 0
    excesses = 0
    with progress("simulating", most, shown=work > 10**5) as bar:
        while draws < most and excesses < EXCESSES:
            simulated = np.zeros((np.clip(10**7 // work, 1, BATCH), matrix.nnz), np.int32)
            count_moves(*runs, words, simulated)
            excesses += int(np.sum(_g(matrix, simulated) >= statistic - 1e-9))
            draws += len(simulated)
            bar.update(len(simulated))
    return Verdict(statistic, df, (excesses + 1) / (draws + 1))


def _g(matrix: sparse.csr_array, counts: np.ndarray) -> np.ndarray:
    """For each row of counts, one for each entry of the matrix: twice the sum of n log(n / e)."""
    log, move = np.nonzero(counts)
    totals = np.add.reduceat(counts, matrix.indptr[:-1], axis=1)
    source = np.searchsorted(matrix.indptr, move, "right") - 1
    n = counts[log, move]
    terms = 2 * n * np.log(n / (totals[log, source] * matrix.data[move]))
    return np.bincount(log, terms, len(counts)).clip(min=0)
