"""Waiting for something to happen. Answers are by start, in floats or in fractions.

Q holds the moves among the states from which the wait is sure to end, and the fundamental matrix
N = (I - Q)^-1 counts the visits to each before it does.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from .._support.waiting import progress
from ..errors import InputError
from . import solve
from .numbered import NumberedChain


def _times_n(chain: NumberedChain, inside: np.ndarray, exact: bool) -> Callable[..., np.ndarray]:
    """The function from b to N b."""
    if exact:
        return partial(solve.exactly, chain.exact, inside)
    return solve.Transient(chain.matrix, inside).right


def _numbers(array: np.ndarray, exact: bool) -> np.ndarray:
    """Whole numbers as fractions, or as floats."""
    return array.astype(int).astype(object) * Fraction(1) if exact else array.astype(float)


def _mean_next(
    chain: NumberedChain, states: np.ndarray, value: Callable, exact: bool
) -> np.ndarray:
    """From each of `states`, i, the mean of `value(i, j)` over the next state j."""
    i, j = chain.sparse[states].nonzero()
    if exact:
        chances = np.array([chain.exact()[a][b] for a, b in zip(states[i], j, strict=True)], object)
    else:
        chances = chain.sparse[states].data
    means = _numbers(np.zeros(len(states)), exact)
    np.add.at(means, i, chances * value(states[i], j))
    return means


def reward(chain: NumberedChain, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The expected sum of `values` before `targets`, N v; infinite where it may grow for ever."""
    idle = [members for members in chain.closed if not values[members].any()]
    (inside, endless) = chain.before(np.concatenate([targets, *idle]))
    exact = values.dtype == object
    sums = _numbers(np.zeros(chain.size), exact)
    sums[inside] = _times_n(chain, inside, exact)(values[inside])
    trapped = values[endless & (chain.closed_class >= 0)]
    if (trapped > 0).any() and (trapped < 0).any():
        raise InputError(
            "until: it may never come, and the values then have no sum, as signs differ"
        )
    sums[endless] = -np.inf if (trapped < 0).any() else np.inf
    return sums


def hitting_time(chain: NumberedChain, targets: np.ndarray, exact: bool = False) -> np.ndarray:
    """Expected steps to the first of `targets`: a reward of 1 for each."""
    return reward(chain, _numbers(np.ones(chain.size), exact), targets)


def hitting_variance(chain: NumberedChain, targets: np.ndarray, exact: bool) -> np.ndarray:
    """The variance of the steps to the first of `targets`.

    A step from i to j changes the expected length of the whole wait by 1 + t[j] - t[i]. These
    changes have mean zero and are uncorrelated, so the variance is the sum of their mean squares.
    """
    t = hitting_time(chain, targets, exact)
    (inside, _) = chain.before(targets)
    times_n = _times_n(chain, inside, exact)
    variances = t.copy()
    with np.errstate(over="ignore"):
        squared_changes = _mean_next(chain, inside, lambda i, j: (1 + t[j] - t[i]) ** 2, exact)
        variances[inside] = times_n(squared_changes)
        if not exact:
            variances[inside] = _beyond_rounding(variances[inside], t[inside], times_n)
    return variances


def _beyond_rounding(variances: np.ndarray, t: np.ndarray, times_n: Callable) -> np.ndarray:
    """In a very long wait, rounding swamps t[j] - t[i]. There we use E[T^2] - E[T]^2 instead."""
    swamped = times_n((1e-15 * t) ** 2) > 1e-9 * np.maximum(variances, 1)
    by_moments = 2 * times_n(t) - t - t**2
    if (by_moments[swamped] < 1e-6 * t[swamped] ** 2).any():
        raise InputError("this variance is lost in the rounding of floats; pass exact=True")
    return np.where(swamped, by_moments, variances)


def hitting_chance(
    chain: NumberedChain, targets: np.ndarray, avoided: np.ndarray, exact: bool
) -> np.ndarray:
    """The chance of reaching `targets` first: N r, where r is the chance of doing so in a step."""
    chances = _numbers(np.isin(np.arange(chain.size), targets), exact)
    hopeful = chain.reachable(targets, chain.backward_until(np.concatenate([targets, avoided])))
    inside = np.setdiff1d(np.flatnonzero(hopeful), targets)
    at_once = _mean_next(chain, inside, lambda _, j: chances[j], exact)
    chances[inside] = _times_n(chain, inside, exact)(at_once)
    return chances


def first_passage(chain: NumberedChain, targets: np.ndarray, x: np.ndarray, n: int) -> np.ndarray:
    """The chance of first arriving at each of the steps 0..n."""
    chances = np.zeros(n + 1)
    for k in progress("stepping", range(n + 1)):
        chances[k] = x[targets].sum()
        x[targets] = 0
        if x.max() < 1e-300:
            break
        x = chain.step(x)
    return chances


def fundamental(chain: NumberedChain, inside: np.ndarray, exact: bool) -> np.ndarray:
    return _times_n(chain, inside, exact)(_numbers(np.eye(len(inside)), exact))


def absorption(chain: NumberedChain, exact: bool = False) -> np.ndarray:
    """The chance of ending in each closed class: N R, where R holds the moves into them."""
    result = _numbers(chain.membership, exact)
    inside = chain.transient
    if exact:
        entering = result[inside]
        for k, state in enumerate(inside):
            entering[k] = sum(p * result[j] for j, p in chain.exact()[state].items())
    else:
        entering = chain.matrix[inside] @ result
    result[inside] = _times_n(chain, inside, exact)(entering)
    return result


def passage_times(chain: NumberedChain, exact: bool) -> np.ndarray:
    """[from, to], with return times on the diagonal.

    With one closed class, one N serves all its states. Make one state a the end, and let t = N 1.
    Then the time from i to j is  t[i] - t[j] + (N[j, j] - N[i, j]) / pi[j].  Where that would
    subtract numbers far larger than the answer, or there is no pi[j], the column is solved alone.
    """
    every = np.arange(chain.size)
    times = _numbers(np.zeros((chain.size,) * 2), exact)
    done = np.zeros(chain.size, bool)
    if len(chain.closed) == 1:
        pi = chain.exact_shares(chain.closed[0]) if exact else chain.shares
        n = times.copy()
        others = every[every != pi.argmax()]
        n[np.ix_(others, others)] = fundamental(chain, others, exact)
        t = n.sum(axis=1)
        stay = n.diagonal()
        done = pi > 0 if exact else pi > 1e-290
        times[:, done] = t[:, None] - t[done] + (stay[done] - n[:, done]) / pi[done]
        times[done, done] = 1 / pi[done]
        if not exact:
            subtracted = t[:, None] + t[done] + stay[done] / pi[done]
            done[done] = (subtracted < 1e6 * times[:, done]).all(axis=0)
    for j in progress("passage times", every[~done]):
        times[:, j] = wait = hitting_time(chain, every[[j]], exact)
        times[j, j] = 1 + _mean_next(chain, every[[j]], lambda _, k, t=wait: t[k], exact)[0]
    return times
