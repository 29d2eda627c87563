"""Intervals for simulated figures, all at 95%."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

Z = 1.959963984540054  # 95% of a normal distribution lies within so many standard deviations
ENOUGH = 100  # games that differ, from which the normal interval is trusted


def margin(batches: pd.DataFrame | pd.Series, claims: int = 1) -> pd.Series:
    """The margin for the mean of independent rows, holding for so many `claims` at once.

    >>> round(float(mp.stats.margin(pd.Series([1, 2, 3, 4, 5]))), 2)
    1.96
    """
    return stdtrit(len(batches) - 1, 1 - 0.025 / claims) * batches.sem()


def shares(counts: pd.Series, total: int | pd.Series) -> pd.DataFrame:
    """Each count as a share of `total`, with Wilson's interval.

    >>> mp.stats.shares(pd.Series({"heads": 0}), 100).round(3).loc["heads"].to_dict()
    {'chance': 0.0, 'low': 0.0, 'high': 0.037}
    """
    middle = (counts + Z**2 / 2) / (total + Z**2)
    half = Z * np.sqrt(counts * (total - counts) / total + Z**2 / 4) / (total + Z**2)
    chance = counts / total
    low = (middle - half).clip(0, chance)
    high = (middle + half).clip(chance, 1)
    return pd.DataFrame({"chance": chance, "low": low, "high": high})


def paired_interval(change: np.ndarray, z: float = Z) -> tuple[float, float]:
    """The interval for the mean of changes that are each -1, 0 or 1.

    The normal interval fails when few games differ, and has no width when none does. Then we add
    one game that changed each way: Bonett and Price, "Adjusted Wald Confidence Interval for a
    Difference of Binomial Proportions Based on Paired Data", 2012.
    """
    if np.count_nonzero(change) < ENOUGH or change.min() == change.max():
        change = np.append(change, [-1, 1])
    margin = z * change.std() / len(change) ** 0.5
    return max(change.mean() - margin, -1), min(change.mean() + margin, 1)
