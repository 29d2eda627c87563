"""Matrices as CSV files and workbooks, which `Chain.read` reads back."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from . import classroom, looks
from ._support.text import PathLike
from .chain import Chain
from .errors import InputError, choice, expect, listed, refuse_dict, within
from .io.files import write_bytes
from .io.tables import CORNERS, protect
from .limits import MAX_EXPORTED_STATES
from .model import Model

ROLLS = 60  # on the classroom workbook's roll-by-roll sheet


def write_matrix(
    chain: Chain, path: PathLike, exact: bool = False, by: str = "rows", overwrite: bool = False
) -> Path:
    """Write a labelled matrix to a .csv or .xlsx file; in fractions, if `exact`.

    >>> mp.Chain.read(mp.export.write_matrix(weather, "weather.xlsx", by="columns")) == weather
    True
    """
    expect("chain (try model.chain())", chain, Chain)
    _check_labels([str(state) for state in chain.states], path)
    return write_rows(_rows(chain, exact, by), path, overwrite, "Matrix")


def write_rows(
    rows: Iterable[list[Any]], path: PathLike, overwrite: bool = False, title: str = "Table"
) -> Path:
    """Write a table to a .csv or .xlsx file, in which text never becomes a formula.

    >>> mp.export.write_rows([["name", "mark"], ["=Ada", 9]], "marks.csv").read_text("utf-8-sig")
    "name,mark\\n'=Ada,9\\n"
    """
    refuse_dict("rows", rows)
    rows = [listed("rows: each", row) for row in rows]
    if _is_workbook(path):
        return write_bytes(path, _saved(_workbook({title: rows})), overwrite)
    text = io.StringIO()
    csv.writer(text).writerows([protect(c) if isinstance(c, str) else c for c in r] for r in rows)
    return write_bytes(path, text.getvalue().encode("utf-8-sig"), overwrite)


def write_classroom(
    model: Model, path: PathLike, exact: bool = False, by: str = "columns", overwrite: bool = False
) -> Path:
    """Write the classroom matrix. A workbook also follows a game roll by roll, in formulas.

    >>> mp.export.write_classroom(m, "classroom.xlsx").name
    'classroom.xlsx'
    """
    chain = classroom.chain(model)
    if not _is_workbook(path):
        return write_matrix(chain, path, exact, by, overwrite)
    if exact or choice("by", by, CORNERS) != "columns":
        raise InputError(f"{path}: the formulas need decimals by columns; other forms go to .csv")
    early = classroom.chain(model, correction=False)
    book = _workbook({"Matrix": _rows(chain, False, by), "First rolls": _rows(early, False, by)})
    _roll_by_roll(book, model, early.matrix.to_numpy(), chain.matrix.to_numpy())
    return write_bytes(path, _saved(book), overwrite)


def _is_workbook(path: PathLike) -> bool:
    return choice(f"{path}: the ending", Path(path).suffix, [".csv", ".xlsx"]) == ".xlsx"


def _check_labels(labels: list[str], path: PathLike) -> None:
    """Refuse what the file could not give back."""
    forbidden = "[\0-\b\v-\x1f]" if _is_workbook(path) else "\0"
    for label, uses in Counter(labels).items():
        if re.search(forbidden, label):
            raise InputError(f"{path}: this file cannot hold the control character in {label!r}")
        if uses > 1:
            raise InputError(f"{path}: labels are written as text, and two would be {label!r}")


def _rows(chain: Chain, exact: bool, by: str) -> Iterator[list[Any]]:
    by = choice("by", by, CORNERS)
    labels = [str(state) for state in chain.states]
    within("states in an exported matrix", len(labels), MAX_EXPORTED_STATES)
    table = (chain.fractions() if exact else chain.matrix).to_numpy()
    yield [CORNERS[by], *labels]
    for label, row in zip(labels, (table if by == "rows" else table.T).tolist(), strict=True):
        yield [label, *(int(p) if p in (0, 1) else str(p) if exact else p for p in row)]


class AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and it takes 17 to read one back the same."""

    def __format__(self, _: str) -> str:
        return repr(self)


def _workbook(sheets: dict[str, Iterable[list[Any]]]) -> Any:
    from xlsxwriter import Workbook

    book = Workbook(io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same data is the same file
    for title, rows in sheets.items():
        _sheet(book, title, rows)
    return book


def _sheet(book: Any, title: str, rows: Iterable[list[Any]], first_width: int = 32) -> Any:
    """Write values, never formulas, under a frozen row and column of labels."""
    sheet = book.add_worksheet(title)
    width = 1
    for i, row in enumerate(rows):
        width = max(width, len(row))
        for j, value in enumerate(row):
            look = None
            if i == 0 or j == 0:
                quoted = protect(str(value)) != str(value)
                look = book.add_format({"bold": True, "text_wrap": i == 0, "quote_prefix": quoted})
            if isinstance(value, str):
                sheet.write_string(i, j, value, look)
            else:
                sheet.write_number(i, j, value if value % 1 == 0 else AllDigits(value), look)
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, 0, first_width)
    sheet.set_column(1, width - 1, 15)
    return sheet


def _roll_by_roll(book: Any, model: Model, early: np.ndarray, later: np.ndarray) -> None:
    """Each roll is a row: the matrix times the row above. Previews show the stored values."""
    from xlsxwriter.utility import xl_col_to_name

    labels = model.board.labels
    shown = 3
    fine, coarse = (book.add_format({"num_format": form}) for form in ("0.0000%", "0.00%"))
    x = [np.eye(len(labels))[model.board.go]]
    rows: Any = [
        ["Roll", *labels, "Total"],
        [0, *x[0].tolist()],
        *([n] for n in range(1, ROLLS + 1)),
    ]
    sheet = _sheet(book, "Roll by roll", rows, 8)
    last = xl_col_to_name(len(labels))
    for roll in range(1, ROLLS + 1):
        settled = roll >= (model.max_doubles or 0)
        row = roll + 2
        matrix = "Matrix" if settled else "'First rolls'"
        x.append(x[-1] @ (later if settled else early))
        for j, value in enumerate(x[-1].tolist(), 2):
            formula = f"=SUMPRODUCT({matrix}!$B${j}:${last}${j},$B{row - 1}:${last}{row - 1})"
            sheet.write_formula(row - 1, j - 1, formula, fine, value)
        total = f"=SUM(B{row}:{last}{row})"
        sheet.write_formula(row - 1, len(labels) + 1, total, coarse, float(x[-1].sum()))

    heading: list[list[Any]] = [
        [f"Type a roll, from 0 to {ROLLS}:", shown],
        [],
        ["Square", "That roll", f"Roll {ROLLS}"],
    ]
    view = _sheet(book, "Chart", [*heading, *([label] for label in labels)])
    for k in range(len(labels)):
        column = xl_col_to_name(k + 1)
        rolls = f"'Roll by roll'!{column}$2:{column}${ROLLS + 2}"
        view.write_formula(k + 3, 1, f"=INDEX({rolls},$B$1+1)", coarse, float(x[shown][k]))
        view.write_formula(k + 3, 2, f"=INDEX({rolls},{ROLLS + 1})", coarse, float(x[-1][k]))
    chart = book.add_chart({"type": "column"})
    end = len(labels) + 2
    for j, colour in ((1, looks.ACCENT), (2, looks.PALE)):
        series = {"name": ["Chart", 2, j], "categories": ["Chart", 3, 0, end, 0]}
        chart.add_series({**series, "values": ["Chart", 3, j, end, j], "fill": {"color": colour}})
    chart.set_title({"name": "Where a roll ends"})
    chart.set_size({"width": 1060, "height": 530})
    view.insert_chart("E3", chart)


def _saved(book: Any) -> bytes:
    book.close()
    return book.filename.getvalue()
