"""Tables of squares in other people's words."""

from pathlib import Path

import pytest
from pytest import approx

import monopoly as mp

CASES = Path(__file__).parents[1] / "cases"


pytestmark = pytest.mark.filterwarnings("error")


def coin(path, **options):
    return mp.Model(mp.Board.read(path, **options), dice=[[1, 2]])


def test_a_column_of_positions_under_another_name(file):
    with pytest.raises(mp.InputError, match="no 'position' column.*'numero'.*columns="):
        coin(file("board_position_heading.csv"))
    stated = coin(file("board_position_heading.csv"), columns={"numero": "position"})
    assert stated.board.labels[-1] == "Off you go"
    assert (
        coin(file("board_position_heading.csv"), columns={"numero": None}).board.labels[-1]
        == "Oak Row"
    )


def test_a_column_of_groups_under_another_name(file):
    with pytest.raises(mp.InputError, match="no 'group' column.*'series'"):
        coin(file("board_group_heading.csv"))
    model = coin(file("board_group_heading.csv"), columns={"series": "group"})
    assert mp.money.payback(model).loc["Ash Row", 1] == approx(10)


@pytest.mark.parametrize("name, sign", [("rent_full_set.csv", "$"), ("rent_in_brackets.csv", "£")])
def test_words_in_brackets_are_part_of_a_heading(name, sign):
    board = mp.Board.read(CASES / name)
    rent = [2, 10, 30, 90, 160, 250]
    assert board.squares[1] == mp.Square("Mill Lane", "street", "brown", None, 60, 50, rent)
    assert board.currency == sign


def test_names_against_kinds(file):
    with pytest.warns(UserWarning, match="despite its name") as caught:
        mp.Board.read(file("board_names_against_kinds.csv"))
    assert "'Go') is of kind plain" in str(caught[0].message)


def test_other_money(file):
    with pytest.warns(UserWarning, match="salary="):
        mp.Board.read(file("board_other_money.csv"))
    model = coin(file("board_other_money.csv"), salary=4000, fine=1000, currency="kr")
    assert (model.board.fine, model.board.currency) == (1000, "kr")
    assert mp.money.bank_income(model)["salary"] == approx(4000 * 1.5 / 4)


@pytest.mark.parametrize(
    "text, words",
    [
        ("board_no_header.csv", "no 'name' column"),
        ("board_french.csv", "no 'name' column.*'nom'.*columns="),
        ("unknown_heading.csv", "no 'rent' column.*'Site'.*columns="),
        ("name,kind,price,Price\nAsh,street,50,60\n", "one meaning"),
        ("name,kind,houses\nAsh,street,50\n", r"columns=\{'houses': 'house"),
        (
            "name,kind\nA,rue\nB,gare\nC,rue\nD,impôt\n",
            "row 2, kind: 'rue'.*'gare', 'impôt'.*kinds=",
        ),
    ],
)
def test_boards_that_are_refused(file, text, words):
    with pytest.raises(mp.InputError, match=words):
        mp.Board.read(file(text))


def test_boards_in_other_words(file):
    assert mp.Board.read(file("board_french.csv"), columns={"nom": "name"}).labels[1] == "Rue Basse"
    assert mp.Board.read(file("board_houses_column.csv")).squares[1] == mp.Square(
        "Ash Row", "street"
    )
    assert mp.Board.read(file("board_visiting_jail.csv")).jail == 1
    text = "name,kind\nA,rue\nB,Jail corner\nC,SendToJail\nD,Tax square\nE,ColorProperty\n"
    kinds = [square.kind for square in mp.Board.read(file(text), kinds={"Rue": "street"}).squares]
    assert kinds == ["street", "jail", "go_to_jail", "tax", "street"]
    with pytest.raises(mp.InputError, match="'nam' is not known; did you mean 'name'"):
        mp.Board.read(file("board_visiting_jail.csv"), columns={"nam": "name"})
