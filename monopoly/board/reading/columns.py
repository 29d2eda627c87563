"""Finding the header of a table of squares, and what each of its columns means."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from ..._support.text import keyword
from ...errors import InputError, unknown
from ...io.tables import Row, Table

HEADINGS = {  # each column, and what else people call it, as keywords
    "position": "pos index no id order squarenumber spacenumber",
    "name": "title property propertyname squarename spacename label",
    "kind": "type category class spacetype squaretype",
    "group": "color colour set colorgroup colourgroup",
    "deck": "",
    "price": "cost purchaseprice",
    "house": "pricebuild housecost houseprice pricehouse buildcost costperhouse",
    "amount": "tax",
    "rent": "rent0 baserent siterent rentsite rentbase rentnohouses rent0houses",
    **{
        f"rent{k}": f"rentbuild{k} house{k} {k}house {k}houses rent{k}house rent{k}houses"
        for k in range(1, 5)
    },
    "rent5": "rentbuild5 renthotel hotel hotelrent",
}
MEANINGS = {word: column for column, also in HEADINGS.items() for word in [column, *also.split()]}
NOTHING = {"", "none", "null", "nan", "na", "n/a", "#n/a", "-", "–", "—"}
UNIT = r"\((in )?(\W?[mk]?|usd|gbp|eur|kr|dollars|pounds|euros|\d+ ?[-–] ?\d+)\)"


class Sheet(NamedTuple):
    """The squares' rows; the columns that are known, by meaning; and the others, by heading."""

    separator: str | None
    head: Row
    rows: list[Row]
    known: dict[str, list[str]]
    others: dict[str, list[str]]

    def lacking(self, meaning: str) -> InputError:
        """The error for a column that is needed, and that no heading is known to be."""
        return InputError(
            f"row {self.head.number}: the header has no {meaning!r} column. These headings are "
            f"not known: {list(self.others)!r:.300}. Say what one means, as in "
            f"Board.read(path, columns={{heading: {meaning!r}}}), or give None to leave it out"
        )


def find(tables: list[Table], edition: str, stated: Mapping[str, str | None]) -> Sheet:
    """The first row of any table that names both a name and a kind. `stated` explains headings."""
    for heading, meaning in stated.items():
        if meaning is not None and keyword(meaning) not in MEANINGS:
            raise unknown(f"columns: the meaning of {heading!r}", meaning, HEADINGS)
    tried = []
    for table in tables:
        for k, head in enumerate(table.rows[:30]):
            rows = [row for row in table.rows[k + 1 :] if row.cells != head.cells]
            sheet, twins = _sheet(Sheet(table.separator, head, rows, {}, {}), edition, stated)
            if "name" in sheet.known and "kind" in sheet.known:
                _check(sheet, twins, stated)
                return sheet
            tried.append(sheet)
    likeliest = max(tried, key=lambda sheet: (len(sheet.known), len(sheet.head.cells)))
    raise likeliest.lacking("kind" if "name" in likeliest.known else "name")


def _sheet(
    sheet: Sheet, edition: str, stated: Mapping[str, str | None]
) -> tuple[Sheet, list[tuple[str, str]]]:
    """Fill in the columns. Also gives any two headings that have an equal claim to one meaning."""
    explained = {keyword(heading): meaning for heading, meaning in stated.items()}
    claims = []  # (weakness, heading, meaning, cells)
    for j, heading in enumerate(sheet.head.cells):
        cells = [row.cells[j] if j < len(row.cells) else "" for row in sheet.rows]
        word = keyword(re.sub(UNIT, "", heading.casefold()).replace("#", "no"))
        word = "name" if word in (f"{edition[:2]}name", f"name{edition[:2]}") else word
        if keyword(heading) in explained:
            if meaning := explained[keyword(heading)]:
                claims.append((0, heading, MEANINGS[keyword(meaning)], cells))
        elif word in MEANINGS:
            claims.append((1 if word in HEADINGS else 2, heading, MEANINGS[word], cells))
        elif word in ("square", "space"):  # which mean different things to different people
            claims.append((3, heading, "position" if _are_numbers(cells) else "", cells))
        else:
            sheet.others[heading] = cells
    taken: dict[str, tuple[int, str]] = {}
    twins = []
    for weakness, heading, meaning, cells in sorted(claims, key=lambda claim: claim[0]):
        meaning = meaning or ("kind" if "name" in taken else "name")
        if meaning not in taken:
            taken[meaning] = weakness, heading
            sheet.known[meaning] = cells
        elif taken[meaning][0] == weakness and sheet.known[meaning] != cells:
            twins.append((taken[meaning][1], heading))
    return sheet, twins


def _are_numbers(cells: list[str]) -> bool:
    return sum(bool(re.fullmatch(r"[\d.,]+", cell)) for cell in cells) > len(cells) / 2


def _check(sheet: Sheet, twins: list[tuple[str, str]], stated: Mapping[str, object]) -> None:
    """Other columns are ignored, but not one that has entries under a slip for a known heading."""
    place = f"row {sheet.head.number}"
    for heading in stated:
        if keyword(heading) not in map(keyword, sheet.head.cells):
            raise unknown("columns", heading, sheet.head.cells)
    for first, second in twins:
        raise InputError(
            f"{place}: {first!r} and {second!r} have one meaning; remove one, or leave it out "
            f"with columns={{{second!r}: None}}"
        )
    wanted = [word for word, column in MEANINGS.items() if column not in sheet.known]
    for heading, cells in sheet.others.items():
        word = keyword(re.sub(r"\(.*\)", "", heading))
        alike = [each for each in wanted if each.isalpha() or not word.isalpha()]
        near = [each for each in alike if sorted(each) == sorted(word)]
        near = near or get_close_matches(word, alike, 1, 0.8)
        entries = {cell.casefold() for cell in cells} - NOTHING - {"0"}
        counts_buildings = word in ("houses", "hotels") and entries <= set("12345")
        if near and entries and not counts_buildings:
            raise InputError(
                f"{place}: {heading!r} is not known; did you mean {near[0]!r}? Say so with "
                f"columns={{{heading!r}: {MEANINGS[near[0]]!r}}}, or give None to leave it out"
            )
