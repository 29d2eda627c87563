"""Boards from a table of squares with a header row. The decks and the money are an edition's."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..._support.text import keyword, parse_number, words
from ...errors import InputError, unknown, whole, within
from ...io.files import naming
from ...limits import MAX_SQUARES
from .. import names
from ..parts import Parts, Placed, in_order
from ..pieces import FIELDS_OF_KIND, KINDS, SPELLINGS, Card, Square
from .columns import HEADINGS, NOTHING, Sheet

DECKS = {"chance": "chance", "chest": "chest", "communitychest": "chest", "community": "chest"}
KIND_WORDS = SPELLINGS | DECKS
RENTS = [column for column in HEADINGS if column.startswith("rent")]


def read(sheet: Sheet, edition: Parts, kinds: Mapping[str, str]) -> Parts:
    """The table's squares, with the edition's money and no decks. `kinds` explains its words."""
    within("squares", len(sheet.rows), MAX_SQUARES)
    explained = {keyword(word): str(kind) for word, kind in kinds.items()}
    found = [_kind(explained.get(keyword(cell), cell)) for cell in sheet.known["kind"]]
    while len(found) > 1 and not found[-1] and _is_note(sheet, len(found) - 1):
        found.pop()
    _refuse_doubts(sheet, found)
    placed = []
    for k, (row, kind) in enumerate(zip(sheet.rows, found, strict=False)):
        cells = {meaning: column[k] for meaning, column in sheet.known.items()}
        with naming(f"row {row.number}"):
            square = _square(cells, kind, sheet, edition)
            position = _position(cells["position"]) if "position" in cells else k
        placed.append(Placed(position, f"row {row.number} ({square.name!r})", square))
    _compare_names(placed)
    signs = set(re.findall("[$£€¥₹]", " ".join([*sheet.head.cells, *sheet.known.get("price", [])])))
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


def _kind(cell: str) -> str:
    """The one kind, or deck, that the longest known phrase in a cell names; or else nothing."""
    parts = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))
    for length in range(min(len(parts), 6), 0, -1):
        phrases = ["".join(parts[k : k + length]) for k in range(len(parts) - length + 1)]
        kinds = {KIND_WORDS[phrase] for phrase in phrases if phrase in KIND_WORDS}
        if kinds := kinds - {"card"} or kinds:
            return kinds.pop() if len(kinds) == 1 else ""
    return ""


def _is_note(sheet: Sheet, k: int) -> bool:
    """Whether a last row that names no kind is a total or a remark, and no faulty square."""
    first, *others = filter(None, sheet.rows[k].cells)
    stands_apart = sheet.rows[k].number > sheet.rows[k - 1].number + 1
    is_remark = stands_apart or ":" in first or len(first.split()) > 3
    return keyword(first) in ("total", "sum") or (is_remark and len(others) < 2)


def _refuse_doubts(sheet: Sheet, kinds: list[str]) -> None:
    """Words that are no kind; and an unknown column that may hold the positions or the groups."""
    strange = [k for k, kind in enumerate(kinds) if not kind]
    if strange:
        every = list(dict.fromkeys(sheet.known["kind"][k] for k in strange))
        error = unknown(
            f"row {sheet.rows[strange[0]].number}, kind", every[0], [*KINDS, *DECKS][:11]
        )
        raise InputError(f"{error} Say what {every!r:.300} mean, as in kinds={{word: 'street'}}")
    for cells in sheet.others.values():
        numbers = [parse_number(cell) or 0 for cell in cells[: len(kinds)]]
        counting = [k + min(numbers, default=0) for k in range(len(kinds))]
        reorders = min(counting, default=2) < 2 and sorted(numbers) == counting != numbers
        if reorders and "position" not in sheet.known:
            raise sheet.lacking("position")
    can_build = "house" in sheet.known and kinds.count("street") > 1
    if can_build and sheet.others and "group" not in sheet.known:
        raise sheet.lacking("group")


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
        raise InputError(f"{place}: {cell!r} is not an amount of money, zero or more")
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
        column = RENTS[rent.index(None)]
        if column not in cells:
            raise sheet.lacking(column)
        raise InputError(f"{column}: is blank, but a later rent is not")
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
