"""Finding the header of a table of squares, and what each of its columns means."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

from ..errors import InputError, unknown
from .board_data import SPELLINGS, squash
from .tables import Row, Table, parse_number

HEADINGS = {  # each column, and what people call it, without case or punctuation
    "position": ["pos", "index", "no", "id", "order", "squarenumber", "spacenumber"],
    "name": ["title", "property", "propertyname", "squarename", "spacename", "label"],
    "kind": ["type", "category", "class", "spacetype", "squaretype"],
    "group": ["color", "colour", "set", "colorgroup", "colourgroup"],
    "deck": [],
    "price": ["cost", "purchaseprice"],
    "house": ["pricebuild", "housecost", "houseprice", "buildcost", "costperhouse"],
    "amount": ["tax"],
    "rent": ["rent0", "baserent", "siterent"],
    **{
        f"rent{k}": [f"rentbuild{k}", f"house{k}", f"{k}house", f"{k}houses"]
        + [f"rent{k}house", f"rent{k}houses"]
        for k in range(1, 5)
    },
    "rent5": ["rentbuild5", "renthotel", "hotel", "hotelrent"],
}
COLUMNS = {word: column for column, words in HEADINGS.items() for word in [column, *words]}
DECKS = {"chance": "chance", "chest": "chest", "communitychest": "chest", "community": "chest"}
NOTHING = {"", "none", "null", "nan", "na", "n/a", "#n/a", "-", "–", "—"}


class Sheet(NamedTuple):
    """The rows of squares; the columns that are known, by meaning; and the others, by heading."""

    table: Table
    rows: list[Row]
    known: dict[str, list[str]]
    others: dict[str, list[str]]


def find(tables: list[Table], edition: str, stated: Mapping[str, str | None]) -> Sheet:
    """The first table that has a header. `stated` gives the meaning of any heading."""
    for heading, meaning in stated.items():
        if meaning is not None and squash(str(meaning)) not in COLUMNS:
            raise unknown(f"columns: the meaning of {heading!r}", meaning, HEADINGS)
    meanings = {
        squash(str(heading)): meaning and squash(meaning) for heading, meaning in stated.items()
    }
    tried = []
    for table in tables:
        rows = table.filled
        for k, head in enumerate(rows[:30]):
            columns = _columns(head, rows[k + 1 :], edition, meanings)
            tried.append((len(columns), len(head.cells), head, columns))
            if "name" in columns and "kind" in columns:
                for heading in (h for h in stated if squash(str(h)) not in map(squash, head.cells)):
                    raise unknown("columns", heading, head.cells)
                return _sheet(table, head, rows[k + 1 :], columns, meanings)
    _, _, head, columns = max(tried, key=lambda attempt: attempt[:2])
    first = next(row for _, width, row, _ in tried if width == max(t[1] for t in tried))
    if any(squash(cell) in SPELLINGS and squash(cell) not in COLUMNS for cell in first.cells):
        raise InputError(
            f"row {first.number} is a square, and no header stands above it; add a first row that "
            "names the columns, such as: position, name, kind"
        )
    missing = "kind" if "name" in columns else "name"
    spare = [cell for j, cell in enumerate(head.cells) if j not in columns.values()] or ["heading"]
    guess = get_close_matches(missing, spare, 1, 0)[0]
    raise InputError(
        f"row {head.number}: the header has no {missing!r} column. Rename one, or say which it "
        f"is, as in Board.read(path, columns={{{guess!r}: {missing!r}}})"
    )


def _sheet(
    table: Table,
    head: Row,
    rows: list[Row],
    columns: dict[str, int],
    meanings: Mapping[str, object],
) -> Sheet:
    body = [row for row in rows if row.cells != head.cells]
    while len(body) > 1 and _is_note(body[-1], body[-2]):
        body.pop()
    if not body:
        raise InputError(f"row {head.number} is a header with no squares beneath")
    cells = [[(row.cells[j:] or [""])[0] for row in body] for j in range(len(head.cells))]
    others = {}
    for j, heading in enumerate(head.cells):
        if j not in columns.values() and squash(heading) not in meanings:
            _check_heading(head, j, columns, cells[j])
            others[heading] = cells[j]
    return Sheet(table, body, {key: cells[j] for key, j in columns.items()}, others)


def _is_note(row: Row, above: Row) -> bool:
    """Whether a last row is a total or a remark. One that names a kind or a deck is a square."""
    filled = [cell for cell in row.cells if cell]
    if any(squash(cell) in SPELLINGS or squash(cell) in DECKS for cell in filled):
        return False
    apart = row.number > above.number + 1 or ":" in filled[0] or len(filled[0].split()) > 3
    return squash(filled[0]) in ("total", "sum") or (
        apart and not filled[0].isdigit() and len(filled) < 3
    )


def _columns(
    head: Row, rows: list[Row], edition: str, meanings: Mapping[str, str | None]
) -> dict[str, int]:
    words = ["no" if cell == "#" else squash(re.sub(r"\(.*\)", "", cell)) for cell in head.cells]
    words = ["name" if word == edition[:2] + "name" else word for word in words]
    stated = {j: meanings[squash(c)] for j, c in enumerate(head.cells) if squash(c) in meanings}
    words = ["" if j in stated else word for j, word in enumerate(words)]
    columns = {word: j for word in COLUMNS for j, w in enumerate(words) if w == word}
    columns = {COLUMNS[word]: j for word, j in reversed(columns.items())}  # plainest name wins
    columns |= {COLUMNS[meaning]: j for j, meaning in stated.items() if meaning}
    for j, word in enumerate(words):  # these headings mean different things to different people
        if word in ("square", "space", "number"):
            cells = [row.cells[j] for row in rows if j < len(row.cells)]
            if sum(bool(re.fullmatch(r"[\d.,]+", cell)) for cell in cells) > len(cells) / 2:
                if word != "number" or len(set(cells)) > len(cells) / 2:
                    columns.setdefault("position", j)
            elif word != "number":
                columns.setdefault("kind" if "name" in columns else "name", j)
    return columns


def _check_heading(head: Row, j: int, columns: dict[str, int], cells: list[str]) -> None:
    """Other columns are ignored, but not one that has entries under a slip for a known name."""
    heading = head.cells[j]
    word = squash(head.cells[j])
    place = f"row {head.number}, column {j + 1}"
    if word in COLUMNS and word == squash(head.cells[columns[COLUMNS[word]]]):
        raise InputError(f"{place}: the heading {heading!r} stands twice")
    wanted = [known for known, column in COLUMNS.items() if column not in columns]
    wanted = [known for known in wanted if known.isalpha() or not word.isalpha()]
    near = [w for w in wanted if sorted(w) == sorted(word)] or get_close_matches(
        word, wanted, 1, 0.8
    )
    said = {cell.casefold() for cell in cells} - NOTHING - {"0"}
    buildings = word in ("houses", "hotels") and said <= set("12345")
    if near and said and not buildings:
        raise InputError(
            f"{place}: {heading!r} is not known; did you mean {near[0]!r}? Say so with "
            f"columns={{{heading!r}: {COLUMNS[near[0]]!r}}}, or give None to leave it out"
        )


def adopt(sheet: Sheet, kinds: list[str]) -> None:
    """Look under the unknown headings for positions or groups, which must not be ignored."""
    streets = [k for k, kind in enumerate(kinds) if kind == "street"]
    for heading, cells in sheet.others.items():
        numbers: list[object] = [parse_number(cell) for cell in cells]
        low = int(0 not in numbers)
        counting = list(range(low, low + len(cells)))
        if "position" not in sheet.known and set(numbers) == set(counting) and numbers != counting:
            from_go = kinds[numbers.index(low)] == "go"
            _tell(sheet, heading, "position", from_go, "numbers the rows in another order")
        names = [cells[k].casefold() for k in streets]
        elsewhere = {
            c.casefold()
            for c, kind in zip(cells, kinds, strict=True)
            if kind in ("go", "jail", "plain", "tax")
        }
        sizes = Counter(names)
        grouped = len(list(groupby(names))) == len(sizes) and min(sizes.values(), default=0) > 1
        worded = not NOTHING & set(names) and all(numbers[k] is None for k in streets)
        if "group" not in sheet.known and grouped and worded and elsewhere <= NOTHING:
            _tell(sheet, heading, "group", True, "puts neighbouring streets together")
    if "group" not in sheet.known and "house" in sheet.known and len(streets) > 1:
        warnings.warn(
            "streets have a price for houses, but no column gives their groups; if one does, pass "
            "columns={its heading: 'group'}",
            stacklevel=2,
        )


def _tell(sheet: Sheet, heading: str, meaning: str, taken: bool, sign: str) -> None:
    if taken:
        sheet.known[meaning] = sheet.others[heading]
    warnings.warn(
        f"the column {heading!r} {sign}, and is {'' if taken else 'not '}taken for the {meaning}. "
        f"To settle that, pass columns={{{heading!r}: {meaning!r}}}, or None to leave it out",
        stacklevel=2,
    )
