"""Now `monopoly.games.position`, `seat` and `holdings`."""

from monopoly.games.holdings import Holding, in_full
from monopoly.games.position import Position
from monopoly.games.seat import Seat

__all__ = ["Holding", "Position", "Seat", "in_full"]
