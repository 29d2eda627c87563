"""Matrices and lists of moves, drawn at random and written as people write them."""

import re
from fractions import Fraction

import pytest
from drawn import SEPARATORS, chances, saved, weights
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

import monopoly as mp

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["dry", "wet", "Café", "α", "東京", "O'Hare", "New York", "H/T", "S1", "a,b", "state 2"]
EXAMPLES = 300
separators = st.sampled_from([*SEPARATORS, None])
FORMS = {  # of a weight out of 20
    "decimal": lambda k: f"{k / 20:g}",
    "padded": lambda k: f"{k / 20:.3f}",
    "exponent": lambda k: f"{k / 20:.6e}",
    "comma": lambda k: f"{k / 20:g}".replace(".", ","),
    "fraction": lambda k: str(Fraction(k, 20)),
    "percent": lambda k: f"{5 * k}%",
}


def labels(size):
    return st.lists(st.sampled_from(WORDS), min_size=size, max_size=size, unique=True)


def as_moves(chain):
    """{(from, to): chance}, which does not depend on the order of the states."""
    table = chain.fractions()
    return {(str(a), str(b)): p for a in table.index for b, p in table.loc[a].items() if p}


def moves_of(states, rows):
    pairs = zip(states, chances(rows), strict=True)
    return {(a, b): p for a, row in pairs for b, p in zip(states, row, strict=True) if p}


def follow_the_advice(path):
    """Each chain that a user gets by passing whatever a refusal says to pass."""
    found, waiting = [], [{}]
    while waiting:
        options = waiting.pop()
        try:
            found.append(mp.Chain.read(path, **options))
        except mp.InputError as error:
            note(f"{options}: {error}")
            for name, value in re.findall(r'(normalize|pair|by|totals)="?(\w+)', str(error))[:1]:
                if name not in options:
                    waiting.append(
                        options | {name: {"True": True, "False": False}.get(value, value)}
                    )
    return found


@st.composite
def cells(draw, rows, separator, are_counts):
    forms = [name for name in FORMS if (name, separator) != ("comma", " ")]
    form = str if are_counts else FORMS[draw(st.sampled_from(forms))]
    zero = form(0) if separator == " " or draw(st.booleans()) else ""
    return [[form(k) if k else zero for k in row] for row in rows], form


def with_totals(table, rows, form, end):
    """A labelled table, with a row and a column of totals after the labels or at the far end."""
    place = 1 if end == "first" else len(table)
    sums = ["Total", *(form(sum(row)) for row in rows)]
    table = [[*row[:place], total, *row[place:]] for row, total in zip(table, sums, strict=True)]
    line = ["Total", *(form(sum(column)) for column in zip(*rows, strict=True))]
    line.insert(place, form(sum(map(sum, rows))))
    return [*table[:place], line, *table[place:]]


@settings(max_examples=EXAMPLES)
@given(st.data(), st.integers(2, 5), separators, st.booleans())
def test_a_matrix_reads_back(tmp_path_factory, data, size, separator, are_counts):
    rows = data.draw(weights(size, None if are_counts else 20))
    sides = data.draw(st.sampled_from(["both", "both", "above", "beside", "neither", "numbered"]))
    states = data.draw(labels(size))
    if sides in ("neither", "numbered"):
        states = [str(k + (sides == "numbered")) for k in range(size)]
    order = data.draw(st.permutations(range(size))) if sides == "both" else range(size)
    shown = [[row[j] for j in order] for row in rows]
    table, form = data.draw(cells(shown, separator, are_counts))
    if sides in ("both", "beside", "numbered"):
        table = [[state, *row] for state, row in zip(states, table, strict=True)]
    if sides in ("both", "numbered"):
        corner = data.draw(st.sampled_from(["", "state", "from \\ to"]))
        table.insert(0, [corner, *(states[j] for j in order)])
        if end := data.draw(st.sampled_from([None, None, "first", "last"])):
            table = with_totals(table, shown, form, end)
    if sides == "above":
        table.insert(0, states)
    path = data.draw(saved(table, tmp_path_factory.mktemp("matrix"), separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    try:
        chain = mp.Chain.read(path, by="rows", normalize=are_counts)
    except mp.InputError as error:
        # Counts do not check themselves, so a few tables of them have two meanings.
        assert are_counts
        has_blanks = any("" in row[1:] or row[0] == "" for row in table[1:]) or "" in table[0]
        assert "holds the sums" in str(error) or (has_blanks and sides != "both"), error
    else:
        assert as_moves(chain) == moves_of(states, rows)


HEADERS = [
    ("from", "to", "p"),
    ("source", "target", "weight"),
    ("previous", "current", "count"),
    ("state", "next_state", "prob"),
    ("Today", "Tomorrow", "Freq"),
]


@st.composite
def move_lists(draw, separator):
    """The header, the rows, and the moves that they stand for."""
    size = draw(st.integers(2, 4))
    rows = draw(weights(size, 20))
    states = draw(labels(size) | st.just([str(k + 1) for k in range(size)]))
    texts, _ = draw(cells(rows, separator, are_counts=draw(st.booleans())))
    listed = [[a, b, texts[i][j]] for i, a in enumerate(states) for j, b in enumerate(states)]
    if draw(st.booleans()):
        listed = [each for each, weight in zip(listed, sum(rows, []), strict=True) if weight]
    return list(draw(st.sampled_from(HEADERS))), listed, moves_of(states, rows)


@settings(max_examples=EXAMPLES)
@given(st.data(), separators)
def test_a_list_of_moves_reads_back(tmp_path_factory, data, separator):
    header, listed, expected = data.draw(move_lists(separator))
    order = data.draw(st.permutations(range(3)))
    table = [[row[j] for j in order] for row in [header, *data.draw(st.permutations(listed))]]
    path = data.draw(saved(table, tmp_path_factory.mktemp("moves"), separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    assert as_moves(mp.Chain.read(path, by="rows", normalize=True)) == expected


@settings(max_examples=EXAMPLES // 2)
@given(st.data(), separators, st.sampled_from(["count_total", "n_from", "weight", "n", "year"]))
def test_a_second_column_of_numbers_misleads_nobody(tmp_path_factory, data, separator, heading):
    header, listed, expected = data.draw(move_lists(separator))
    assume(heading not in header)
    table = [[*row, str(data.draw(st.integers(1, 30)))] for row in listed]
    order = data.draw(st.permutations(range(4)))
    table = [[row[j] for j in order] for row in [[*header, heading], *table]]
    path = data.draw(saved(table, tmp_path_factory.mktemp("moves"), separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    for chain in follow_the_advice(path):
        assert as_moves(chain) == expected


@settings(max_examples=EXAMPLES)
@given(st.data(), st.integers(3, 5), separators, st.booleans())
def test_advice_on_an_odd_matrix_misleads_nobody(tmp_path_factory, data, size, separator, numbered):
    """A state is never left, or never entered; labels have prefixes; or a label has a slip."""
    rows = data.draw(weights(size, 20))
    states = [str(k + 1) for k in range(size)] if numbered else data.draw(labels(size))
    oddities = ["end", "start", "both"] + ([] if numbered else ["prefixes", "slip"])
    oddity = data.draw(st.sampled_from(oddities))
    kept_rows = list(range(size))
    kept_columns = list(data.draw(st.permutations(range(size))))
    if oddity in ("start", "both"):
        rows = [[0, row[0] + row[1], *row[2:]] for row in rows]
        kept_columns.remove(0)
    if oddity in ("end", "both"):
        rows[-1] = [0] * (size - 1) + [20]
        kept_rows.pop()
    side = [f"from {state}" if oddity == "prefixes" else state for state in states]
    head = [f"to {state}" if oddity == "prefixes" else state for state in states]
    if oddity == "slip":
        head[0] += "x"
    texts, _ = data.draw(cells(rows, separator, are_counts=data.draw(st.booleans())))
    table = [[data.draw(st.sampled_from(["", "from"])), *(head[j] for j in kept_columns)]]
    table += [[side[i], *(texts[i][j] for j in kept_columns)] for i in kept_rows]
    path = data.draw(saved(table, tmp_path_factory.mktemp("odd"), separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    for chain in follow_the_advice(path):
        assert as_moves(chain) == moves_of(states, rows)
