"""Rankings, in which equal values are a tie."""

from itertools import groupby

import pandas as pd

from ..looks import short_names
from ..model import Model


def order(series: pd.Series) -> list[str]:
    """The labels from largest value to smallest. Ties keep board order."""
    shares = series / (series.abs().max() or 1)
    return list(shares.round(12).sort_values(ascending=False, kind="stable").index)


def tiers(series: pd.Series, top: int | None = None) -> list[list[str]]:
    """`order`, with labels of equal value together; as far as it takes to hold the `top` ones."""
    scale = series.abs().max() or 1
    ordered = order(series)
    every = [list(tier) for _, tier in groupby(ordered, lambda s: round(series[s] / scale, 12))]
    first = set(ordered[:top])
    return [tier for tier in every if tier[0] in first]


def leaders(model: Model, series: pd.Series, top: int = 3) -> str:
    """The `top` squares in a few words, for a table."""
    short = short_names(model.board)
    found = tiers(series, top)
    return ", ".join(short[t[0]] if len(t) == 1 else f"a tie of {len(t)}" for t in found)


def out_of_place(early: pd.Series, limit: pd.Series) -> list[str]:
    """The labels whose rank in `early` is not one that `limit` gives them."""
    places = [tier for tier in tiers(limit) for _ in tier]
    return [label for label, tier in zip(order(early), places, strict=True) if label not in tier]
