"""How a player decides: the settings that `engine/computer.py` reads."""

import dataclasses
from typing import Any

from .._support.frozen import settle
from ..errors import choice, money, replaced, whole
from ..limits import MAX_STEPS
from ..rules.deeds import HOTEL

JAIL = ("leave", "stay", "weigh")


@dataclasses.dataclass(frozen=True)
class Player:
    """One way to play. docs/games.md has the decisions in full.

    Parameters
    ----------
    reserve, caution, prudence : float
        It keeps a cushion: the largest of `reserve`, `caution` × the highest rent that it could
        owe, and the rent of `prudence` average rolls, wherever it stands. With None, the
        reserve is one salary of the board.
    bids : float
        Its limit at an auction, as a multiple of the price.
    asks : float or None
        Its price for the street that completes another's group. With None, it never trades.
    jail : "leave", "stay", "weigh" or None
        "weigh" stays once the expected rent passes chapter 9's break-even. None follows the model.
    houses : int
        The most that it builds on a street; 5 is a hotel.
    foresight : float
        The last street of a group is worth its price, plus what the group would earn with three
        houses in so many opponent rolls. It asks and bids that much more, and pays no more.
    borrows : float
        If above 0, it mortgages idle deeds to buy, and to build whatever pays back in fewer rolls.
    rolls : int or None
        It reckons by the visits in so many rolls from Go, or else by the steady state.

    Examples
    --------
    >>> mp.Player(asks=None).replace(reserve=0).reserve
    0
    """

    reserve: float | None = None
    caution: float = 0.0
    bids: float = 1.0
    asks: float | None = 1.0
    jail: str | None = None
    houses: int = HOTEL
    foresight: float = 0.0
    prudence: float = 0.0
    borrows: float = 0.0
    rolls: int | None = None

    def __post_init__(self) -> None:
        for name in ("caution", "bids", "foresight", "prudence", "borrows"):
            money(name, getattr(self, name))
        for name in ("reserve", "asks"):
            if getattr(self, name) is not None:
                money(name, getattr(self, name))
        settle(
            self,
            jail=None if self.jail is None else choice("jail", self.jail, JAIL),
            houses=whole("houses", self.houses, 0, HOTEL),
            rolls=None if self.rolls is None else whole("rolls", self.rolls, 1, MAX_STEPS),
        )

    @classmethod
    def strong(cls) -> "Player":
        """One that values things by the chain, tuned against default players. See chapter 14.

        >>> mp.Player.strong().jail
        'weigh'
        """
        return cls(reserve=0, bids=2, jail="weigh", foresight=20, prudence=2, borrows=200)

    def replace(self, **settings: Any) -> "Player":
        """A player with some settings changed. The class has an example."""
        return replaced(self, "setting", settings)
