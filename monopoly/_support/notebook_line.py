"""A line of a notebook's output that can be rewritten, and leaves nothing behind when blank.

Jupyter paints standard error pink, and keeps the strip after a progress bar has been wiped.
"""

import sys
from functools import lru_cache
from typing import Any


class Line:
    """A stream that shows only the last thing written to it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._display: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self._display is not None:
            self._display.update(shown, raw=True)
        elif shown:
            self._display = display(shown, raw=True, display_id=True)

    def flush(self) -> None:
        pass


def stream() -> Any:
    """Where a progress bar should go: in a notebook, a line that the running cell's bars share."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return _line_of(shell.execution_count) if hasattr(shell, "kernel") and shell else sys.stderr


@lru_cache(1)
def _line_of(cell: int) -> Line:
    return Line()
