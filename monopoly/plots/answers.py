"""What a plot can tell from a model's answer: its values by square, and what they count."""

import numpy as np
import pandas as pd

from ..errors import InputError, expect
from ..model import Model
from ..rules.naming import squares_of


def answer(model: Model, series: pd.Series | None) -> pd.Series:
    """What to plot: `series`, or else the steady state."""
    expect("model", model, Model)
    return model.steady_state() if series is None else series


def by_square(model: Model, series: pd.Series) -> np.ndarray:
    """One float for each square, in board order."""
    labels = list(model.board.labels)
    if isinstance(series, pd.Series) and series.index.isin(labels).all():
        series = series.reindex(labels)
    elif isinstance(series, pd.Series) and series.index.isin(list(squares_of(model.moves))).all():
        series = model.by_square(series)
    values = np.asarray(series, dtype=float)
    if values.shape != (len(labels),):
        raise InputError(f"series: {values.size} values do not fit {len(labels)} squares")
    return values


def are_shares(values: np.ndarray | pd.Series) -> bool:
    """Shares of one step add up to about 1. Visits and rents add up to more."""
    return bool(np.nansum(np.abs(values)) <= 2)


def subject(series: pd.Series) -> str:
    """What a model's answer says that it counts, without the rules."""
    words = str(getattr(series, "name", None) or "").partition(" (")[0]
    return words[:1].upper() + words[1:]
