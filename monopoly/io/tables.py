"""Text tables and workbooks, as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from typing import Any, NamedTuple

from clevercsv import Sniffer

from .._support.text import PathLike
from ..errors import InputError, within
from ..limits import MAX_CELLS, MAX_FILE_BYTES
from .files import decode, read_bytes

SEPARATORS = [",", ";", "\t", "|", " "]
COMMENT = r"# +\w"  # a line that starts so is one cell
FORMULA_STARTS = ("=", "+", "-", "@")


class Row(NamedTuple):
    """A row's number in its file, from 1; and its cells, with no stray spaces or blank end."""

    number: int
    cells: list[str]


class Table(NamedTuple):
    rows: list[Row]  # those that are not blank
    separator: str | None  # None for a sheet of a workbook


def read_tables(path: PathLike, encoding: str | None = None) -> list[Table]:
    """One table for a text file, or one for each visible sheet in use of a workbook."""
    data = read_bytes(path)
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise InputError("is an .xls, a locked workbook or a PDF; save it as .xlsx or CSV")
    tables = _sheets(data) if data.startswith(b"PK\x03\x04") else [_text(decode(data, encoding))]
    if not any(table.rows for table in tables):
        raise InputError("the file is empty, or is a workbook saved as Strict Open XML")
    return [table for table in tables if table.rows]


def protect(text: str) -> str:
    """Mark text that a spreadsheet would take for a formula. `read_tables` removes the mark."""
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _unprotect(text: str) -> str:
    return text[1:] if text.startswith("'") and protect(text[1:]) == text else text


def _rows(lines: Iterable[Iterable[object]]) -> list[Row]:
    rows = []
    for number, values in enumerate(lines, 1):
        cells = ["" if value is None else " ".join(str(value).split()) for value in values]
        cells = [cell.strip("\ufeff\u200b") for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
    return rows


def _text(text: str) -> Table:
    if "\0" in text:
        raise InputError("is not a text file, since it has a null byte")
    text = re.sub(r'^"?sep=."?\n', "\n", text)  # a note that Excel leaves for itself
    text = re.sub(r"\[,(\d+)\]|\[(\d+),\]", r"\1\2", text)  # how R numbers columns and rows
    lines = [line.strip(" ") for line in text.splitlines(keepends=True)]
    sample = [re.sub(" +", " ", line) for line in lines[:100] if not re.match(COMMENT, line)]
    lines = [
        '"' + line.replace('"', "").strip() + '"' if re.match(COMMENT, line) else line
        for line in lines
    ]
    dialect = Sniffer().sniff("".join(sample), delimiters=SEPARATORS)
    separator = (dialect and dialect.delimiter) or ","
    try:
        cells = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return Table(_rows(map(_unprotect, line) for line in cells), separator)
    except csv.Error as error:
        raise InputError(f"not a readable table: {error}") from None


def _sheets(data: bytes) -> list[Table]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
        within("unpacked size in bytes", unpacked, 10 * MAX_FILE_BYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(data), read_only=True)
            sheets = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            return [Table(_rows(_cells(sheet, formulas[sheet.title])), None) for sheet in sheets]
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"not a readable .xlsx workbook ({error}); save it as an ordinary .xlsx, or as CSV"
        ) from None


def _cells(values: Any, formulas: Any) -> Iterable[list[object]]:
    """A formula that was never calculated shows as its text, so it is not taken for a blank."""
    values.reset_dimensions()
    formulas.reset_dimensions()
    count = 0
    for results, sources in zip(values.iter_rows(), formulas.values, strict=True):
        count += len(results)
        within("cells", count, MAX_CELLS)
        row = []
        for cell, source in zip(results, sources, strict=True):
            is_saved = cell.value is not None or cell.data_type == "str"
            row.append(cell.value if is_saved else getattr(source, "text", source))
        yield row
