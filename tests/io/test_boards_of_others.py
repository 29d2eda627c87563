"""Tables of squares, drawn at random and written as people write them."""

import re

import pytest
from drawn import SEPARATORS, saved
from hypothesis import given, note, settings
from hypothesis import strategies as st

import monopoly as mp

pytestmark = pytest.mark.filterwarnings("error")
EXAMPLES = 150
separators = st.sampled_from([*SEPARATORS, None])
STREETS = [
    "Mill Lane",
    "Rue de l'Été",
    "Łódź",
    "東京",
    "The Angel, Islington",
    'The "Old" Mill',
    "42",
]
RENT_HEADINGS = [
    ["Rent", "Rent 1", "Rent 2", "Rent 3", "Rent 4", "Hotel"],
    ["Rent", "With 1 House", "With 2 Houses", "With 3 Houses", "With 4 Houses", "With Hotel"],
    ["Site only", "One house", "Two houses", "Three houses", "Four houses", "Rent with hotel"],
    ["rent_base", "rent_house_1", "rent_house_2", "rent_house_3", "rent_house_4", "rent_hotel"],
    ["Rent (unimproved)", "Rent (1)", "Rent (2)", "Rent (3)", "Rent (4)", "Rent (H)"],
]
MEANINGS = ["position", "name", "kind", "group", "price", "house"]
MEANINGS += ["rent", "rent1", "rent2", "rent3", "rent4", "hotel"]


@st.composite
def boards(draw):
    squares = [
        mp.Square("Jail", "jail"),
        mp.Square("Free Parking"),
        mp.Square("Go To Jail", "go_to_jail"),
        mp.Square("North Station", "railroad", price=200, rent=[25, 50]),
        mp.Square("Gas Works", "utility", price=150, rent=[4, 11]),
        mp.Square("Levy", "tax", amount=75),
    ]
    for name in draw(st.lists(st.sampled_from(STREETS), min_size=2, max_size=4, unique=True)):
        bare = draw(st.integers(1, 50))
        rent = [bare * factor for factor in (1, 5, 15, 40, 50, 60)]
        group = draw(st.sampled_from(["brown", "light blue"]))
        squares.append(mp.Square(name, "street", group, None, 10 * bare, 50, rent))
    return [mp.Square("Go", "go"), *draw(st.permutations(squares))]


@st.composite
def tables(draw, squares):
    """A header, in the order of MEANINGS, and a row for each square."""
    money = draw(st.sampled_from(["{}", "${:,}", "{} €", "£{:.2f}"]))
    corner = draw(st.sampled_from([None, "Corner", "Special"]))
    says_property = draw(st.booleans())
    first = draw(st.integers(0, 1))
    header = [
        draw(st.sampled_from(words))
        for words in (
            ["Position", "pos", "#", "Square"],
            ["Name", "title"],
            ["Kind", "TYPE"],
            ["Group", "Colour"],
            ["Price", "Cost"],
            ["House cost", "build_cost"],
        )
    ]
    rows = [header + draw(st.sampled_from(RENT_HEADINGS))]
    for k, square in enumerate(squares):
        kind, group = square.kind, square.group or ""
        if corner and kind in ("go", "jail", "plain", "go_to_jail"):
            kind = corner
        if says_property and kind in ("street", "railroad", "utility"):
            kind, group = "Property", group or kind
        amounts = [square.price or square.amount, square.house, *square.rent, *[None] * 6][:8]
        cells = [money.format(amount) if amount else "" for amount in amounts]
        rows.append([str(k + first), square.name, kind, group, *cells])
    return rows


@st.composite
def shuffled(draw, rows):
    columns = draw(st.permutations(range(len(rows[0]))))
    return [[row[j] for j in columns] for row in [rows[0], *draw(st.permutations(rows[1:]))]]


@settings(max_examples=EXAMPLES)
@given(st.data(), boards(), separators)
def test_a_table_reads_back(tmp_path_factory, data, squares, separator):
    table = data.draw(shuffled(data.draw(tables(squares))))
    if separator == " ":  # which leaves no way to write a blank
        table = [[cell or "-" for cell in row] for row in table]
    path = data.draw(saved(table, tmp_path_factory.mktemp("board"), separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    assert list(mp.Board.read(path).squares) == squares


@settings(max_examples=EXAMPLES)
@given(st.data(), boards(), st.sampled_from([",", ";", "\t", None]))
def test_a_doubtful_table_is_read_rightly_after_the_advice(
    tmp_path_factory, data, squares, separator
):
    """Some headings are foreign, a word for a kind is too, and another column numbers the rows."""
    table = data.draw(tables(squares))
    truth = {"rue": "street"} | {square.name: square.kind for square in squares}
    for j in data.draw(st.sets(st.integers(0, len(MEANINGS) - 1), max_size=3)):
        table[0][j] = f"Spalte {'ABCDEFGHIJKL'[j]}"
    truth |= dict(zip(table[0], MEANINGS, strict=True))
    if data.draw(st.booleans()):
        table = [[cell.replace("street", "rue") for cell in row] for row in table]
    if heading := data.draw(st.sampled_from([None, "ID", "Index", "Order", "Nummer"])):
        numbers = [heading, *map(str, data.draw(st.permutations(range(1, len(table)))))]
        table = [[*row, number] for row, number in zip(table, numbers, strict=True)]
    folder = tmp_path_factory.mktemp("board")
    path = data.draw(saved(data.draw(shuffled(table)), folder, separator))
    note(f"The file: {table if separator is None else path.read_bytes()}")
    for _ in range(4):
        try:
            assert list(mp.Board.read(path).squares) == squares
            return
        except mp.InputError as error:
            note(str(error))
            lines = "\n".join(re.findall("^    (.*)", str(error), re.MULTILINE))
        for word in re.findall(r'"([^"]+)" = "\?"', lines):
            meaning = f'"{truth[word]}"' if word in truth else "false"
            lines = lines.replace(f'"{word}" = "?"', f'"{word}" = {meaning}')
        path = folder / "board.toml"
        path.write_text(lines, "utf-8")
    pytest.fail("the advice led nowhere")
