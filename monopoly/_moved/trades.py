"""Now `monopoly.games.trades`."""

from monopoly.games.trades import GRID, HALVINGS, Z, compare, prices, seat_index

__all__ = ["GRID", "HALVINGS", "Z", "compare", "prices", "seat_index"]
