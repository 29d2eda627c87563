"""Boards from and to TOML. The editions are such files, kept in the package."""

from collections.abc import Callable
from typing import Any

from ..errors import MAX_SQUARES, InputError, unknown, whole, within
from . import toml
from .board_data import SETTINGS, BoardData, Entry, in_order


def read(text: str, edition: Callable[[Any], BoardData]) -> BoardData:
    """`edition` gives the board that a file names as its base."""
    document = toml.as_table("", toml.parse(text), [*SETTINGS, "squares", "decks", "base"])
    base = edition(document.pop("base")) if "base" in document else None
    squares, first = _squares(toml.as_list("squares", document.pop("squares", [])), base)
    given = document.pop("decks", {})
    decks = {}
    if not isinstance(given, dict):
        raise InputError("decks: needs a [decks] section with a list of cards for each deck")
    used = {str(square.fields.get("deck")).casefold() for square in squares}
    if base:
        document = base.settings | {"name": f"{base.settings['name']}, changed"} | document
        kept = used - {name.casefold() for name in given}
        decks = {name: cards for name, cards in base.decks.items() if name in kept}
    for name, cards in given.items():
        if base and name.casefold() not in {*base.decks, *used}:
            raise unknown("decks (no square draws from it)", name, base.decks)
        decks[name] = []
        for k, card in enumerate(toml.as_list(f"decks.{name}", cards), 1):
            place = f"decks.{name}, card {k}"
            fields = toml.as_table(f"{place}, ", card)
            if first and isinstance(fields.get("to"), int):
                fields["to"] = whole(f"{place}, to", fields["to"], 1, len(squares)) - 1
            decks[name].append(Entry(place, fields))
    return BoardData(document, squares, decks)


def _squares(entries: list[Any], base: BoardData | None) -> tuple[list[Entry], int]:
    """The squares, and the position that the file gives to the first."""
    within("squares", len(entries), MAX_SQUARES)
    inherited = dict(enumerate(base.squares)) if base else {}
    placed = []
    for k, entry in enumerate(entries):
        place = f"squares, entry {k + 1}"
        fields = toml.as_table(f"{place}, ", entry)
        place += f" ({fields['name']!r})" if "name" in fields else ""
        if base and "position" not in fields:
            raise InputError(f"{place}: needs a position, since the file has a base")
        position = whole(f"{place}, position", fields.pop("position", k), 0, MAX_SQUARES)
        if old := inherited.pop(position, None):
            same_kind = str(fields.get("kind", old.fields["kind"])).casefold() == old.fields["kind"]
            fields = (old.fields if same_kind else {"name": old.fields["name"]}) | fields
        placed.append((position, Entry(place, fields)))
    placed += [(i, Entry(f"square {i} of the base", old.fields)) for i, old in inherited.items()]
    return in_order(placed), min((position for position, _ in placed), default=0)


def write(board: BoardData, labels: tuple[str, ...]) -> str:
    """The board as TOML, with one line for each square and card. Cards name squares by `labels`."""
    lines = [f"{key} = {toml.inline(value)}" for key, value in board.settings.items()]
    lines += ["", "squares = ["]
    lines += [f"  {toml.inline(square.fields)},  # {i}" for i, square in enumerate(board.squares)]
    lines += ["]", "", "[decks]"]
    for name, cards in board.decks.items():
        lines.append(f"{toml.key(name)} = [")
        for _, card in cards:
            lines.append(
                f"  {toml.inline(card | ({'to': labels[card['to']]} if 'to' in card else {}))},"
            )
        lines.append("]")
    return "\n".join(lines) + "\n"
