"""What users have stored still opens. tests/released holds a small file of each format."""

from fractions import Fraction
from pathlib import Path

import pytest

import monopoly as mp

HERE = Path(__file__).parent / "released"


def test_a_written_position_of_format_1():
    prisoner = mp.State("In Jail", attempts=2)
    owns = {"orange": "hotel", "St. James": 3, "Short Line": 0}
    seats = [
        mp.Seat(640.5, prisoner, owns, ["Short Line"], jail_cards=1, name="Zoë"),
        mp.Seat(90, 24, ["Boardwalk"]),
        mp.Seat(out=True),
    ]
    assert mp.Position.read(HERE / "formats-1/position.toml") == mp.Position(
        seats, 1, 75, uneven=True
    )


def test_board_files_of_format_1():
    board = mp.Board.read(HERE / "formats-1/board.toml")
    assert (board.name, board.currency, board.salary, board.fine) == ("Six squares", "£", 100, 20)
    assert board.squares[1] == mp.Square(
        "Café Row", "street", "brown", price=60, house=50, rent=[2, 10, 30, 90, 160, 250]
    )
    assert board.decks["luck"] == (
        mp.Card("Home you go", to=0),
        mp.Card(nearest="railroad", rent_factor=2),
        mp.Card(cash=50),
        mp.Card(copies=5),
    )
    for ending in ("csv", "xlsx"):
        assert mp.Board.read(HERE / f"formats-1/board.{ending}").squares == (
            mp.Square("Go", "go"),
            mp.Square("Café Row", "street", "brown", price=60, house=50, rent=[2, 10]),
            mp.Square("Levy", "tax", amount=75),
            mp.Square("Jail", "jail"),
        )


@pytest.mark.parametrize("path", sorted(HERE.glob("formats-1/matrix*")), ids=lambda path: path.name)
def test_matrices_of_format_1(path):
    chain = mp.Chain.read(path)
    assert list(chain.states) == ["=a", "Total", "é"]
    assert (chain.fractions() * 6).to_numpy().tolist() == [
        [2, 4, 0],
        [0, 3, 3],
        [Fraction(6), 0, 0],
    ]
