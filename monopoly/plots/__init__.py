"""Figures. A function takes `ax=` and returns the Axes; one with several panels returns a list."""

from .board_map import board
from .chains import diagram, matrices, matrix
from .charts import chances, grid, groups, histogram, lines, squares
from .dots import against, estimates, intervals
from .races import distances, lead, race, ranks, settling, waves
from .spending import budgets
from .style import panels
