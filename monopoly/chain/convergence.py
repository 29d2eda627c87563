"""When a ranking settles for good.

The score of an item after n steps is  n * slope + base + fading(n),  where

    for visits:  slope = limit,  base = head start h,  fading(n) = -h P^n
    for after:   slope = 0,      base = limit,         fading(n) = (x - limit) P^n.

A step never increases the sum of the absolute values of a vector. So r = |fading(n)|, summed
over states, bounds the fading part of every lead at every later step. We check steps one by one
until that bound decides all the rest.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import NeverSettles
from . import passage
from .entries import as_fraction
from .numbered import NumberedChain

BLOCK = 64
ROUNDING = 1e-14  # a lead this small, relative to its parts, is a dead heat
TIE = 1e-12  # limits given as floats are tied when they differ by less than this share
CLOSE = 1e-7  # limits closer than this are compared as fractions,
EXACT_STATES = 400  # on chains of up to this many states
WORK = 4e9  # the multiplications to spend before giving up


class Ranking:
    """What it takes for the first `top` items to stand in the order of their limits.

    Items with one limit form a tier. The ranking is right when each item trails the weakest
    member of the tier above it. A tier that `top` cuts through needs only its best members.
    """

    def __init__(self, limits: Sequence[float | Fraction], top: int) -> None:
        self.order = np.array(sorted(range(len(limits)), key=lambda i: -limits[i]))
        values = np.array(limits)[self.order]
        slack = 0 if values.dtype == object else TIE
        drops = np.asarray(values[:-1] - values[1:] > slack * values[:-1], dtype=bool)
        tier = np.cumsum([0, *drops])
        self.starts = np.flatnonzero(np.diff(tier, prepend=-1))
        self.last = tier[top - 1]
        self.members = np.flatnonzero(tier == self.last)
        self.needed = top - self.starts[self.last]
        self.below = np.flatnonzero(tier > 0)
        self.above = np.minimum(tier[self.below] - 1, self.last)
        self.gaps = (values[self.starts[self.above]] - values[self.below]).astype(float)

    def leads(self, scores: np.ndarray) -> np.ndarray:
        """For each row of scores, the margins that must all be positive."""
        scores = scores[..., self.order]
        weakest = np.minimum.reduceat(scores, self.starts, axis=-1)
        weakest[..., self.last] = np.sort(scores[..., self.members])[..., -self.needed]
        return weakest[..., self.above] - scores[..., self.below]


def overtakings(limit: pd.Series, head: pd.Series) -> pd.DataFrame:
    """Where the lines  n * limit + head  cross, for n > 0."""
    gaps, deficits = (np.subtract.outer(s.to_numpy(), s.to_numpy()) for s in (limit, -head))
    a, b = np.nonzero((gaps > 1e-13) & (deficits > 1e-13))
    ranks = (limit / limit.max()).round(12).rank(ascending=False, method="first").to_numpy(int)
    table = pd.DataFrame({"winner": limit.index[a], "loser": limit.index[b], "rank": ranks[a]})
    table = table.assign(deficit=deficits[a, b], gap=gaps[a, b], roll=deficits[a, b] / gaps[a, b])
    return table.sort_values("roll", ascending=False, kind="stable", ignore_index=True)


def settling_time(
    chain: NumberedChain, x: np.ndarray, items: sparse.csr_array, top: int, of: str = "visits"
) -> int:
    """The least n >= 1 from which the `top` items stand in their final order, starting from x.

    `items` has a row for each item, with 1 on its states. No two share a state.
    """
    ranking = Ranking(_limits(chain, x, items), top)
    if not len(ranking.gaps):
        return 1
    limit = chain.limit(x)
    gaps = ranking.gaps
    head = chain.head_start(x) if of == "visits" else 0 * x
    fading = -head if of == "visits" else x - limit
    fixed = ranking.leads(items @ head)
    last_wrong = 0
    budget = int(WORK / (chain.sparse.nnz + 10_000))
    for n in range(BLOCK, budget + BLOCK, BLOCK):
        block = np.array([fading := chain.step(fading) for _ in range(BLOCK)])
        steps = np.arange(n - BLOCK + 1, n + 1)
        drift = np.outer(steps if of == "visits" else np.ones(BLOCK), gaps)
        offsets = head + block
        noise = ROUNDING * (drift + np.abs(offsets).sum(axis=1, keepdims=True))
        wrong = steps[(drift + ranking.leads((items @ offsets.T).T) <= noise).any(axis=1)]
        last_wrong = int(wrong.max(initial=last_wrong))
        fading = fading - fading.sum() * limit  # rounding would otherwise never fade
        bound = np.abs(fading).sum()
        if of == "visits":
            answer = _crossing(fixed, gaps, bound, ROUNDING * np.abs(head).sum(), n, last_wrong)
        else:
            answer = last_wrong + 1 if 2 * bound < gaps.min() else None
            if answer is None and _cycles(chain, fading):
                period = chain.period
                if n - last_wrong < period <= n:
                    raise NeverSettles(
                        f"the ranking never settles: the chain has period {period}, and the "
                        "n-step distribution keeps cycling; of='visits' has a limit"
                    )
                answer = last_wrong + 1 if period <= n else None
        if answer is not None:
            return answer
    raise NeverSettles(f"no bound shows within {budget:,} steps that the ranking settles")


def _limits(chain: NumberedChain, x: np.ndarray, items: sparse.csr_array) -> Sequence:
    """Each item's long-run share. If two are close, all are fractions, so that a tie is certain."""
    limit = chain.limit(x)
    limits = items @ limit
    closest = np.diff(np.sort(limits[limits > 0])).min(initial=1)
    reached = [k for k, members in enumerate(chain.closed) if limit[members].any()]
    solved = len(chain.closed[reached[0]]) if len(reached) == 1 else chain.size
    if closest >= CLOSE or solved > EXACT_STATES:
        return limits
    if len(reached) == 1:
        exact = chain.exact_shares(chain.closed[reached[0]])
    else:
        chances = np.array([as_fraction(p) for p in x]) @ passage.absorption(chain, exact=True)
        exact = np.sum([chances[k] * chain.exact_shares(chain.closed[k]) for k in reached], axis=0)
    return [sum(exact[row], Fraction(0)) for row in items.toarray() > 0]


def _crossing(
    fixed: np.ndarray, gaps: np.ndarray, bound: float, noise: float, n: int, last_wrong: int
) -> int | None:
    """After step n each lead is within `bound` of  m * gap + fixed.  Is that enough to know?"""
    fixed = np.where(np.abs(fixed) > noise, fixed, 0)
    slack = np.where(fixed == 0, 0, noise)
    surely, possibly = (np.floor((r + slack - fixed) / gaps).max() for r in (-bound, bound))
    if possibly <= n:
        return last_wrong + 1
    return int(possibly) + 1 if surely == possibly else None


def _cycles(chain: NumberedChain, fading: np.ndarray) -> bool:
    """Whether all that is left of `fading` repeats with the chain's period."""
    if chain.period == 1:
        return False
    later = fading
    for _ in range(chain.period):
        later = chain.step(later)
    return bool(np.abs(later - fading).sum() < ROUNDING * np.abs(fading).sum())
