"""From a labelled table to a square matrix: dropping totals, and pairing rows with columns."""

import os
import re
import warnings
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .tables import parse_number

TOTALS = re.compile(r"(grand |row |column )?(all|sum|totals?)", re.I)
BY_POSITION = 'to pair rows and columns in their order, pass pair="position"'


def square(
    frame: pd.DataFrame, by: str, pair: str | None, totals: bool | None
) -> tuple[np.ndarray, pd.Index]:
    """The entries, with the columns in the order of the rows, and the states."""
    frame = frame.iloc[:-1, :-1] if totals else frame
    frame = _without_totals(frame, pair) if totals is None else frame
    values = frame.to_numpy()
    rows = frame.index
    columns = frame.columns
    same_size = len(rows) == len(columns)
    if any(isinstance(label, str) and not label for label in [*rows, *columns]):
        raise InputError("matrix: a row or column has no label, and does not hold totals")
    if rows.equals(columns) or (pair == "position" and same_size):
        return values, columns if _is_default(rows) else rows
    names = _keys(rows)
    heads = _keys(columns)
    unrelated = not set(names) & set(heads)
    if unrelated and not _is_default(rows) and not _is_default(columns):
        bare = [_keys(_bare(side)) for side in (rows, columns)]  # "from on" and "to on"; 1 and V1
        if set(bare[0]) & set(bare[1]):
            rows = _bare(rows)
            columns = _bare(columns)
            (names, heads) = bare
    for labels, keys in ((rows, names), (columns, heads)):
        if len(set(keys)) < len(keys):
            raise InputError(f"matrix: {labels[pd.Index(keys).duplicated()][0]!r} stands twice")
    if set(names) == set(heads):
        if _is_default(columns):
            return values[[names.index(head) for head in heads]], columns
        return values[:, pd.Index(heads).get_indexer(names)], rows
    if same_size and (_is_default(rows) or _is_default(columns)):
        return values, columns if _is_default(rows) else rows
    if same_size and unrelated and (order := _order(frame.columns)) is not None:
        return values[:, order], frame.index
    if same_size and unrelated and (order := _order(frame.index)) is not None:
        return values[order], frame.columns
    if pair == "position" or _is_default(rows) or _is_default(columns):
        raise InputError(f"matrix: {len(rows)} rows but {len(columns)} columns; it must be square")
    return _completed(values, rows, columns, by, pair)


def _is_default(labels: pd.Index) -> bool:
    return labels.name is None and labels.equals(pd.RangeIndex(len(labels)))


def _keys(labels: pd.Index) -> list[str]:
    """Labels without letter case or punctuation, if that keeps them apart."""
    exact = [str(label) for label in labels]
    numbers = [parse_number(text) for text in exact]
    loose = [
        re.sub(r"[\s._-]+", " ", text.casefold()) if number is None else str(number)
        for text, number in zip(exact, numbers, strict=True)
    ]
    return loose if len(set(loose)) == len(loose) else exact


def _bare(labels: pd.Index) -> pd.Index:
    """Labels without the words that all of them start or end with."""
    words: Any = [re.findall(r"\d+|[^\W\d_]+|.", str(label)) for label in labels]
    if len(words) < 2:
        return labels
    first = len(os.path.commonprefix(words))
    last = len(os.path.commonprefix([each[first:][::-1] for each in words]))
    bare = ["".join(each[first : len(each) - last]) for each in words]
    return pd.Index(bare) if all(bare) else labels


def _order(labels: pd.Index) -> np.ndarray | None:
    """What puts the labels in order, if they only count from 0 or from 1."""
    numbers = [int(key) if key.isdecimal() else -2 for key in _keys(_bare(labels))]
    counted = sorted(numbers) in [list(range(low, low + len(labels))) for low in (0, 1)]
    return np.argsort(numbers) if counted else None


def _completed(
    values: np.ndarray, rows: pd.Index, columns: pd.Index, by: str, pair: str | None
) -> tuple[np.ndarray, pd.Index]:
    """A table of observed moves has no row for a state never left; if never entered, no column."""
    names, heads = (dict(zip(_keys(side), side, strict=True)) for side in (rows, columns))
    extra = [head for head in heads if head not in names]
    for name in (name for name in names if name not in heads and pair != "name"):
        near = [head for head in extra if head.startswith(name) or name.startswith(head)]
        near = [] if name.isdecimal() else near or get_close_matches(name, extra, 1, 0.75)
        opposite = list(heads)[list(names).index(name)] if len(names) == len(heads) else None
        near = near or [head for head in extra if head == opposite]
        if near or len(extra) == len(heads):
            guess = f" (is it {heads[near[0]]!r}?)" if near else ""
            raise InputError(
                f"matrix: the row {names[name]!r} has no column of that name{guess}; "
                f'{BY_POSITION}, or if they are different states, pair="name"'
            )
    keys = [*names, *extra]
    states = pd.Index([*rows, *map(heads.get, extra)], tupleize_cols=False)
    full = np.zeros((len(keys),) * 2, values.dtype)
    full[: len(rows), pd.Index(keys).get_indexer(list(heads))] = values
    stuck = [k for k, key in enumerate(keys) if key not in (names if by == "rows" else heads)]
    full[stuck, stuck] = 1
    if pair != "name":
        lone = [
            state
            for key, state in zip(keys, states, strict=True)
            if key not in names.keys() & heads
        ]
        warnings.warn(
            f"matrix: {lone!r:.200} have a row or a column, but not both. Each is taken for a "
            f'state that is never entered, or never left. To agree, pass pair="name"; '
            f"{BY_POSITION}",
            stacklevel=5,
        )
    return full, states


@dataclass
class _Side:
    """The rows of a table, or its columns."""

    word: str  # "row" or "column"
    labels: pd.Index
    keys: list[str]  # the labels, as `_keys` compares them
    lines: np.ndarray  # the numbers in each
    summing: int | None  # the one that is the sum of the others, if any
    dropped: set[int] = field(default_factory=set)

    def ends_in_a_total(self) -> bool:
        return len(self.keys) > 1 and bool(TOTALS.fullmatch(self.keys[-1]))

    def kept(self) -> list[int]:
        return [k for k in range(len(self.keys)) if k not in self.dropped]


def _without_totals(frame: pd.DataFrame, pair: str | None) -> pd.DataFrame:
    """The table without its rows and columns of totals, known by their names or their sums."""
    values = _floats(frame)
    holds_chances = _holds_chances(values)
    rows, columns = (
        _Side(word, labels, _keys(labels), lines, None if holds_chances else _sums(lines))
        for word, labels, lines in [
            ("row", frame.index, values),
            ("column", frame.columns, values.T),
        ]
    )
    if not holds_chances and rows.ends_in_a_total() and columns.ends_in_a_total():
        if rows.summing is None and columns.summing is None:  # they are rounded, or are means
            _mention("row and column", frame.index[-1], "have the name of totals")
        return frame.iloc[:-1, :-1]

    is_square = len(rows.keys) == len(columns.keys)
    by_position = is_square and (_is_default(rows.labels) or _is_default(columns.labels))
    for side, other in [(rows, columns), (columns, rows)]:
        if not is_square or not (holds_chances or by_position):
            _drop_by_name(side, other)
        _drop_by_sum(side, other, by_position, pair)
    if rows.dropped or columns.dropped:
        return frame.iloc[rows.kept(), columns.kept()]
    return frame


def _floats(frame: pd.DataFrame) -> np.ndarray:
    """The entries, with 0 for any that is no number."""
    try:
        return np.nan_to_num(frame.to_numpy(dtype=float))
    except (TypeError, ValueError, OverflowError):  # text such as "1/4"
        return frame.map(lambda value: float(min(parse_number(str(value)) or 0, 1e300))).to_numpy()


def _holds_chances(values: np.ndarray) -> bool:
    """Whether the rows, or the columns, all sum to 1 or to 100 as they stand."""
    return any(np.allclose(values.sum(axis), whole, 0.02) for axis in (0, 1) for whole in (1, 100))


def _drop_by_name(side: _Side, other: _Side) -> None:
    """A line that is called Total, or the like, is no state unless the other side has it too."""
    for k, key in enumerate(side.keys):
        if TOTALS.fullmatch(key) and key not in other.keys:
            side.dropped.add(k)


def _drop_by_sum(side: _Side, other: _Side, by_position: bool, pair: str | None) -> None:
    """A state's line can be the sum of the others by chance, so it takes one more sign."""
    k = side.summing
    if k is None:
        return
    label = side.labels[k]
    is_named = bool(TOTALS.fullmatch(str(label)))
    on_both_sides = other.summing is not None
    has_no_partner = not by_position and side.keys[k] not in other.keys and pair != "name"
    is_all_ones = np.allclose(side.lines[k], 1) or np.allclose(side.lines[k], 100)
    if not (is_named or on_both_sides or has_no_partner or is_all_ones):
        return
    side.dropped.add(k)
    if by_position:
        other.dropped.add(k)
    else:
        other.dropped.update(j for j, key in enumerate(other.keys) if key == side.keys[k])
    is_mentioned_already = on_both_sides and side.word == "column"
    if str(label) and not is_named and not is_mentioned_already:
        _mention(side.word, label, "holds the sums of the others")


def _mention(line: str, label: Any, reason: str) -> None:
    advice = "left out as totals; totals=False keeps every state"
    warnings.warn(f"matrix: the {line} {label!r} {reason}: {advice}", stacklevel=7)


def _sums(values: np.ndarray) -> int | None:
    """The last row, or the first, if it is the sum of two or more others, allowing for rounding."""
    slack = 0 if (values == values.round()).all() else 0.02
    for k in (len(values) - 1, 0) if len(values) > 2 else ():
        if values[k].any() and np.allclose(values.sum(axis=0) - values[k], values[k], slack, 0):
            return k
    return None
