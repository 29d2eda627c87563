"""Finding the header of a table of squares, and what each of its columns means."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..._support.text import keyword, parse_number
from ...errors import unknown
from ...io.tables import Row, Table
from ..pieces import SPELLINGS
from .headings import MEANINGS, RENTS, Claim, claim, meaning_of

NOTHING = {"", "none", "null", "nan", "na", "n/a", "#n/a", "-", "–", "—"}
Stated = Mapping[str, str | None]  # what the user says that headings mean; None leaves one out


class Column(NamedTuple):
    heading: str
    cells: list[str]


class Sheet(NamedTuple):
    """The squares' rows; the columns that are known, by meaning; and the others."""

    separator: str | None
    head: Row
    rows: list[Row]
    known: dict[str, Column]
    others: list[Column]
    rivals: dict[str, list[Column]]  # by meaning, those with as good a claim as the known one

    def cells(self, meaning: str) -> list[str]:
        """A known column; or blanks, if the table lacks it."""
        return self.known[meaning].cells if meaning in self.known else [""] * len(self.rows)

    def first_rows(self, count: int) -> "Sheet":
        def cut(column: Column) -> Column:
            return Column(column.heading, column.cells[:count])

        known = {meaning: cut(column) for meaning, column in self.known.items()}
        rivals = {meaning: list(map(cut, columns)) for meaning, columns in self.rivals.items()}
        others = list(map(cut, self.others))
        return self._replace(rows=self.rows[:count], known=known, others=others, rivals=rivals)


def sample(lines: list[str]) -> list[str]:
    """The two middle lines, which are neither a title nor a note."""
    return lines[max(len(lines) - 1, 0) // 2 :][:2]


def find(tables: list[Table], edition: str, stated: Stated) -> Sheet:
    """Under the first row that names both a name and a kind; or else under the likeliest header."""
    for heading, meaning in stated.items():
        if meaning is not None and not meaning_of(str(meaning)):
            raise unknown(f"columns: the meaning of {heading!r}", meaning, [*MEANINGS, *RENTS])
    sheets = []
    for table in tables:
        for k, head in enumerate(table.rows[:30]):
            rows = [row for row in table.rows[k + 1 :] if row.cells != head.cells]
            sheets.append(_sheet(table.separator, head, rows, edition, stated))
            if "name" in sheets[-1].known and "kind" in sheets[-1].known:
                return _with_stated_headings(sheets[-1], stated)
    return _with_stated_headings(max(sheets, key=_likeness_to_a_header), stated)


def order(cells: list[str]) -> list[int] | None:
    """The rows, in the order that a column of numbers gives them."""
    numbers = [number for cell in cells if (number := parse_number(cell)) is not None]
    if len(numbers) < len(cells):
        return None
    return sorted(range(len(cells)), key=numbers.__getitem__)


def _likeness_to_a_header(sheet: Sheet) -> tuple[int, int]:
    """Its known headings, but for those such as Tax that a square may have too; and its width."""
    known = [each for each in sheet.known.values() if keyword(each.heading) not in SPELLINGS]
    return len(known), sum(parse_number(cell) is None for cell in sheet.head.cells)


def _with_stated_headings(sheet: Sheet, stated: Stated) -> Sheet:
    for heading in stated:
        if _key(heading) not in map(_key, sheet.head.cells):
            raise unknown("columns", heading, sheet.head.cells)
    return sheet


def _key(heading: str) -> str:
    return keyword(heading) or str(heading).strip()


def _sheet(
    separator: str | None, head: Row, rows: list[Row], edition: str, stated: Stated
) -> Sheet:
    explained = {_key(heading): meaning for heading, meaning in stated.items()}
    sheet = Sheet(separator, head, rows, {}, [], {})
    claims: list[tuple[Claim, str, Column]] = []
    for j in range(max(len(row.cells) for row in [head, *rows])):
        heading = head.cells[j] if j < len(head.cells) else ""
        column = Column(heading, [row.cells[j] if j < len(row.cells) else "" for row in rows])
        if _key(heading) not in explained:
            claims.append((*claim(heading, _are_numbers(column.cells), edition), column))
        elif said := explained[_key(heading)]:
            claims.append((Claim.STATED, meaning_of(said), column))
    best: dict[str, Claim] = {}
    for strength, meaning, column in sorted(claims, key=lambda each: each[0]):
        if strength == Claim.NAME_OR_KIND:
            meaning = "kind" if "name" in sheet.known else "name"
        if meaning and meaning not in best:
            best[meaning] = strength
            sheet.known[meaning] = column
        elif meaning and best[meaning] == strength:
            sheet.rivals.setdefault(meaning, []).append(column)
        elif strength != Claim.NOT_NEEDED:
            sheet.others.append(column)
    return sheet


def _are_numbers(cells: list[str]) -> bool:
    return sum(bool(re.fullmatch(r"[\d.,]+", cell)) for cell in cells) > len(cells) / 2
