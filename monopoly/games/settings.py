"""What a whole game is played with: the model, the players, the bank and the house rules."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, Self

from .. import errors, limits
from .._support.frozen import settle
from ..errors import InputError, choice, expect, flag, money, whole
from ..model import DECKS, Model
from ..rules import deeds
from .player import Player
from .strategy import Entrant, check_entrant

CASH = 1500  # for each player, at the start
HOUSE_RULES: dict[str, Callable[[str, object], object]] = {  # and how to check each
    "jackpot": flag,
    "go_bonus": money,
    "auctions": flag,
    "rent_in_jail": flag,
    "richest_wins": flag,
}


@dataclasses.dataclass(frozen=True)
class Settings:
    """`Game` describes these, and adds the questions that can be put to them."""

    model: Model = dataclasses.field(default_factory=Model)
    players: Any = 4  # given as a number or a list, and kept as a tuple of entrants
    cash: float = CASH
    houses: int = 32
    hotels: int = 12
    auctions: bool = True
    jackpot: bool = False
    go_bonus: float = 0
    decks: str = "piles"
    rent_in_jail: bool = True
    richest_wins: bool = False

    def __post_init__(self) -> None:
        model = Model() if self.model is None else self.model
        expect("model", model, Model)
        deeds.check_prices(model.board)
        deeds.check_taxes(model.board)
        settle(
            self,
            model=model,
            players=_seated(self.players),
            cash=money("cash", self.cash),
            houses=whole("houses", self.houses, 0, limits.MAX_STORED),
            hotels=whole("hotels", self.hotels, 0, limits.MAX_STORED),
            decks=choice("decks", self.decks, DECKS),
            **{name: check(name, getattr(self, name)) for name, check in HOUSE_RULES.items()},
        )
        if self.jackpot and not model.board.find("plain"):
            raise InputError(
                f"jackpot: the board {model.board.name!r} has no plain square to win it on"
            )
        if self.go_bonus and not model.board.find("go"):
            raise InputError(f"go_bonus: the board {model.board.name!r} has no Go")

    def replace(self, **settings: object) -> Self:
        """A game with some settings changed.

        >>> len(mp.Game().replace(players=2, jackpot=True).players)
        2
        """
        return errors.replaced(self, "setting", settings)


def _seated(players: int | Sequence[Entrant]) -> tuple[Entrant, ...]:
    if not isinstance(players, list | tuple):
        return (Player(),) * whole("players", players, 2, limits.MAX_PLAYERS)
    whole("players", len(players), 2, limits.MAX_PLAYERS)
    for player in players:
        check_entrant("players: each", player)
    return tuple(players)
