"""A square and a card, each checked on its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import lru_cache, partial
from typing import Any

from .._support.frozen import settle
from .._support.text import keyword
from ..errors import InputError, flag, money, text, unknown, whole
from ..limits import MAX_CARDS, MAX_SQUARES

KINDS = {  # each kind, and what else people call it
    "go": ["start"],
    "street": ["property", "site", "avenue", "realestate"],
    "railroad": ["station", "railway", "rail", "trainstation", "railwaystation", "rr"],
    "utility": ["utilities", "company"],
    "card": [],
    "tax": ["incometax", "luxurytax", "supertax"],
    "jail": ["prison", "gaol", "justvisiting", "jailjustvisiting", "injail"],
    "go_to_jail": ["gotoprison", "gotogaol", "tojail", "g2j"],
    "plain": ["parking", "freeparking", "free", "blank", "empty"],
}
SPELLINGS = {keyword(word): kind for kind, words in KINDS.items() for word in [kind, *words]}
FIELDS_OF_KIND = {
    "street": ("group", "price", "house", "rent"),
    "railroad": ("price", "rent"),
    "utility": ("price", "rent"),
    "card": ("deck",),
    "tax": ("amount",),
}
GROUP_OF_KIND = {"railroad": "railroads", "utility": "utilities"}


@lru_cache(1024)
def group_name(text: str) -> str:
    """One spelling for "LightBlue", "light_blue" and "LIGHT BLUE"."""
    words = " ".join(text.casefold().replace("_", " ").split())
    return re.sub(r"^(light|dark)[ -]?(?=blue|green|purple|red|brown|pink|gr[ae]y)", r"\1 ", words)


def _amounts(place: str, values: object) -> tuple[float, ...]:
    items = values if isinstance(values, list | tuple) else [values]
    return tuple(money(place, item) for item in items)


def stated(piece: "Square | Card") -> dict[str, Any]:
    """The fields that differ from their defaults."""
    values = {field: getattr(piece, field.name) for field in fields(piece)}
    return {field.name: value for field, value in values.items() if value != field.default}


@dataclass(frozen=True)
class Square:
    """One square. docs/boards.md describes the fields.

    >>> mp.Square("King's Cross", "Station", price=200, rent=[25, 50]).kind
    'railroad'
    """

    name: str
    kind: str = "plain"
    group: str | None = None
    deck: str | None = None
    price: float | None = None
    house: float | None = None
    rent: tuple[float, ...] = ()
    amount: float | None = None

    def __post_init__(self) -> None:
        kind = SPELLINGS.get(keyword(text("kind", self.kind)))
        if kind is None:
            raise unknown("kind", self.kind, KINDS)
        settle(self, name=text("name", self.name), kind=kind, rent=_amounts("rent", self.rent))
        for field in ("price", "house", "amount"):
            if getattr(self, field) is not None:
                settle(self, **{field: money(field, getattr(self, field))})
        if self.group is not None:
            settle(self, group=group_name(text("group", self.group)))
        if self.deck is not None:
            settle(self, deck=text("deck", self.deck).casefold())
        elif kind == "card":
            raise InputError('deck: missing; a card square needs one, such as deck = "chance"')
        misplaced = set(stated(self)) - {"name", "kind", *FIELDS_OF_KIND.get(kind, ())}
        if misplaced:
            raise InputError(f"{min(misplaced)}: a square of kind {kind!r} has none")
        if kind == "street" and len(self.rent) > 6:
            raise InputError(f"rent: {len(self.rent)} amounts; bare, 1 to 4 houses and hotel are 6")


CARD_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "text": lambda place, value: text(place, value) if value != "" else None,
    "to": lambda place, value: value,  # only a board can check it
    "by": lambda place, value: whole(place, value, -MAX_SQUARES, MAX_SQUARES),
    "nearest": lambda place, value: group_name(text(place, value)),
    "jail": flag,
    "backward": flag,
    "cash": partial(money, signed=True),
    "each_player": partial(money, signed=True),
    "repairs": _amounts,
    "jail_free": flag,
    "rent_factor": money,
    "dice_factor": money,
    "copies": partial(whole, low=1, high=MAX_CARDS),
}


@dataclass(frozen=True)
class Card:
    """One card, or several alike. docs/boards.md describes the fields.

    >>> mp.Card(nearest="railroad", rent_factor=2, copies=2).moves
    True
    """

    text: str | None = None
    to: int | str | None = None
    by: int | None = None
    nearest: str | None = None
    jail: bool = False
    backward: bool = False
    cash: float = 0
    each_player: float = 0
    repairs: tuple[float, ...] = ()
    jail_free: bool = False
    rent_factor: float = 1
    dice_factor: float | None = None
    copies: int = 1

    def __post_init__(self) -> None:
        values = vars(self)
        given = [name for name, default in CARD_DEFAULTS.items() if values[name] is not default]
        for name in given:
            values[name] = CARD_CHECKS[name](name, values[name])
        effects = [
            name
            for name in given
            if name in ("to", "by", "nearest", "jail") and values[name] is not CARD_DEFAULTS[name]
        ]
        if self.by == 0 and len(effects) > 1:  # as in a file that fills in every field
            values["by"] = None
            effects.remove("by")
        if len(effects) > 1:
            raise InputError(f"{' and '.join(effects)}: a card can move you in one way only")
        if self.backward and self.to is None and self.nearest is None:
            raise InputError("backward: only a card with `to` or `nearest` has a direction")
        if len(self.repairs) not in (0, 2):
            raise InputError(f"repairs: {list(self.repairs)} is not [per house, per hotel]")

    @property
    def moves(self) -> bool:
        """Whether the card puts the piece on a square.

        >>> mp.Card(cash=50).moves
        False
        """
        return self.jail or (self.to, self.by, self.nearest) != (None, None, None)


CARD_DEFAULTS = {field.name: field.default for field in fields(Card)}
