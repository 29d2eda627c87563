"""Comparing positions on the same dice: what a trade is worth, and at what prices both sides gain.

A seed fixes each seat's throws and the order of the cards, so two positions differ by much less
luck than two separate runs would.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

Z = 1.959963984540054  # 95% of a normal distribution lies within so many standard deviations
ENOUGH = 100  # games that differ, from which the normal interval is trusted
GRID = 7
HALVINGS = 3


def compare(before: np.ndarray, after: np.ndarray, seats: int) -> pd.DataFrame:
    """From the winners of the same games, played from two positions; `seats` stands for none."""
    rows = []
    for seat in range(seats + 1):
        won_before = before == seat
        won_after = after == seat
        change = 1.0 * won_after - won_before
        rows.append((won_before.mean(), won_after.mean(), change.mean(), *interval(change)))
    return pd.DataFrame(rows, seat_index(seats), ["before", "after", "change", "low", "high"])


def interval(change: np.ndarray, z: float = Z) -> tuple[float, float]:
    """The 95% interval for the mean of changes that are each -1, 0 or 1.

    The normal interval fails when few games differ, and has no width when none does. Then we add
    one game that changed each way: Bonett and Price, "Adjusted Wald Confidence Interval for a
    Difference of Binomial Proportions Based on Paired Data", 2012.
    """
    if np.count_nonzero(change) < ENOUGH or change.min() == change.max():
        change = np.append(change, [-1, 1])
    margin = z * change.std() / len(change) ** 0.5
    return max(change.mean() - margin, -1), min(change.mean() + margin, 1)


def seat_index(seats: int) -> pd.Index:
    return pd.Index([*range(seats), "unfinished"], name="seat")


def prices(
    at: Callable[[float], pd.DataFrame], buyer: int, seller: int, least: float, most: float
) -> pd.DataFrame:
    """The prices from `least` to `most` at which both gain. `at(price)` gives `compare`'s table.

    The seller's gain rises with the price and the buyer's falls. We try a grid of prices, and then
    more where either gain passes zero. Noise alone would make a narrow range, so there is none
    unless at some price both intervals are clear of zero.
    """
    tried = {price: at(price) for price in np.unique(np.linspace(least, most, GRID))}

    def zero(seat: int, column: str) -> tuple[float, float]:
        """The price at which a seat's gain passes zero, and a price nearby to try next."""
        grid = sorted(tried, reverse=seat == buyer)
        gains = [tried[price].loc[seat, column] for price in grid]
        k = next((k for k, gain in enumerate(gains) if gain > 0), None)
        if not k:
            return grid[-1 if k is None else 0], least
        step = slice(k - 1, k + 1)
        return float(np.interp(0, gains[step], grid[step])), sum(grid[step]) / 2

    for seat in (seller, buyer) * HALVINGS:
        if (middle := zero(seat, "change")[1]) not in tried:
            tried[middle] = at(middle)
    rows = {
        "from": [zero(seller, column)[0] for column in ("change", "high", "low")],
        "to": [zero(buyer, column)[0] for column in ("change", "low", "high")],
    }
    tables = [at((rows["from"][0] + rows["to"][0]) / 2), *tried.values()]
    clear = any((table.low.loc[[buyer, seller]] > 0).all() for table in tables)
    return pd.DataFrame.from_dict(rows, "index", columns=["price", "low", "high"]).iloc[: 2 * clear]


def limit(gain: Callable[[float], pd.Series], most: float) -> list[float]:
    """The highest price, up to `most`, at which a buyer still gains; and its 95% interval.

    `gain(price)` is the buyer's row of `compare`. We try a grid, and then halve the step in which
    the gain passes zero.
    """
    tried = {price: gain(price) for price in np.unique(np.linspace(0, most, GRID))}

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
