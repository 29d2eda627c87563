"""Now `monopoly.games.player`."""

from monopoly.games.player import JAIL, Player

__all__ = ["JAIL", "Player"]
