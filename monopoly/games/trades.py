"""Comparing positions on the same dice: what a trade is worth, and at what prices both sides gain.

A seed fixes each seat's throws and the order of the cards, so two positions differ by much less
luck than two separate runs would.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..errors import InputError, expect, random_seed
from ..stats import paired_interval
from .position import Position
from .session import Session
from .settings import Settings

GRID = 7  # prices that are tried first
HALVINGS = 3


def against(
    settings: Settings, before: Position, games: int, seed: int | None, rounds: int
) -> Callable[[Position], pd.DataFrame]:
    """A function that compares any position with `before`, which is played only once."""
    expect("before", before, Position)
    seed = random_seed(seed)
    seats = len(before.seats)
    winners = Session(settings, seed, rounds, before).winners(games)

    def compare(after: Position) -> pd.DataFrame:
        expect("after", after, Position)
        if len(after.seats) != seats:
            raise InputError(f"after: has {len(after.seats)} seats, and before has {seats}")
        new_winners = Session(settings, seed, rounds, after).winners(games)
        rows = []
        for seat in range(seats + 1):
            won_before = winners == seat
            won_after = new_winners == seat
            change = 1.0 * won_after - won_before
            rows.append(
                (won_before.mean(), won_after.mean(), change.mean(), *paired_interval(change))
            )
        return pd.DataFrame(rows, seat_index(seats), ["before", "after", "change", "low", "high"])

    return compare


def seat_index(seats: int) -> pd.Index:
    return pd.Index([*range(seats), "unfinished"], name="seat")


def limit(gain: Callable[[float], pd.Series], least: float, most: float) -> list[float]:
    """The highest price from `least` to `most` at which a buyer still gains; and its interval.

    `gain(price)` is the buyer's row of a comparison. We try a grid of prices, and then halve the
    step in which the gain passes zero.
    """
    tried = {price: gain(price) for price in np.unique(np.linspace(least, most, GRID))}

    def step(column: str) -> list[float]:
        """The last price with a gain and the next one; or just one, at either end."""
        grid = sorted(tried)
        gaining = [k for k, price in enumerate(grid) if tried[price][column] > 0]
        return grid[gaining[-1] : gaining[-1] + 2] if gaining else grid[:1]

    for _ in range(HALVINGS):
        if (middle := float(np.mean(step("change")))) not in tried:
            tried[middle] = gain(middle)

    def crossing(column: str) -> float:
        losses = [-tried[price][column] for price in step(column)]
        return float(np.interp(0, losses, step(column)))

    return [crossing(column) for column in ("change", "low", "high")]


def prices(
    at: Callable[[float], pd.DataFrame], buyer: int, seller: int, least: float, most: float
) -> pd.DataFrame:
    """The prices from `least` to `most` at which both gain. `at(price)` gives a comparison.

    Noise alone would make a narrow range, so there is none unless at some price both intervals are
    clear of zero.
    """
    tried: dict[float, pd.DataFrame] = {}

    def table(price: float) -> pd.DataFrame:
        price = min(max(round(price, 9), least), most)
        if price not in tried:
            tried[price] = at(price)
        return tried[price]

    highest = limit(lambda price: table(price).loc[buyer], least, most)
    price, low, high = limit(lambda price: table(-price).loc[seller], -most, -least)  # paying less
    table((highest[0] - price) / 2)
    rows = {"from": [-price, -high, -low], "to": highest}
    found = pd.DataFrame.from_dict(rows, "index", columns=["price", "low", "high"])
    is_clear = any((each.low.loc[[buyer, seller]] > 0).all() for each in tried.values())
    return found if is_clear else found.iloc[:0]
