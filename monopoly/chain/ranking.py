"""What it takes for a ranking to be the final one, where ties may stand in either order."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from . import passage
from .entries import as_fraction
from .numbered import NumberedChain

TIE = 1e-12  # limits given as floats are tied when they differ by less than this share
CLOSE = 1e-7  # limits closer than this are compared as fractions,
EXACT_STATES = 400  # on chains of up to this many states


class Ranking:
    """What it takes for the first `top` items to stand in the order of their limits.

    Items with one limit form a tier. The ranking is right when each item trails the weakest
    member of the tier above it. A tier that `top` cuts through needs only its best members.
    So it is a list of races, and `gaps` holds by how much each is won in the limit.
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


def limits_of(chain: NumberedChain, x: np.ndarray, items: sparse.csr_array) -> Sequence:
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
