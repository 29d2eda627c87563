"""What a whole game is played with: the model, the players, the bank and the house rules."""

import dataclasses
from collections.abc import Sequence
from typing import Self

from .. import errors, limits
from .._support.frozen import settle
from ..errors import InputError, choice, expect, flag, money, whole
from ..model import DECKS, Model
from ..rules import deeds
from .player import Player
from .strategy import Entrant, check_entrant

CASH = 1500  # for each player, at the start


@dataclasses.dataclass(frozen=True, init=False)
class Settings:
    """`Game` describes these, and adds the questions that can be put to them."""

    model: Model
    players: tuple[Entrant, ...]
    cash: float
    houses: int
    hotels: int
    auctions: bool
    jackpot: bool
    go_bonus: float
    decks: str
    rent_in_jail: bool
    richest_wins: bool

    def __init__(
        self,
        model: Model | None = None,
        players: int | Sequence[Entrant] = 4,
        cash: float = CASH,
        houses: int = 32,
        hotels: int = 12,
        auctions: bool = True,
        jackpot: bool = False,
        go_bonus: float = 0,
        decks: str = "piles",
        rent_in_jail: bool = True,
        richest_wins: bool = False,
    ) -> None:
        model = Model() if model is None else model
        expect("model", model, Model)
        deeds.check_prices(model.board)
        deeds.check_taxes(model.board)
        settle(
            self,
            model=model,
            players=_seated(players),
            cash=money("cash", cash),
            houses=whole("houses", houses, 0, limits.MAX_STORED),
            hotels=whole("hotels", hotels, 0, limits.MAX_STORED),
            auctions=flag("auctions", auctions),
            jackpot=flag("jackpot", jackpot),
            go_bonus=money("go_bonus", go_bonus),
            decks=choice("decks", decks, DECKS),
            rent_in_jail=flag("rent_in_jail", rent_in_jail),
            richest_wins=flag("richest_wins", richest_wins),
        )
        if jackpot and not model.board.find("plain"):
            raise InputError(
                f"jackpot: the board {model.board.name!r} has no plain square to win it on"
            )
        if go_bonus and not model.board.find("go"):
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
