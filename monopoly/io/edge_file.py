"""Finding a list of moves in a table: a row for each, with from, to, and a chance or a count."""

import re
import warnings
from collections import defaultdict
from fractions import Fraction
from unicodedata import normalize

from ..errors import InputError
from .matrix_file import data_rows, entry, is_text
from .tables import Table, parse_number

ENDS = [
    {"from", "source", "src", "current", "before"},
    {"to", "target", "dest", "destination", "dst", "next", "after"},
]
WEIGHTS = [re.compile("p$|prob|chance|weight", re.I), re.compile("n$|count|freq", re.I)]
TIMES = {"time", "t", "timestamp", "date", "day", "week", "month", "year", "step", "period", "wave"}
IS_A_LOG = "this looks like a log of states, not a chain; read it with pandas, and use Chain.fit"
Column = tuple[str, ...]


def read_edges(table: Table) -> list[tuple[str, str, Fraction | float]]:
    """Each (from, to, chance), if `table` has a row for each move; otherwise nothing."""
    rows = [row for row in data_rows(table) if len(row.cells) > 1]
    width = max((len(row.cells) for row in rows), default=0)
    if len(rows) < 2 or width < 3:
        return []
    headed = len(rows[0].cells) == width and all(parse_number(c) is None for c in rows[0].cells)
    head, rows = (rows[0].cells, rows[1:]) if headed else ([""] * width, rows)
    columns = list(zip(*((row.cells + [""] * width)[:width] for row in rows), strict=True))
    if not (ends := _ends(head, columns)):
        return []
    weight = _weight(head, columns, ends)
    edges = []
    outer = ""
    for k, row in enumerate(rows):
        first, second = (columns[j][k] for j in sorted(ends))
        if not second and re.search(r"^$|\b(all|sum|total)\b", first, re.I):
            continue
        outer = first or outer  # merged cells name it once
        if not outer or not second:
            raise InputError(f"row {row.number}: a move needs a state at each end")
        a, b = (outer, second) if ends[0] < ends[1] else (second, outer)
        edges.append((a, b, entry(columns[weight][k], row.number, weight + 1)))
    _mention_spellings(edges)
    return edges


def _mention_spellings(edges: list[tuple[str, str, Fraction | float]]) -> None:
    """Aa and AA may be two states; but hardly if one of them is never entered, or never left."""
    sources = {edge[0] for edge in edges}
    targets = {edge[1] for edge in edges}
    spellings = defaultdict(list)
    for state in sorted(sources | targets):
        spellings[normalize("NFKC", state).casefold().rstrip(".")].append(state)
    for alike in spellings.values():
        if len(alike) > 1 and not all(state in sources and state in targets for state in alike):
            warnings.warn(f"{alike!r} are taken for different states", stacklevel=5)


def _ends(head: list[str], columns: list[Column]) -> list[int]:
    """The columns of from and to: by their headings, or else as the two that hold states."""
    words = [j for j, column in enumerate(columns) if all(map(is_text, column))]
    if len(words) < 2 and any(head) and set(columns[0]) >= set(head[1:]):
        return []  # a matrix, with its labels
    said = [set(re.findall(r"[a-z]+", re.sub(r"\B(?=[A-Z][a-z])", " ", h).lower())) for h in head]
    sources, targets = ([j for j, each in enumerate(said) if each & end] for end in ENDS)
    if len(sources) == len(targets) == 1 and sources != targets:
        return sources + targets
    is_long = len(columns[0]) not in (len(head), len(head) - 1)  # and so no matrix
    if is_long and any(each & TIMES for each in said):
        raise InputError(IS_A_LOG)
    rest = list(range(len(columns) == 4 and not head[0] and _counts_rows(columns[0]), len(columns)))
    numbered = len(columns[0]) + any(head) > 5 and all(map(str.isdecimal, columns[0] + columns[1]))
    if len(rest) != 3 or not (len(words) == 2 or (numbered and rest[0] == 0)):
        return []
    if len(words) == 1:  # a number for the subject, one for the time, and a state
        raise InputError(IS_A_LOG)
    ends = words or [0, 1]
    return ends[::-1] if ends[0] in targets or ends[1] in sources else ends


def _counts_rows(column: Column) -> bool:
    return column in [tuple(map(str, range(low, low + len(column)))) for low in (0, 1)]


def _weight(head: list[str], columns: list[Column], ends: list[int]) -> int:
    """The column that is named for it; or else the only one that could hold chances or counts."""
    numbers = [j for j, c in enumerate(columns) if j not in ends and any(map(parse_number, c))]
    for j in (j for name in WEIGHTS for j in numbers if name.match(head[j])):
        return j
    numbers = [j for j in numbers if j > min(ends) or not _counts_rows(columns[j])]
    moves = [move for move in zip(*(columns[j] for j in ends), strict=True) if all(move)]
    if len(numbers) != 1 or len(set(moves)) < len(moves):
        raise InputError(
            "a list of moves needs one column of chances or counts; call it p or n. "
            "For a log of the states that were seen, use Chain.fit"
        )
    return numbers[0]
