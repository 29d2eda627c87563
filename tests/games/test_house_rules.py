"""`rent_in_jail` and `richest_wins`, from positions that can be worked by hand."""

import pytest

import monopoly as mp
from monopoly import Position, Seat

ELM = mp.Square("Elm", "street", price=10, rent=[70])
RING = mp.Board("Ring", [mp.Square("Go", "go"), ELM, mp.Square("Jail", "jail")])


@pytest.mark.parametrize(
    "rule, where, rent", [(True, "In Jail", 70), (False, "In Jail", 0), (False, "Jail", 70)]
)
def test_only_a_prisoner_loses_its_rent(rule, where, rent):
    game = mp.Game(mp.Model(RING, dice=[[1]]), 2, rent_in_jail=rule)
    story = game.story(1, rounds=1, start=Position([Seat(500, "Go"), Seat(500, where, ["Elm"])]))
    assert story.amount[story.event == "rent"].sum() == rent


def test_a_careful_player_sees_the_rent_come_back():
    """It keeps the highest rent in hand, which is 70 again once the owner has left jail."""
    oak = mp.Square("Oak", "street", price=50, rent=[1])
    squares = [mp.Square("Go", "go"), mp.Square("Pine", "street", price=1, rent=[1]), oak]
    board = mp.Board("Ring", [*squares, mp.Square("Jail", "jail"), *map(mp.Square, "abc"), ELM])
    careful = mp.Player(reserve=0, caution=1)
    game = mp.Game(mp.Model(board, dice=[[1]]), [careful] * 2, auctions=False, rent_in_jail=False)
    start = Position([Seat(60, "Go"), Seat(500, "In Jail", ["Elm"])])
    assert list(game.story(1, rounds=2, start=start).query("event == 'buy'").square) == ["Pine"]


@pytest.mark.parametrize("cash, winner", [(1089, 0), (1090, -1), (1091, 1)])
def test_the_richest_wins(cash, winner):
    """70 in cash, 120 for brown, two hotels at 250, 200 for Short Line and half of Boardwalk."""
    owns = {"brown": "hotel", "Short Line": 0, "Boardwalk": 0}
    start = Position([Seat(70, None, owns, ["Boardwalk"]), Seat(cash), Seat(out=True)])
    played = mp.Game(players=3, richest_wins=True).play(1, rounds=0, start=start)
    assert played.winner.fillna(-1).tolist() == [winner] and played.left.tolist() == [2]
    assert mp.Game(players=3).play(1, rounds=0, start=start).winner.isna().all()
