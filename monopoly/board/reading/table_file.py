"""Boards from a table of squares with a header row. The decks and the money are an edition's."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..._support.text import PathLike, keyword, parse_number
from ...errors import InputError, whole, within
from ...io.files import naming
from ...io.tables import read_tables
from ...limits import MAX_SQUARES
from .. import names
from ..parts import Parts, Placed, in_order
from ..pieces import FIELDS_OF_KIND, SPELLINGS, Card, Square
from . import columns, doubts, kinds
from .columns import NOTHING, Sheet
from .doubts import Explained
from .headings import RENTS
from .kinds import DECKS


def read(
    path: PathLike, encoding: str | None, explained: Explained, edition_name: str, edition: Parts
) -> Parts:
    """The table's squares, with the edition's money and no decks."""
    tables = read_tables(path, encoding, columns.sample)
    sheet = columns.find(tables, edition_name, explained.columns)
    within("squares", len(sheet.rows), MAX_SQUARES)
    found = []
    if "name" in sheet.known and "kind" in sheet.known:
        found = kinds.find(sheet, explained.kinds)
        while len(found) > 1 and not found[-1] and _is_note(sheet, len(found) - 1):
            found.pop()
        sheet = sheet.first_rows(len(found))
    doubts.refuse(sheet, found, explained)
    placed = []
    for k, (row, kind) in enumerate(zip(sheet.rows, found, strict=True)):
        cells = {meaning: column.cells[k] for meaning, column in sheet.known.items()}
        with naming(f"row {row.number}"):
            square = _square(cells, kind, sheet, edition)
            position = _position(cells["position"]) if "position" in cells else k
        placed.append(Placed(position, f"row {row.number} ({square.name!r})", square))
    _compare_names(placed)
    signs = set(re.findall("[$£€¥₹]", " ".join([*sheet.head.cells, *sheet.cells("price")])))
    currency = signs.pop() if len(signs) == 1 else edition.currency
    return edition._replace(squares=in_order(placed), decks={}, currency=currency)


def with_decks(board: Parts, edition: Parts) -> Parts:
    """The board, with the edition's cards in each deck that it draws from and lacks."""
    needed = {square.deck for square in board.squares} - {name.casefold() for name in board.decks}
    decks = {
        name: [_aimed(card, board.squares, edition) for card in cards]
        for name, cards in edition.decks.items()
        if name in needed
    }
    return board._replace(decks=decks | dict(board.decks))


def _is_note(sheet: Sheet, k: int) -> bool:
    """Whether a last row that names no kind is a total or a remark, and no faulty square."""
    first, *others = filter(None, sheet.rows[k].cells)
    if keyword(first) in ("total", "sum"):
        return True
    if sheet.separator == " " and len(sheet.rows[k].cells) != len(sheet.head.cells):
        first, others = " ".join(sheet.rows[k].cells), []  # each word of a note is a cell
    numbers = [cell for cell in [first, *others] if parse_number(cell) is not None]
    if len(numbers) > 1 or first in numbers:
        return False
    if sheet.cells("kind")[k] in filter(None, sheet.cells("kind")[:k]):
        return False
    gaps = [below.number - above.number for above, below in pairwise(sheet.rows[: k + 1])]
    stands_apart = max(gaps[-2:]) > min(gaps[:-1], default=1)
    return ":" in first or (len(others) < 2 and (stands_apart or len(first.split()) > 3))


def _compare_names(placed: list[Placed]) -> None:
    """Warn of a square that is called Go, Jail or Go To Jail, and is something else."""
    meant = [(SPELLINGS.get(keyword(each.square.name)), each) for each in placed]
    right = {kind for kind, each in meant if kind == each.square.kind}
    for kind, (_, place, square) in meant:
        if kind in {"go", "jail", "go_to_jail"} - right:
            warnings.warn(f"{place} is of kind {square.kind}, despite its name", stacklevel=4)


def _position(cell: str) -> int:
    number = parse_number(cell)
    if number is None or number.denominator > 1:
        raise InputError(f"position: {cell!r} is not a whole number")
    return whole("position", int(number), 0, MAX_SQUARES)


def _money(place: str, cell: str, separator: str | None) -> float | None:
    """An amount with any currency sign. Beside a euro sign, semicolons or tabs, 1.400 is 1400."""
    if cell.casefold().strip("$£€ ") in NOTHING:
        return None
    if re.fullmatch(r"\d[\d.,]*[eE][+-]?\d\d?", cell) and (value := parse_number(cell)) is not None:
        return float(value)
    sign = r"(?:[A-Z]{0,3}[^\w\s.,()%+−-]|[A-Z]{3}|^M|kr\.?|Rs\.?|zł)?"
    marks = ", '’." if separator in (";", "\t") or "€" in cell else ", '’"
    number = rf"([1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+|\d+)(?:[.,](\d+))?"
    found = re.fullmatch(f"{sign} ?{number} ?{sign}", cell)
    if not found:
        raise InputError(
            f"{place}: {cell!r} is not an amount of money, zero or more; write it in figures, in "
            "full, and a utility's rent as the multiple of the dice, such as 4"
        )
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0"))


def _square(cells: dict[str, str], word: str, sheet: Sheet, edition: Parts) -> Square:
    """`word` is its kind, or the deck that it draws from."""
    kind = "card" if word in DECKS else word
    price, house, amount, *rent = (
        _money(column, cells.get(column, ""), sheet.separator)
        for column in ("price", "house", "amount", *RENTS)
    )
    while rent and not rent[-1]:
        rent.pop()
    if None in rent:
        raise InputError(f"{RENTS[rent.index(None)]}: is blank, but a later rent is not")
    usual = next((square.rent for square in edition.squares if square.kind == kind), ())
    deck = word if word in DECKS else cells.get("deck") or cells["name"]
    values: dict[str, Any] = {
        "group": None if cells.get("group", "").casefold() in NOTHING else cells["group"],
        "deck": DECKS.get(keyword(deck), deck),
        "price": price or None,
        "house": house or None,
        "rent": usual if kind != "street" and tuple(rent) == usual[:1] else rent,
        "amount": amount or next(iter(rent), None) or price or None,
    }
    return Square(cells["name"], kind, **{key: values[key] for key in FIELDS_OF_KIND.get(kind, ())})


def _aimed(card: Card, squares: Sequence[Square], edition: Parts) -> Card:
    """An edition's card, pointed at this board: by name, or by position if the size is the same."""
    if card.to is None:
        return card
    target = edition.squares[int(card.to)]
    go = [i for i, square in enumerate(squares) if square.kind == "go"]
    found = [i for i, square in enumerate(squares) if names.is_called(square.name, target.name)]
    found = found or [
        i
        for i, square in enumerate(squares)
        if len(keyword(square.name)) > 5 and keyword(target.name).startswith(keyword(square.name))
    ]
    if target.kind == "go" and go:
        found = go
    if len(found) == 1:
        return replace(card, to=found[0])
    if len(squares) == len(edition.squares):
        return replace(card, to=(int(card.to) + sum(go)) % len(squares))
    raise InputError(
        f"the {edition.name} decks have a card to {target.name!r}, which is not among these "
        f"{len(squares)} squares. Write the decks in a TOML file whose `base` is this table, "
        "as docs/boards.md shows"
    )
