"""Finding a matrix, and its labels if it has any, in a table of cells."""

import math
import re
import warnings
from fractions import Fraction
from typing import NamedTuple

from .._support.waiting import progress
from ..errors import InputError
from .tables import Row, Table, parse_number

CORNERS = {"rows": "from \\ to", "columns": "to \\ from"}
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
Grid = list[list[str]]  # [row][column]


class Found(NamedTuple):
    """The entries; the labels of each side, if any; and the direction that the corner states."""

    entries: list[list[Fraction | float]]
    rows: list[str] | None
    columns: list[str] | None
    by: str | None


def read_matrix(table: Table) -> Found:
    """The matrix in `table`, with any totals still in it."""
    return _interpret(_block(data_rows(table)))


def data_rows(table: Table) -> list[Row]:
    """The rows without comments. The last comment above the numbers may name the states."""
    rows = table.filled
    labels = next((row.cells for row in rows if not row.cells[0].startswith("#")), [])
    data = [row for row in rows if not row.cells[0].startswith("#") or row.cells[0] in labels]
    if data and data[0] is not rows[0] and not all(map(is_text, filter(None, labels))):
        number, cells = rows[rows.index(data[0]) - 1]
        names = [name for name in [cells[0].lstrip("# "), *cells[1:]] if name]
        names = names if len(names) != 1 else re.split(r"[,;\s]+", names[0])
        if len(names) == len(data) and len(set(names)) == len(names):
            data.insert(0, Row(number, [""] * (len(labels) - len(names)) + names))
    for row in data:
        for j, cell in enumerate(row.cells, 1):
            if (
                table.separator is None
                and re.match(r"=.*[A-Z]+[$(\d]", cell)
                and not _names(data, cell)
            ):
                entry(cell, row.number, j)
    if table.separator:
        _check_thousands(data, table.separator)
    return data


def _names(rows: list[Row], cell: str) -> bool:
    """Whether this is the label of a state, standing both above and beside the entries."""
    return cell in rows[0].cells[1:] and any(row.cells[0] == cell for row in rows[1:])


def _check_thousands(rows: list[Row], separator: str) -> None:
    """Among counts, 1,200 may not be the 1.2 that it would be among chances."""
    marked = [(r, cell) for r in rows for cell in r.cells if re.fullmatch(r"\d*[.,]\d+", cell)]
    doubtful = [(row, cell) for row, cell in marked if THOUSANDS.fullmatch(cell)]
    for row, cell in doubtful:
        if separator == "," and "," in cell and cell != "1,000":
            raise InputError(
                f"row {row.number}: is the comma in {cell!r} decimal? Remove it, or use a point"
            )
    counts = (c.isdecimal() and float(c) > 9 for row in rows for c in row.cells[1:])
    for row, cell in doubtful if 0 < len(doubtful) == len(marked) and any(counts) else ():
        if not 98 < float(sum(map(_value, row.cells))) < 102:  # percentages
            text = f"row {row.number}: {cell!r} is read as {float(_value(cell))}"
            return warnings.warn(f"{text}; if it counts thousands, remove the mark", stacklevel=5)


def is_text(cell: str) -> bool:
    return cell not in ("", "-") and parse_number(cell) is None


def _block(rows: list[Row]) -> list[Row]:
    """The rows without titles above or notes below."""
    numeric = [
        k for k, row in enumerate(rows) if any(parse_number(c) is not None for c in row.cells)
    ]
    if not numeric:
        raise InputError("there are no numbers in it; if it is a log of states, use Chain.fit")
    first = numeric[0]
    last = numeric[-1]
    above = rows[first - 1].cells if first else []
    width = max(len(rows[k].cells) for k in numeric)
    names_them_all = sum(map(bool, above)) >= max(min(len(numeric), width) - 1, 2)
    if names_them_all or above[1:] == rows[first].cells[:1] != [""]:
        first -= 1
    while last + 1 < len(rows) and _lead(rows[last + 1]) in map(str.casefold, rows[first].cells):
        last += 1  # a state with nothing in its row is an error, not a note
    return rows[first : last + 1]


def _lead(row: Row) -> str:
    return next(filter(None, row.cells)).casefold()


def _value(cell: str) -> Fraction:
    return parse_number(cell) or Fraction(0)


def _sums_to_one(cells: list[str]) -> bool:
    return math.isclose(sum(map(_value, cells)), 1, abs_tol=0.02)


def _interpret(rows: list[Row]) -> Found:
    """Tell the labels from the entries, in rows that hold nothing else."""
    grid, margin = _without_margin(_rectangle(rows))
    grid = _without_text_columns(_with_corner(grid))
    top, left = _label_lines(grid)  # each is 1 if labels stand there, and otherwise 0
    row_labels = [cells[0] for cells in grid[top:]] if left else None
    column_labels = _column_labels(grid, left) if top else None
    size = len(column_labels) if column_labels else _unlabelled_width(grid, top, left)

    entries = []
    with progress("reading", len(grid)) as bar:
        for row, cells in zip(rows[top:], grid[top:], strict=True):
            numbered = enumerate(cells[left:], margin + left + 1)
            values = [entry(cell, row.number, column) for column, cell in numbered]
            entries.append((values + [Fraction(0)] * size)[:size])
            bar.update()
    by = _direction(grid[0][0], row_labels, column_labels)
    return Found(entries, row_labels, column_labels, by)


def _rectangle(rows: list[Row]) -> Grid:
    """The cells, with blanks added to make all rows equally long."""
    width = max(len(row.cells) for row in rows)
    if not any(is_text(cell) or parse_number(cell) == 0 for row in rows for cell in row.cells):
        width = max(width, len(rows))  # zeros are blank, so the last columns may be empty
    return [row.cells + [""] * (width - len(row.cells)) for row in rows]


def _without_margin(grid: Grid) -> tuple[Grid, int]:
    """Drop empty columns on the left while the grid is wider than tall. Also gives their number."""
    margin = 0
    while len(grid[0]) - margin > len(grid) and not any(cells[margin] for cells in grid):
        margin += 1
    return [cells[margin:] for cells in grid], margin


def _with_corner(grid: Grid) -> Grid:
    """R writes no corner cell, so its headings stand one column too far to the left."""
    *headings, last = grid[0]
    side = [cells[0] for cells in grid[1:]]
    is_one_short = len(grid[0]) == len(grid) and not last and all(map(is_text, headings))
    if is_one_short and side and (headings == side or (_are_labels(side) and grid[1][-1])):
        return [["", *headings], *grid[1:]]
    return grid


def _column_labels(grid: Grid, left: int) -> list[str]:
    """Those in the first row, as far as the last column that has anything in it."""
    end = len(grid[0])
    while end > left and not any(cells[end - 1] for cells in grid):
        end -= 1
    return grid[0][left:end]


def _unlabelled_width(grid: Grid, top: int, left: int) -> int:
    """The number of columns. Where zeros are left blank, the last columns may not show at all."""
    width = len(grid[0]) - left
    writes_zeros = any("0" in cells[left:] for cells in grid)
    return width if writes_zeros else max(width, len(grid) - top)


def _direction(corner: str, rows: list[str] | None, columns: list[str] | None) -> str | None:
    """It is by columns if the corner says "to \\ from", or the labels say "to a" and "from a"."""
    if not rows or not columns:
        return None
    corner_says_so = re.findall(r"[a-z]+", corner.casefold()) == ["to", "from"]
    first_words = [set(map(_first_word, rows)), set(map(_first_word, columns))]
    return "columns" if corner_says_so or first_words == [{"to"}, {"from"}] else None


def _first_word(label: str) -> str:
    return re.split(r"[\W_]", label.casefold())[0]


def _without_text_columns(grid: Grid) -> Grid:
    """Bring a column of state names to the front, wherever it is, and drop columns of remarks."""
    columns = list(zip(*grid, strict=True))
    names = next(
        (c for c in columns if all(map(is_text, c[1:])) and set(c[1:]) <= set(grid[0])), None
    )
    if names is None or len(names) < 3:
        return grid
    kept = [c for c in columns if c[0] in names[1:] or any(map(_value, c[1:]))]
    return [list(cells) for cells in zip(names, *kept, strict=True)]


def _are_labels(cells: list[str]) -> bool:
    """Mostly words, or else numbers that count."""
    counted = set(cells) in ({str(k + low) for k in range(len(cells))} for low in (0, 1))
    return bool(cells) and (sum(map(is_text, cells)) > len(cells) / 2 or counted)


def _label_lines(grid: Grid) -> tuple[int, int]:
    """Whether the first row, and the first column, hold labels. Labels may be numbers."""
    head = grid[0][1:]
    side = [cells[0] for cells in grid[1:]]
    height = len(grid)
    width = len(grid[0])

    if not any(is_text(cell) for cell in grid[0] + side) and height == width:
        columns = [list(cells) for cells in zip(*grid, strict=True)]
        if all(map(_sums_to_one, grid)) or all(map(_sums_to_one, columns)):
            return 0, 0
    same = all(head) and len(set(head)) == len(head) and sorted(head) == sorted(side)
    has_names = any(map(is_text, head)) or (not grid[0][0] and all(map(is_text, side)))
    named = has_names and _are_labels(head) and _are_labels(side)
    shared = len(set(head) & set(side)) > 0 and any(map(is_text, grid[0] + side))
    distinct = len(set(head)) == len(head) and len(set(side)) == len(side)
    if head and (same or named or (shared and distinct)) and parse_number(grid[0][0]) is None:
        return 1, 1
    if (height == width + 1 and _are_labels(grid[0])) or all(map(is_text, grid[0])):
        return 1, 0
    return 0, int(
        _are_labels([cells[0] for cells in grid]) and (width > height or is_text(grid[0][0]))
    )


def entry(cell: str, row: int, column: int) -> Fraction | float:
    if cell in ("", "-", "0"):
        return Fraction(0)
    value = parse_number(cell)
    if value is None:
        cause = "is not a number"
        if re.match(r"\d{4}-\d\d-\d\d|\d+-[A-Za-z]{3}$|[A-Za-z]{3}-\d+$", cell):
            cause = "is a date; a spreadsheet turns 1/6 into one unless you type =1/6"
        elif cell.startswith("="):
            cause = "is a formula with no saved value; open the workbook and save it again"
        raise InputError(f"row {row}, column {column}: {cell!r} {cause}")
    if value < 0:
        raise InputError(f"row {row}, column {column}: {cell!r} is negative")
    rounded = "/" not in cell and value.denominator > 10**12 and value < 1e300
    return float(value) if rounded else value
