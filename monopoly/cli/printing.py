"""Tables on a terminal."""

from collections.abc import Sequence


def print_rows(rows: Sequence[Sequence[object]]) -> None:
    """In columns, each as wide as it needs to be."""
    texts = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
