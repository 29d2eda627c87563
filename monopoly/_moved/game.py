"""Now `monopoly.games.game`."""

from monopoly.games.game import CASH, Game, shares

__all__ = ["CASH", "Game", "shares"]
