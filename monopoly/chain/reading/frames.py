"""From a labelled table to a square matrix: leaving out totals, and pairing rows with columns."""

import re

import numpy as np
import pandas as pd

from ..._support.text import keyword, parse_number
from ...errors import InputError

TOTALS = re.compile("(grand|row|column)?(all|sum|totals?)")  # as a keyword


def square(
    frame: pd.DataFrame, by: str, pair: str | None, totals: bool | None
) -> tuple[np.ndarray, pd.Index]:
    """The entries, with the columns in the order of the rows, and the states."""
    if totals:
        frame = frame.iloc[: min(frame.shape) - (frame.shape[0] == frame.shape[1])]
        frame = frame.iloc[:, : len(frame)]
    elif totals is None:
        frame = _without_totals(frame)
    values = frame.to_numpy()
    rows = frame.index
    columns = frame.columns
    names = _keys(rows)
    heads = _keys(columns)
    for labels, keys in ((rows, names), (columns, heads)):
        if "" in labels:
            raise InputError("matrix: a row or column has no label; for totals, pass totals=True")
        if keys.has_duplicates:
            raise InputError(f"matrix: {labels[keys.duplicated()][0]!r} stands twice")
    if len(rows) == len(columns) and pair == "position":
        return values, columns if _is_default(rows) else rows
    if set(names) == set(heads):
        if _is_default(columns):
            return values[names.get_indexer(heads)], columns
        return values[:, heads.get_indexer(names)], rows
    are_unrelated = names.intersection(heads).empty or _is_default(rows) or _is_default(columns)
    if len(rows) == len(columns) and are_unrelated:
        if not _is_default(rows) and (order := _numbering(columns)) is not None:
            return values[:, order], rows
        if (order := _numbering(rows)) is not None:
            return values[order], columns
    if _is_default(rows) or _is_default(columns) or pair == "position":
        raise InputError(
            f"matrix: {len(rows)} rows but {len(columns)} columns; it must be square. "
            "For a log of the states that were seen, use Chain.fit"
        )
    if pair != "name":
        lone = [*rows[~names.isin(heads)], *columns[~heads.isin(names)]]
        raise InputError(
            f"matrix: {lone!r:.200} have a row or a column, but not both. To pair rows and columns "
            'in their order, pass pair="position". If these are states that are never entered, or '
            'never left, pass pair="name"'
        )
    return _completed(frame, names, heads, by)


def _is_default(labels: pd.Index) -> bool:
    return labels.name is None and labels.equals(pd.RangeIndex(len(labels)))


def _keys(labels: pd.Index) -> pd.Index:
    """Labels as numbers or as keywords, if that keeps them apart."""
    texts = [str(label) for label in labels]
    loose = [keyword(text) if (n := parse_number(text)) is None else f"= {n}" for text in texts]
    return pd.Index(loose if len(set(loose)) == len(loose) else texts)


def _numbering(labels: pd.Index) -> np.ndarray | None:
    """What puts labels in order that only count from 0 or 1, such as R's V1, V2 and V3."""
    found = [re.fullmatch(r"[^\W\d]{0,3}(\d{1,9})", str(label)) for label in labels]
    numbers = [int(each[1]) if each else -2 for each in found]
    counts = any(sorted(numbers) == list(range(low, low + len(labels))) for low in (0, 1))
    return np.argsort(numbers) if counts else None


def _completed(
    frame: pd.DataFrame, names: pd.Index, heads: pd.Index, by: str
) -> tuple[np.ndarray, pd.Index]:
    """With a row and a column for every state. One that is never left stays where it is."""
    is_extra = ~heads.isin(names)
    keys = names.append(heads[is_extra])
    full = np.zeros((len(keys), len(keys)), object)
    full[: len(names), keys.get_indexer(heads)] = frame.to_numpy()
    stuck = np.flatnonzero(~keys.isin(names if by == "rows" else heads))
    full[stuck, stuck] = 1
    return full, pd.Index([*frame.index, *frame.columns[is_extra]], tupleize_cols=False)


def _without_totals(frame: pd.DataFrame) -> pd.DataFrame:
    """The table without a last row or column that is called Total, or the like.

    If both sides have that label, it may be a state, so the numbers must bear it out.
    """
    values = _floats(frame)
    sums_to_one = any(np.allclose(values.sum(axis), 1, 0.02) for axis in (0, 1))
    if min(frame.shape) < 2 or (sums_to_one and frame.shape[0] == frame.shape[1]):
        return frame
    row, column = (keyword(side[-1]) for side in (frame.index, frame.columns))
    in_row = bool(TOTALS.fullmatch(row)) and row not in map(keyword, frame.columns[:-1])
    in_column = bool(TOTALS.fullmatch(column)) and column not in map(keyword, frame.index[:-1])
    doubt = ""
    if (
        in_row
        and in_column
        and not (_adds_up(values, means=True) or _adds_up(values.T, means=True))
    ):
        in_row = in_column = False
        doubt = "" if row == "all" else "has the name of totals, but not their values"
    elif not in_row and not in_column:
        ends = [values, values.T, values[::-1], values.T[::-1]]
        if any(len(lines) > 2 and _adds_up(lines, means=False) for lines in ends):
            doubt = "holds the sums of the others"
    if doubt:
        raise InputError(
            f"matrix: an outer row or column {doubt}. Pass totals=False if it is a state, or "
            "totals=True to leave out the last row and column"
        )
    if in_row or in_column:
        return _without_totals(frame.iloc[: len(frame) - in_row, : frame.shape[1] - in_column])
    return frame


def _floats(frame: pd.DataFrame) -> np.ndarray:
    """The entries, with 0 for any that is no number."""
    try:
        return np.nan_to_num(frame.to_numpy(dtype=float))
    except (TypeError, ValueError, OverflowError):  # text such as "1/4"
        return frame.map(lambda value: float(min(parse_number(str(value)) or 0, 1e300))).to_numpy()


def _adds_up(lines: np.ndarray, means: bool) -> bool:
    """Whether the last line is the sum of the others; or, with `means`, their sum or mean."""
    slack = 0 if (lines == lines.round()).all() else 0.02  # for rounding
    found = [lines[:-1].sum(axis=0), lines[:-1].mean(axis=0)][: 1 + means]
    return lines[-1].any() and any(np.allclose(each, lines[-1], slack, 0) for each in found)
