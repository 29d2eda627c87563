"""Finding a chain in a table of cells. docs/files.md states the rule."""

import math
import re
from fractions import Fraction

import pandas as pd

from ..._support.text import keyword, parse_number, words
from ...errors import InputError
from ...io.tables import COMMENT, Row, Table

CORNERS = {"rows": "from \\ to", "columns": "to \\ from"}
SOURCES = {"from", "source", "src", "current", "before"}
TARGETS = {"to", "target", "dest", "destination", "dst", "next", "after"}
WEIGHTS = re.compile("p$|prob|chance|weight|n$|count|freq")
DATE = r"\d{4}-\d\d-\d\d|\d+-[A-Za-z]{3}$|[A-Za-z]{3}-\d+$"
Grid = list[list[str]]  # [row][column]


def read(table: Table) -> tuple[pd.DataFrame, str | None]:
    """The entries with any labels and totals; and "columns", if the corner cell says so."""
    rows = _block(table.rows)
    _refuse_thousands(rows, table.separator)
    grid = _names_first(_rectangle(rows))
    if ends := _ends(grid):
        return _from_moves(rows, grid, ends), None
    top, left = _labelled_sides(grid)
    entries = [
        [_entry(cell, row.number, column) for column, cell in enumerate(cells[left:], left + 1)]
        for row, cells in zip(rows[top:], grid[top:], strict=True)
    ]
    side = [cells[0] for cells in grid[top:]] if left else None
    frame = pd.DataFrame(entries, side, grid[0][left:] if top else None, dtype=object)
    return frame, "columns" if top and left and words(grid[0][0]) == ["to", "from"] else None


def _is_number(cell: str) -> bool:
    """Or an attempt at one, which must be refused and not taken for a label."""
    return parse_number(cell) is not None or bool(re.match(rf"{DATE}|=|\d+/0+$|#DIV/0", cell))


def _is_text(cell: str) -> bool:
    return cell not in ("", "-") and not _is_number(cell)


def _block(rows: list[Row]) -> list[Row]:
    """From the first row with a number to the last; and the row above, if it labels them all."""
    if rows[0].cells[0] in CORNERS.values():  # our own export, whose labels may look like anything
        return rows[: len(rows[0].cells)]
    numeric = [row for row in rows if any(map(_is_number, row.cells)) and not _is_comment(row)]
    if not numeric:
        raise InputError("there are no numbers in it; if it is a log of states, use Chain.fit")
    first = rows.index(numeric[0])
    last = rows.index(numeric[-1])
    width = max(len(row.cells) for row in numeric)
    while first > 1 and _is_full(rows[first - 1], width) and _is_full(rows[first - 2], width):
        first -= 1  # a faulty row must not pass for the header
    while last + 1 < len(rows) and _is_full(rows[last + 1], width):
        last += 1  # or for a note
    block = [row for row in rows[first : last + 1] if not _is_comment(row)]
    if first == 0:
        return block
    number, cells = rows[first - 1]
    columns = max(sum(not _is_text(cell) for cell in row.cells) for row in block)
    if _is_comment(rows[first - 1]):  # as numpy writes a header
        cells = re.findall(r"[^#,;\s]+", " ".join(cells))
        return [Row(number, cells), *block] if len(cells) == len(block) else block
    labels_all = sum(map(bool, cells)) >= min(len(block), columns)
    return [Row(number, cells), *block] if labels_all else block


def _is_full(row: Row, width: int) -> bool:
    return sum(map(bool, row.cells)) >= max(width, 3)


def _is_comment(row: Row) -> bool:
    return len(row.cells) == 1 and bool(re.match(COMMENT, row.cells[0]))


def _refuse_thousands(rows: list[Row], separator: str | None) -> None:
    """Among counts in a text file, 1,200 may not be the 1.2 that it would be among chances."""
    cells = [cell for row in rows for cell in row.cells]
    marked = [cell for cell in cells if re.fullmatch(r"\d*[.,]\d+", cell)]
    if separator is None or not all(re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", c) for c in marked):
        return
    for row in rows:
        total = _total(row.cells)
        for cell in set(row.cells).intersection(marked):
            if not any(math.isclose(total, whole, rel_tol=0.02) for whole in (1, 100)):
                raise InputError(
                    f"row {row.number}: does the mark in {cell!r} separate thousands? If so, "
                    "remove it; if not, add a fourth decimal"
                )


def _total(cells: list[str] | tuple[str, ...]) -> Fraction:
    return sum(filter(None, map(parse_number, cells)), Fraction(0))


def _rectangle(rows: list[Row]) -> Grid:
    """Rows of one length, without an empty margin, and with the corner cell that R leaves out."""
    grid = [row.cells for row in rows]
    while max(map(len, grid)) > len(grid) and not any(cells[0] for cells in grid):
        grid = [cells[1:] for cells in grid]
    side = [cells[0] for cells in grid[1:]]
    is_one_short = all(len(cells) == len(grid[0]) + 1 for cells in grid[1:])
    is_header = (grid[0] == side and _counts(side)) or all(map(_is_text, grid[0]))
    if side and is_one_short and is_header and not _is_text(grid[1][-1]):
        grid[0] = ["", *grid[0]]
    width = max(map(len, grid))
    if not any(_is_text(cell) or parse_number(cell) == 0 for cells in grid for cell in cells):
        width = max(width, len(grid))  # zeros are blank, so the last columns may be empty
    return [cells + [""] * (width - len(cells)) for cells in grid]


def _names_first(grid: Grid) -> Grid:
    """If a column of words repeats the header's, it goes first, and any columns of notes go."""
    head, *body = grid
    columns = list(zip(*body, strict=True))
    wordy = [j for j, cells in enumerate(columns) if any(map(_is_text, cells))]
    names = [j for j in wordy if len(set(columns[j]) & set(head)) > len(body) / 2]
    if len(names) != 1:
        return grid
    notes = [
        j
        for j in wordy
        if head[j] not in columns[names[0]] and not any(map(_is_number, columns[j]))
    ]
    kept = names + [j for j in range(len(head)) if j not in names + notes]
    return [[cells[j] for j in kept] for cells in grid]


def _labelled_sides(grid: Grid) -> tuple[bool, bool]:
    """Whether the first row, and the first column, hold labels. Labels may be numbers."""
    corner, *head = grid[0]
    side = [cells[0] for cells in grid[1:]]
    extra_rows = len(grid) - len(grid[0])
    if any(map(_is_text, head)):
        return True, extra_rows < 1 or not corner or any(map(_is_text, side))
    if any(map(_is_text, side)):
        return not corner or extra_rows >= 0, True
    if _is_text(corner):
        return extra_rows >= 0, extra_rows <= 0
    for lines in (grid, list(zip(*grid, strict=True))):
        if extra_rows == 0 and all(abs(_total(line) - 1) < 0.02 for line in lines):
            return False, False
    if not corner and all(head) and len(set(head)) == len(head) and set(head) == set(side):
        return True, True
    return extra_rows == 1 and _counts(grid[0]), extra_rows == -1 and _counts([corner, *side])


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(k + low) for k in range(len(cells))] for low in (0, 1))


def _ends(grid: Grid) -> list[int]:
    """In a list of moves, the columns of from and to. For a matrix, nothing."""
    head, *body = grid
    if not body or {cells[0] for cells in body} >= set(head[1:]):
        return []
    said = [set(words(re.sub(r"\B(?=[A-Z][a-z])", " ", heading))) for heading in head]
    sources = [j for j, each in enumerate(said) if each & SOURCES]
    targets = [j for j, each in enumerate(said) if each & TARGETS]
    if len(sources) == len(targets) == 1 and sources != targets:
        return sources + targets
    states = [j for j in range(len(head)) if all(_is_text(cells[j]) for cells in body)]
    if len(states) != 2:
        return []
    return states[::-1] if states[0] in targets or states[1] in sources else states


def _from_moves(rows: list[Row], grid: Grid, ends: list[int]) -> pd.DataFrame:
    """[from, to], from a row for each move."""
    top = not any(map(_is_number, grid[0]))
    others = [j for j in range(len(grid[0])) if j not in ends and grid[0][j]]
    named = [j for j in others if WEIGHTS.match(keyword(grid[0][j]))]
    repeats = len({(cells[ends[0]], cells[ends[1]]) for cells in grid}) < len(grid)
    if not named and (len(others) != 1 or repeats):
        raise InputError(
            "a list of moves needs one column of chances or counts; call it p or n. "
            "For a log of the states that were seen, use Chain.fit"
        )
    weight = (named or others)[0]
    moves: dict[str, dict[str, Fraction | float]] = {}
    outer = ""
    for row, cells in zip(rows[top:], grid[top:], strict=True):
        first, second = (cells[j] for j in sorted(ends))
        if not second and "total" in words(" ".join(cells)):
            continue
        outer = first or outer  # a pivot table names it once
        if not outer or not second:
            raise InputError(f"row {row.number}: a move needs a state at each end")
        source, target = (outer, second) if ends[0] < ends[1] else (second, outer)
        leaving = moves.setdefault(source, {})
        leaving[target] = leaving.get(target, 0) + _entry(cells[weight], row.number, weight + 1)
    columns = list(dict.fromkeys([*moves, *(state for each in moves.values() for state in each)]))
    entries = [[leaving.get(state, 0) for state in columns] for leaving in moves.values()]
    return pd.DataFrame(entries, list(moves), columns, dtype=object)


def _entry(cell: str, row: int, column: int) -> Fraction | float:
    if cell in ("", "-", "0"):
        return 0
    value = parse_number(cell)
    if value is None:
        cause = "is not a number. For a log of the states that were seen, use Chain.fit"
        if re.match(DATE, cell):
            cause = "is a date; a spreadsheet turns 1/6 into one unless you type =1/6"
        elif cell.startswith("="):
            cause = "is a formula with no saved value; open the workbook and save it again"
        raise InputError(f"row {row}, column {column}: {cell!r} {cause}")
    if value < 0:
        raise InputError(f"row {row}, column {column}: {cell!r} is negative")
    is_a_float = "/" not in cell and value.denominator > 10**12 and value < 1e300
    return float(value) if is_a_float else value
