"""What people call squares."""

from pathlib import Path

import pytest

import monopoly as mp
from monopoly import Position, Seat

CASES = Path(__file__).parents[1] / "cases"


US = mp.Model()


def test_table_talk():
    start = Position.read(CASES / "table_talk.toml")
    held = {square: holding[:2] for square, holding in start.holdings(US.board).items()}
    theirs = dict.fromkeys([34, 37, 39], (1, 0))
    assert held == dict.fromkeys([16, 18, 19], (0, 2)) | {25: (0, 0), 5: (0, 0)} | theirs
    seats = mp.Game().positions(1, 1, 0, start)[0].seats
    assert [seat.square for seat in seats] == ["Illinois Avenue", "St. Charles Place"]


def test_all_unknown_names_come_at_once():
    start = Position([Seat(0, "Bordwalk", ["Pennsylvania"]), Seat(owns=["Ventor"])])
    words = "(?s)Bordwalk.*Pennsylvania Railroad or Pennsylvania Avenue.*Ventor"
    with pytest.raises(mp.InputError, match=words):
        mp.Game().play(1, start=start)


@pytest.mark.parametrize("edition", mp.EDITIONS)
def test_each_name_that_the_board_prints_is_understood(edition):
    board = mp.Board.read(edition)
    assert [board.position(n) for n in mp.looks.short_names(board).values()] == list(range(40))


def test_each_word_may_be_cut_short():
    names = ["Penn Ave", "N. Carolina Ave", "Penn RR", "St Charles Pl"]
    assert [US.board.position(name) for name in names] == [34, 32, 15, 11]


def test_go_and_jail_never_mean_go_to_jail():
    kinds = {"Home": "go", "Lane": "plain", "Detention": "jail", "Go To Jail": "go_to_jail"}
    squares = [mp.Square(name, kind) for name, kind in kinds.items()]
    board = mp.Board("Ours", squares)
    assert [board.position(name) for name in ("Go", "jail", "Go To")] == [0, 2, 3]
    with pytest.raises(mp.InputError, match="'Go' is not known"):
        mp.Board("No Go", squares[1:]).position("Go")
