"""Text tables and workbooks, as people save them, into rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from ..errors import MAX_CELLS, MAX_FILE_BYTES, InputError, within
from .files import PathLike, decode, read_bytes

NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?)")
OTHER_FORMS = {
    "JSON": r'\s*(\{\s*"[^"]*"\s*:|\[\s*[\[{])',
    "XML or HTML": r"(?i)\s*<(\?xml|!doctype|html|table)",
    "TOML (so name it .toml)": r'(#.*\n|\s)*\w+ *= *(\[|".*"\s*\n(#.*\n|\s)*(\w+ *=|\[))',
}
FORMULA_STARTS = ("=", "+", "-", "@")


class Row(NamedTuple):
    """A row's number in its file, from 1, and its cells with no stray spaces."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """The rows of one sheet, without empty cells at their ends. A blank row has no cells."""

    rows: list[Row]
    separator: str | None = None
    guessed: bool = False  # whether its encoding was

    @property
    def filled(self) -> list[Row]:
        return [row for row in self.rows if row.cells]


def read_tables(path: PathLike, encoding: str | None = None) -> list[Table]:
    """One table for a text file, or one for each visible sheet in use of a workbook."""
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: an .xls or password-protected workbook; save it as .xlsx or CSV")
    tables = (
        _sheets(data, path) if data.startswith(b"PK\x03\x04") else [_text(data, path, encoding)]
    )
    tables = [table for table in tables if table.filled]
    if not tables:
        raise InputError(f"{path}: the file is empty")
    return tables


@lru_cache(4096)
def parse_number(text: str) -> Fraction | None:
    """Read 0.25, 0,25, 1/4, =1/4 or 25%. Anything else gives None."""
    text = re.sub(r"\s*([/%])\s*", r"\1", text.strip()).replace(",", ".").replace("−", "-")
    digits = text.removeprefix("=").removesuffix("%")
    if len(digits) > 4000 or not NUMBER.fullmatch(digits):
        return None
    return Fraction(digits) / (100 if text.endswith("%") else 1)


def protect(text: str) -> str:
    """Mark text that a spreadsheet would take for a formula. `read_tables` removes the mark."""
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _row(number: int, values: Any) -> Row:
    cells = ["" if value is None else " ".join(str(value).split()) for value in values]
    cells = [cell.strip("\ufeff\u200b") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return Row(number, cells)


def _unprotect(text: str) -> str:
    return text[1:] if text.startswith("'") and protect(text[1:]) == text else text


def _text(data: bytes, path: PathLike, encoding: str | None) -> Table:
    if data.startswith(b"%PDF"):
        raise InputError(f"{path}: is a PDF, not a table; save it as CSV or .xlsx")
    text, guessed = decode(data, path, encoding)
    for form, start in OTHER_FORMS.items():
        if re.match(start, text):
            raise InputError(f"{path}: looks like {form}, not a table in CSV or .xlsx")
    if re.search(r"(?m)^ *(\[,1\]|\[1,\]) ", text):
        text = _from_r_console(text)
    hint = re.match(r'"?sep=(.)"?\n', text)  # Excel's way to name the separator
    if hint:
        text = text[hint.end() - 1 :]
    try:
        separator = hint[1] if hint else _separator(text)
        rows = enumerate(_split(text, separator), 1)
        return Table([_row(i, map(_unprotect, cells)) for i, cells in rows], separator, guessed)
    except csv.Error as error:
        raise InputError(f"{path}: not a readable table: {error}") from None


def _from_r_console(text: str) -> str:
    """A matrix as R prints it, with [1,] and [,1] for labels, as one with tabs and a corner."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(">")]
    rows = ["\t".join(re.sub(r"\[,?(\d+),?\]", r"\1", line).split()) for line in lines]
    return "\t" + "\n".join(rows)


def _split(text: str, separator: str) -> Any:
    lines = io.StringIO(text) if separator != " " else map(str.strip, io.StringIO(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(text: str) -> str:
    """The separator that cuts most lines alike. Commas lose ties, as they may be decimal."""

    text = re.sub(r"(?m)^#.*\n", "", text[:1_000_000]) or text  # comments have no say

    def agreement(separator: str) -> int:
        widths = Counter(len(cells) for cells in islice(_split(text, separator), 100))
        split = sum(count for width, count in widths.items() if width > 1)
        return split + max((count for width, count in widths.items() if width > 1), default=0)

    best = max("\t;|,", key=agreement)
    return best if agreement(best) else " "


def _sheets(data: bytes, path: PathLike) -> list[Table]:
    from openpyxl import load_workbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(item.file_size for item in archive.infolist())
        within(f"{path}: unpacked size in bytes", unpacked, 10 * MAX_FILE_BYTES)
        if "mimetype" in archive.namelist():
            raise InputError(f"{path}: an OpenDocument file; save it as .xlsx or CSV")
        books = [name for name in archive.namelist() if name.endswith("workbook.xml")]
        if any(b"purl.oclc.org/ooxml" in archive.read(name) for name in books):
            raise InputError(f"{path}: is Strict Open XML; save it as an ordinary .xlsx workbook")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=cached)
                for cached in (True, False)
            )
            visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            return [_sheet(sheet, formulas[sheet.title], path) for sheet in visible]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: not a readable .xlsx workbook ({error})") from None


def _sheet(values: Any, formulas: Any, path: PathLike) -> Table:
    """A formula that was never calculated shows as its text, so it is not taken for a blank."""
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = []
    count = 0
    for number, (results, sources) in enumerate(
        zip(values.iter_rows(), formulas.values, strict=True), 1
    ):
        count += len(results)
        within(f"{path}: cells", count, MAX_CELLS)
        cells = (
            getattr(source, "text", source)
            if cell.value is None and cell.data_type != "str"
            else cell.value
            for cell, source in zip(results, sources, strict=True)
        )
        rows.append(_row(number, cells))
    return Table(rows)
