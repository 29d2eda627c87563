"""Figures. A function takes `ax=` and returns the Axes; one with several panels returns a list."""

from .board_map import board
from .chains import diagram, matrices, matrix
from .charts import against, chances, estimates, grid, groups, histogram, intervals, lines, squares
from .races import distances, lead, race, ranks, settling, waves
from .spending import budgets
from .style import panels

__all__ = [
    "against",
    "board",
    "budgets",
    "chances",
    "diagram",
    "distances",
    "estimates",
    "grid",
    "groups",
    "histogram",
    "intervals",
    "lead",
    "lines",
    "matrices",
    "matrix",
    "panels",
    "race",
    "ranks",
    "settling",
    "squares",
    "waves",
]
