"""Boards from a table of squares with a header row. The decks come from an edition."""

import re
import warnings
from collections.abc import Mapping
from typing import Any

from ..errors import MAX_SQUARES, InputError, unknown, within
from . import board_columns
from .board_columns import DECKS, HEADINGS, NOTHING
from .board_data import FIELDS_OF_KIND, KINDS, SPELLINGS, BoardData, Entry, in_order, squash
from .files import warn_of_guess
from .tables import Table, parse_number

KIND_WORDS = SPELLINGS | DECKS


def read(
    tables: list[Table],
    name: str,
    edition: BoardData,
    columns: Mapping[str, str | None],
    kinds: Mapping[str, str],
) -> BoardData:
    """The board in the first table that has a header, with the decks of the edition `name`."""
    sheet = board_columns.find(tables, name, columns)
    within("squares", len(sheet.rows), MAX_SQUARES)
    found = _kinds(sheet, {squash(str(word)): str(kind) for word, kind in kinds.items()})
    board_columns.adopt(sheet, found)
    placed: list[tuple[int, Entry]] = []
    for k, row in enumerate(sheet.rows):
        cells = {key: column[k] for key, column in sheet.known.items()} | {"kind": found[k]}
        try:
            square = _square(cells, edition, sheet.table.separator in (";", "\t"))
            position = _position(cells["position"]) if "position" in cells else k
        except InputError as error:
            raise InputError(f"row {row.number}, {error}") from None
        for other, first in placed if found[k] in ("jail", "go") else []:
            if first.fields["kind"] == found[k] and other != position:
                raise InputError(f"{first.place} and row {row.number} are both marked {found[k]}")
        placed.append((position, Entry(f"row {row.number} ({square['name']!r})", square)))
    entries = in_order(placed)
    squares = [entry.fields for entry in entries]
    _compare_names(entries)
    warn_of_guess(sheet.table.guessed, [s.get(key) for s in squares for key in ("name", "group")])
    decks = {
        deck: [Entry(place, _aim(card, squares, edition, name)) for place, card in cards]
        for deck, cards in edition.decks.items()
        if any(square.get("deck") == deck for square in squares)
    }
    return BoardData(edition.settings | {"name": f"Custom board ({name} decks)"}, entries, decks)


def _kinds(sheet: board_columns.Sheet, stated: dict[str, str]) -> list[str]:
    """Each row's kind, or its deck. One error names all that are not known."""
    cells = sheet.known["kind"]
    found = {cell: _kind(stated.get(squash(cell), cell)) for cell in dict.fromkeys(cells)}
    if strange := [cell for cell, kind in found.items() if not kind]:
        rows = [sheet.rows[cells.index(cell)].number for cell in strange]
        first = unknown(f"row {rows[0]}, kind", strange[0], [*KINDS, "chance", "chest"])
        more = ", ".join(
            f"{cell!r} in row {row}" for cell, row in zip(strange[1:30], rows[1:], strict=False)
        )
        raise InputError(
            f"{first}{f' Nor is {more}.' if more else ''} To say what a word means, pass "
            f"kinds={{{strange[0]!r}: 'street'}}, for example."
        )
    return [found[cell] for cell in cells]


def _kind(cell: str) -> str:
    """The one kind that the cell names, in all its words or else in its longest known phrase."""
    words = [squash(word) for word in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", cell)]
    for length in range(min(len(words), 6), 0, -1):
        phrases = [
            squash(cell),
            *("".join(words[k : k + length]) for k in range(len(words) - length + 1)),
        ]
        kinds = {KIND_WORDS[phrase] for phrase in phrases if phrase in KIND_WORDS}
        if kinds := kinds - {"card"} or kinds:
            return kinds.pop() if len(kinds) == 1 else ""
    return ""


def _compare_names(squares: list[Entry]) -> None:
    """Warn of a square called Go, Jail or Go To Jail that is something else."""
    meant = [SPELLINGS.get(squash(square.fields["name"])) for square in squares]
    right = {kind for kind, s in zip(meant, squares, strict=True) if kind == s.fields["kind"]}
    wrong = [
        f"{square.place} is of kind {square.fields['kind']}"
        for kind, square in zip(meant, squares, strict=True)
        if kind in {"go", "jail", "go_to_jail"} - right
    ]
    if wrong:
        message = f"the names contradict the kinds, and the kinds count: {'; '.join(wrong[:5])}"
        warnings.warn(message, stacklevel=2)


def _position(cell: str) -> int:
    number = parse_number(cell)
    if number is None or number < 0 or number.denominator > 1:
        raise InputError(f"position: {cell!r} is not a whole number from 0")
    return int(number)


def _money(place: str, cell: str, continental: bool) -> float | None:
    """An amount with any currency sign. Only where `continental` can 1.400 be in thousands."""
    if cell.casefold().strip("$£€ ") in NOTHING:
        return None
    if re.fullmatch(r"\d[\d.,]*[eE][+-]?\d\d?", cell) and (value := parse_number(cell)) is not None:
        return float(value)
    sign = r"(?:[A-Z]{0,3}[^\w\s.,()%+−-]|[A-Z]{3}|^M|kr\.?|Rs\.?|zł)?"
    marks = ", '’" + "." * (continental or "€" in cell)
    number = rf"([1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+|\d+)(?:[.,](\d+))?"
    found = re.fullmatch(f"{sign} ?{number} ?{sign}", cell)
    if not found:
        raise InputError(f"{place}: {cell!r} is not an amount of money, zero or more")
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0"))


def _square(cells: dict[str, str], edition: BoardData, continental: bool) -> dict[str, Any]:
    word = cells["kind"]
    kind = "card" if word in DECKS else word
    values: dict[str, Any] = {
        key: _money(key, cells.get(key, ""), continental) or None
        for key in ("price", "house", "amount")
    }
    rent = [
        _money(key, cells.get(key, ""), continental) for key in HEADINGS if key.startswith("rent")
    ]
    while rent and not rent[-1]:
        rent.pop()
    if None in rent:
        raise InputError(f"rent: amount {rent.index(None) + 1} is blank, but a later one is not")
    values["amount"] = values["amount"] or next(iter(rent), None) or values["price"]
    usual = [s.get("rent", ()) for _, s in edition.squares if s["kind"] == kind != "street"]
    values["rent"] = usual[0] if usual and rent and tuple(rent) == usual[0][:1] else rent
    if cells.get("group", "").casefold() not in NOTHING:
        values["group"] = cells["group"]
    if kind == "card":
        deck = word if word in DECKS else cells.get("deck") or cells["name"]
        if squash(deck) not in DECKS:
            raise unknown("deck is missing from the edition", deck, edition.decks)
        values["deck"] = DECKS[squash(deck)]
    kept = {key: value for key, value in values.items() if key in FIELDS_OF_KIND.get(kind, ())}
    return {"name": cells["name"], "kind": kind} | kept


def _aim(
    card: dict[str, Any], squares: list[dict[str, Any]], edition: BoardData, name: str
) -> dict[str, Any]:
    """Point an edition's card at this board: by name, or by position if the size is the same."""
    if "to" not in card:
        return card
    target = edition.squares[card["to"]].fields
    wanted = squash(target["name"])
    names = [squash(square["name"]) for square in squares]
    found = [i for i, each in enumerate(names) if each == wanted]
    found = found or [
        i for i, each in enumerate(names) if len(each) > 5 and wanted.startswith(each)
    ]
    go = [i for i, square in enumerate(squares) if square["kind"] == "go"]
    if len(found) == 1 or (target["kind"] == "go" and go):
        return card | {"to": go[0] if target["kind"] == "go" and go else found[0]}
    if len(squares) == len(edition.squares):
        return card | {"to": (card["to"] + sum(go)) % len(squares)}
    raise InputError(
        f"the {name} decks have a card to {target['name']!r}, which is not among these "
        f"{len(squares)} squares; a board in TOML can have decks of its own"
    )
