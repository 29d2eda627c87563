"""A whole board: its squares in order, its decks, and the checks that span them."""

import warnings
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from immutabledict import immutabledict

from .._support.frozen import settle
from .._support.text import PathLike, keyword
from ..errors import InputError, choice, expect, money, text, unknown, whole, within
from ..limits import MAX_CARDS, MAX_SQUARES
from . import names
from .names import IN_JAIL, VISITING
from .parts import Parts
from .pieces import GROUP_OF_KIND, KINDS, SPELLINGS, Card, Square, group_name

EDITIONS = ("us", "us-classic", "uk", "uk-classic")
ANY_PROPERTY = "property"  # as a rule's `nearest`; on a card in a deck, that word means a street


@dataclass(frozen=True, repr=False)
class Board:
    """A ring of squares and the decks that they draw from.

    A card may name its destination; the board stores the position.

    Examples
    --------
    >>> squares = [mp.Square("Go", "go"), mp.Square("Luck", "card", deck="luck"), mp.Square("Inn")]
    >>> mp.Board("Tiny", squares, {"luck": [mp.Card(to="Go"), mp.Card(copies=3)]})
    <Board 'Tiny': 3 squares>
    """

    name: str = "Custom board"
    squares: Sequence[Square] = ()
    decks: Mapping[str, Sequence[Card]] = field(default_factory=dict)
    currency: str = "$"
    salary: float = 200
    fine: float = 50

    def __post_init__(self) -> None:
        settle(
            self,
            name=text("name", self.name),
            squares=_all_of(Square, "squares", self.squares),
            currency=self.currency if self.currency == "" else text("currency", self.currency),
            salary=money("salary", self.salary),
            fine=money("fine", self.fine),
        )
        within("squares", len(self.squares), MAX_SQUARES)
        for kind in ("jail", "go"):
            if len(found := self.find(kind)) > 1:
                first, second = (self._place(i) for i in found[:2])
                raise InputError(f"{first} and {second} are both marked {kind}; keep one")
        if not isinstance(self.decks, Mapping):
            raise InputError("decks: needs a name and a list of cards for each deck")
        decks = {
            text("decks", name).casefold(): self._deck(name, cards)
            for name, cards in self.decks.items()
        }
        if len(decks) < len(self.decks):
            raise InputError(f"decks: two of {list(self.decks)} differ only in letter case")
        settle(self, decks=immutabledict(decks))
        for position in range(len(self.squares)):
            self._check_square(position)
        self._refuse_circles()

    def __repr__(self) -> str:
        return f"<Board {self.name!r}: {len(self.squares)} squares>"

    @classmethod
    def read(
        cls,
        path: PathLike,
        decks: str | None = None,
        *,
        columns: Mapping[str, str | None] | None = None,
        kinds: Mapping[str, str] | None = None,
        encoding: str | None = None,
        salary: float | None = None,
        fine: float | None = None,
        currency: str | None = None,
    ) -> "Board":
        """Read an edition by name, a TOML file, or a CSV or xlsx table of squares.

        A table takes its cards and its money from the edition named by `decks`, "us" by default.
        `columns` and `kinds` say what its own words mean, as in columns={"nom": "name"}.

        >>> mp.Board.read("uk").squares[39].name
        'Mayfair'
        """
        from ..io.files import decode, naming, read_bytes

        is_edition = isinstance(path, str) and not Path(path).suffix and not Path(path).is_file()
        is_table = not is_edition and not str(path).lower().endswith(".toml")
        if not is_table and (decks, columns, kinds) != (None, None, None):
            raise InputError(f"decks, columns and kinds are for tables, and {path} is not one")
        given: Any = {"salary": salary, "fine": fine, "currency": currency}
        changes = {key: value for key, value in given.items() if value is not None}
        if is_edition:
            board = _edition("board (an edition, or a file)", path)
            return replace(board, **changes) if changes else board
        with naming(path):
            if is_table:
                edition = choice("decks", decks or "us", EDITIONS)
                parts = _with_decks(_read_table(path, edition, columns, kinds, encoding), edition)
            else:
                parts = _read_toml(decode(read_bytes(path), encoding), Path(path).parent)
            board = cls(*parts._replace(**changes))
        cheapest = min(filter(None, (square.price for square in board.squares)), default=0)
        if is_table and salary is None and cheapest > 4 * board.salary:
            message = (
                f"{path}: no property costs under {cheapest:,}, but the salary is the edition's"
            )
            warnings.warn(f"{message} {board.salary}; pass salary= and fine=", stacklevel=2)
        return board

    @classmethod
    def from_toml(cls, text: str) -> "Board":
        """The board that the text of a TOML file describes.

        >>> mp.Board.from_toml('base = "uk"\\nsalary = 400').salary
        400
        """
        expect("text", text, str)
        return cls(*_read_toml(text, Path()))

    def to_toml(self) -> str:
        """The text that `write` saves."""
        from . import toml_file

        return toml_file.write(_parts(self), self.labels)

    def write(self, path: PathLike, overwrite: bool = False) -> Path:
        """Save the board as TOML, to edit and read back.

        >>> board = mp.Board.read("us")
        >>> mp.Board.read(board.write("mine.toml")) == board
        True
        """
        from ..io import toml

        return toml.write(path, self.to_toml(), overwrite)

    def with_deck(self, name: str, cards: Iterable[Card] | Mapping[Card, int]) -> "Board":
        """A copy of the board, with other cards in one of its decks: a list, or {card: count}.

        >>> us = mp.Board.read("us")
        >>> mp.Model(us.with_deck("chance", [*us.decks["chance"], mp.Card()])).settling_time(3)
        1219
        """
        name = choice("deck", name, self.decks)
        expect("cards", cards, Iterable)
        if isinstance(cards, Mapping):
            cards = _counted(cards)
        return replace(self, decks={**self.decks, name: list(cards)})

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The squares' names, with the position added to any that would be ambiguous.

        >>> mp.Board.read("us").labels[6:8]
        ('Oriental Avenue', 'Chance (7)')
        """
        labels = [square.name for square in self.squares]
        while True:
            uses = Counter(label.casefold() for label in labels)
            if self.jail is not None:
                uses[IN_JAIL.casefold()] += 1
                uses[VISITING.casefold()] += labels[self.jail].casefold() != VISITING.casefold()
            if all(uses[label.casefold()] == 1 for label in labels):
                return tuple(labels)
            labels = [f"{s} ({i})" if uses[s.casefold()] > 1 else s for i, s in enumerate(labels)]

    @cached_property
    def groups(self) -> Mapping[str, tuple[int, ...]]:
        """The positions in each colour group, then those of the railroads and the utilities.

        >>> mp.Board.read("us").groups["orange"]
        (16, 18, 19)
        """
        groups: dict[str, tuple[int, ...]] = {}
        for kind in ("street", *GROUP_OF_KIND):
            for i in self.find(kind):
                if group := self.squares[i].group or GROUP_OF_KIND.get(kind):
                    groups[group] = (*groups.get(group, ()), i)
        return groups

    @cached_property
    def properties(self) -> tuple[int, ...]:
        """The positions of the squares that can be bought.

        >>> len(mp.Board.read("us").properties)
        28
        """
        return self.find("street", *GROUP_OF_KIND)

    @cached_property
    def jail(self) -> int | None:
        """The position of the jail, if there is one.

        >>> mp.Board.read("us").jail
        10
        """
        return next(iter(self.find("jail")), None)

    @cached_property
    def go(self) -> int:
        """Where play starts: on Go, or on square 0 if there is no Go.

        >>> mp.Board.read("us").go
        0
        """
        return next(iter(self.find("go")), 0)

    def find(self, *kinds: str) -> tuple[int, ...]:
        """The positions of the squares of these kinds.

        >>> mp.Board.read("us").find("utility")
        (12, 28)
        """
        return tuple(sorted(i for kind in kinds for i in self._by_kind.get(kind, ())))

    def position(self, square: object, place: str = "square", among: Sequence[int] = ()) -> int:
        """The position of a square given by name or position. `place` is for the error.

        A name may be cut short, as long as it fits only one square; or only one of those `among`.

        >>> [mp.Board.read("us").position(name) for name in ("illinois ave", "B&O", "Chest (33)")]
        [24, 25, 33]
        """
        if isinstance(square, str):
            name = " ".join(square.split()).casefold()
            if name in self._by_label:
                return self._by_label[name]
            if not name.isdecimal():
                return self._only_meaning(square, place, among)
            square = int(name[:99])
        return whole(f"{place}, a square's position", square, 0, len(self.squares) - 1)

    def positions(
        self, name: object, place: str = "square", among: Sequence[int] = ()
    ) -> tuple[int, ...]:
        """The positions of a group, or of one square.

        >>> mp.Board.read("us").positions("utility"), mp.Board.read("us").positions("dark blues")
        ((12, 28), (37, 39))
        """
        word = group_name(name) if isinstance(name, str) else ""
        if word and word not in self._by_label and word not in self.groups:
            kind = SPELLINGS.get(keyword(word)) or SPELLINGS.get(
                keyword(word.removesuffix("s")), ""
            )
            word = GROUP_OF_KIND.get(kind) or names.group_meant(word, self.groups) or word
        return self.groups.get(word) or (self.position(name, place, among),)

    def distance(self, position: int, card: Card) -> int:
        """How far a card with `to`, `by` or `nearest` moves a piece; negative is backward.

        >>> mp.Board.read("us").distance(36, mp.Card(nearest="railroad"))
        9
        """
        if card.by is not None:
            return card.by
        size = len(self.squares)
        targets = self._named(card.nearest) if card.nearest else (self.position(card.to),)
        if card.backward:
            return -((position - targets[bisect_left(targets, position) - 1]) % size or size)
        return (targets[bisect_right(targets, position) % len(targets)] - position) % size or size

    def checked(self, card: Card, place: str = "card") -> Card:
        """The card with its destination as a position, if this board has what it names.

        >>> mp.Board.read("us").checked(mp.Card(to="Boardwalk")).to
        39
        """
        if card.nearest and not self._named(card.nearest):
            raise unknown(f"{place}, nearest", card.nearest, [*self._by_kind, *self.groups])
        if card.jail and self.jail is None:
            raise InputError(f"{place}: sends you to jail, but no square is marked jail")
        return card if card.to is None else replace(card, to=self.position(card.to, f"{place}, to"))

    def describe(self, card: Card) -> str:
        """A card's text, or else what it does.

        >>> mp.Board.read("us").describe(mp.Card(to=24))
        'Advance to Illinois Avenue'
        """
        verb = "Go back to" if card.backward else "Advance to"
        amount = f"{self.currency}{abs(card.cash or card.each_player):,}"
        steps = card.by or 0
        phrases = [
            (card.text, card.text),
            (card.jail, "Go to jail"),
            (card.to is not None, f"{verb} {self.labels[self.position(card.to or 0)]}"),
            (card.nearest, f"{verb} the nearest {card.nearest}"),
            (card.by is not None, f"Go {'back' if steps < 0 else 'forward'} {abs(steps)}"),
            (card.jail_free, "Get out of jail free"),
            (card.cash, f"{'Collect' if card.cash > 0 else 'Pay'} {amount}"),
            (card.each_player > 0, f"Collect {amount} from each player"),
            (card.each_player < 0, f"Pay each player {amount}"),
            (card.repairs, "Pay for repairs"),
        ]
        return next((str(phrase) for applies, phrase in phrases if applies), "No effect")

    def in_order(self, leads_to: Mapping[int, list[int]], what: str) -> list[int]:
        """All positions, each after those that it leads to. Refuses a circle, made by `what`."""
        try:
            return list(TopologicalSorter(leads_to).static_order())
        except CycleError as error:
            circle = " to ".join(self.labels[i] for i in error.args[1][::-1])
            raise InputError(f"{what} lead in a circle, for ever, from {circle}") from None

    def _refuse_circles(self) -> None:
        leads_to = {
            i: [
                (i + self.distance(i, card)) % len(self.squares)
                for card in self.decks.get(square.deck or "", ())
                if card.moves and not card.jail
            ]
            for i, square in enumerate(self.squares)
        }
        self.in_order(leads_to, "decks: cards")

    @cached_property
    def _by_kind(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for i, square in enumerate(self.squares):
            positions.setdefault(square.kind, []).append(i)
        return positions

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {label.casefold(): i for i, label in enumerate(self.labels)}

    def _only_meaning(self, name: str, place: str, among: Sequence[int]) -> int:
        found = names.meanings(name, {i: self.labels[i] for i in among})
        if keyword(name) in ("go", "jail"):  # whatever the board calls them, and never Go To Jail
            others = {i: self.labels[i] for i in self.find(*set(KINDS) - {"go_to_jail"})}
            found = [*self.find(keyword(name))] or names.meanings(name, others)
        elif not found:
            found = names.meanings(name, dict(enumerate(self.labels)))
        if not found:
            raise unknown(place, name, self.labels)
        if len(found) > 1:
            choices = " or ".join(self.labels[i] for i in found[:6])
            raise InputError(f"{place}: {name!r} is ambiguous; use {choices}")
        return found[0]

    def _named(self, kind_or_group: str) -> Sequence[int]:
        if kind_or_group == ANY_PROPERTY and ANY_PROPERTY not in self.groups:
            return self.properties
        kind = SPELLINGS.get(keyword(kind_or_group), "")
        return self.groups.get(kind_or_group) or self._by_kind.get(kind, ())

    def _place(self, position: int) -> str:
        return f"square {position} ({self.squares[position].name!r})"

    def _deck(self, name: str, given: Any) -> tuple[Card, ...]:
        cards = list(_all_of(Card, f"decks.{name}", given))
        within(f"decks.{name}: cards", sum(card.copies for card in cards), MAX_CARDS)
        for k, card in enumerate(cards):
            if card.nearest == ANY_PROPERTY and ANY_PROPERTY not in self.groups:
                card = replace(card, nearest="street")  # as it does for a square's kind
            if card.by == 0:
                card = replace(card, by=None)  # to land here again would be to draw for ever
            cards[k] = self.checked(card, f"decks.{name}, card {k + 1}")
        return tuple(cards)

    def _check_square(self, position: int) -> None:
        square = self.squares[position]
        place = self._place(position)
        if square.kind == "go_to_jail" and self.jail is None:
            raise InputError(f"{place}: sends you to jail, but no square is marked jail")
        if square.deck and square.deck not in self.decks:
            raise unknown(f"{place}: its deck is missing from decks", square.deck, self.decks)
        for before, after in zip(square.rent, square.rent[1:], strict=False):
            if after < before:
                cause = "a house is added" if square.kind == "street" else "more are owned"
                message = f"{place}: rent falls from {before} to {after} when {cause}"
                warnings.warn(message, stacklevel=4)


def _edition(place: str, name: object) -> Board:
    return _read_edition(choice(place, str(name).replace("_", "-"), EDITIONS))


@cache
def _read_edition(name: str) -> Board:
    return Board.from_toml((Path(__file__).parent / "editions" / f"{name}.toml").read_text("utf-8"))


def _parts(board: Board) -> Parts:
    return Parts(*(getattr(board, name) for name in Parts._fields))


def _read_toml(text: str, folder: Path) -> Parts:
    """`folder` is where to look for a table that the text names as its base."""
    from ..io.files import naming
    from . import toml_file

    def find_base(base: str, columns: Mapping[str, Any], kinds: Mapping[str, str]) -> Parts:
        if not Path(base).suffix:
            edition = _edition("base (an edition, or a table of squares)", base)
            return _parts(edition)._replace(name=f"{edition.name}, changed")
        with naming(f"base: {base}"):
            return _read_table(folder / base, "us", columns, kinds)._replace(name=Path(base).stem)

    board, base = toml_file.read(text, find_base)
    return _with_decks(board, "us") if Path(base).suffix else board


def _read_table(
    path: PathLike,
    edition: str,
    columns: Mapping[str, Any] | None,
    kinds: Mapping[str, str] | None,
    encoding: str | None = None,
) -> Parts:
    """A table's squares, as yet with no decks."""
    from .reading import table_file
    from .reading.doubts import Explained

    expect("columns", columns or {}, Mapping)
    expect("kinds", kinds or {}, Mapping)
    meanings = {word: None if each is False else each for word, each in (columns or {}).items()}
    explained = Explained(Path(str(path)).name, meanings, kinds or {})
    board = table_file.read(path, encoding, explained, edition, _parts(_read_edition(edition)))
    return board._replace(name=f"Custom board ({edition} decks)")


def _with_decks(board: Parts, edition: str) -> Parts:
    from .reading import table_file

    return table_file.with_decks(board, _parts(_read_edition(edition)))


def _counted(counts: Mapping[Card, int]) -> list[Card]:
    cards = []
    for card, count in counts.items():
        expect("cards: each key", card, Card)
        if whole("cards: a count", count, 0, MAX_CARDS):
            cards.append(replace(card, copies=card.copies * int(count)))
    return cards


def _all_of(kind: type, place: str, items: Any) -> tuple[Any, ...]:
    if not isinstance(items, list | tuple) or not all(isinstance(item, kind) for item in items):
        raise InputError(f"{place}: needs a list of {kind.__name__} objects")
    if not items:
        raise InputError(f"{place}: the list is empty")
    return tuple(items)
