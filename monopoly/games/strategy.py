"""A player of the user's own, written in ordinary Python. docs/strategies.md is the manual."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._support.overrides import check_all_are_called, overridden
from ..errors import InputError, brief, expect
from .player import Player

if TYPE_CHECKING:  # these load the engine, which checking a player does not need
    from .live import Offer
    from .view import View

DECISIONS = ("buys", "bid", "stays_in_jail", "accepts", "manages")


class Strategy:
    """Override any of its five methods. `usual` makes the other decisions, and answers `super()`.

    Each game is played by a fresh copy, so a strategy may keep notes in its attributes. For luck,
    use `view.random`.

    Examples
    --------
    >>> class Thrifty(mp.Strategy):
    ...     def buys(self, view, square):
    ...         return view.cash - view.price(square) >= 500
    >>> len(mp.Game(players=[Thrifty(), mp.Player()]).play(10, seed=1))
    10
    """

    usual = Player()

    def buys(self, view: View, square: str) -> bool:
        """Whether to buy the square that it has landed on, at the list price."""
        return view.usual_answer("buys", square) == 1

    def bid(self, view: View, square: str) -> float:
        """The most that it would pay at an auction."""
        return view.usual_answer("bid", square)

    def stays_in_jail(self, view: View) -> bool:
        """Whether to try for doubles, instead of paying at once."""
        return view.usual_answer("stays_in_jail") == 1

    def accepts(self, view: View, offer: Offer) -> bool:
        """Whether to take another player's offer."""
        return view.usually_accepts(offer)

    def manages(self, view: View) -> None:
        """After its turn: build, sell, mortgage, lift and make offers, through the view."""
        view.usual_answer("manages")

    def __repr__(self) -> str:
        return f"<Strategy {type(self).__name__}>"


Entrant = Player | Strategy


def habits_of(entrant: Entrant) -> Player:
    """The built-in player that makes those of its decisions that are not made in Python."""
    return entrant.usual if isinstance(entrant, Strategy) else entrant


def own_decisions(entrant: Entrant) -> list[str]:
    return overridden(entrant, Strategy, DECISIONS) if isinstance(entrant, Strategy) else []


def check_entrant(place: str, entrant: object) -> None:
    """Refuse what is no player, and any method that would be passed over in silence."""
    name = type(entrant).__name__
    if isinstance(entrant, type) and issubclass(entrant, Entrant):
        raise InputError(f"{place}: needs an instance; write {entrant.__name__}()")
    if isinstance(entrant, Strategy):
        expect(f"{name}.usual", entrant.usual, Player)
        check_all_are_called(entrant, Strategy, DECISIONS)
    elif unused := [method for method in DECISIONS if hasattr(entrant, method)]:
        raise InputError(f"{name}.{unused[0]} is never called; write `class {name}(mp.Strategy)`")
    elif not isinstance(entrant, Player):
        raise InputError(f"{place}: needs a Player or a Strategy, not {brief(entrant)}")
