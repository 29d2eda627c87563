"""Rankings, in which equal values are a tie."""

import math

import pandas as pd

from ..chain import ranking
from ..looks import short_names
from ..model import Model


def order(series: pd.Series) -> list[str]:
    """The labels from largest value to smallest. Ties keep board order."""
    return [label for tier in tiers(series) for label in tier]


def tiers(series: pd.Series, top: int | None = None) -> list[list[str]]:
    """`order`, with labels of equal value together; as far as it takes to hold the `top` ones."""
    scale = series[series.abs() < math.inf].abs().max()
    found: list[list[str]] = []
    for tier in ranking.tiers(series.tolist(), scale):
        if top is None or sum(map(len, found)) < top:
            found.append(series.index[tier].tolist())
    return found


def leaders(model: Model, series: pd.Series, top: int = 3) -> str:
    """The `top` squares in a few words, for a table."""
    short = short_names(model.board)
    found = tiers(series, top)
    return ", ".join(short[t[0]] if len(t) == 1 else f"a tie of {len(t)}" for t in found)


def out_of_place(early: pd.Series, limit: pd.Series) -> list[str]:
    """The labels whose rank in `early` is not one that `limit` gives them."""
    places = [tier for tier in tiers(limit) for _ in tier]
    return [label for label, tier in zip(order(early), places, strict=True) if label not in tier]
