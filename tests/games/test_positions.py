"""Positions, their files, trades between them, and the rent that lies ahead."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import monopoly as mp
from monopoly import Position, Seat
from monopoly.cli import main

TABLE = Path(__file__).parents[1] / "released/table-1.toml"
US = mp.Board.read("us")


def test_a_file_of_format_1(tmp_path):
    position = Position.read(TABLE)
    north, south, west = position.seats
    assert (position.to_move, north.square, south.cash, west.jail_cards) == (0, "In Jail", 900, 1)
    held = position.holdings(US)
    assert (held[16], held[6], held[39], held[24]) == (
        (0, 0, False),
        (0, 1, False),
        (1, 0, True),
        (2, 3, False),
    )
    assert len(held) == 17 and Position.read(position.write(tmp_path / "t.toml")) == position


def test_positions_from_play_read_back(tmp_path):
    game = mp.Game(mp.Model(jail="stay"), jackpot=True)
    for k, position in enumerate(game.positions(40, seed=1, rounds=35)):
        assert Position.read(position.write(tmp_path / f"{k}.toml")) == position
        assert game.positions(1, seed=2, rounds=0, start=position) == [position]


def test_a_group_that_a_shortage_left_uneven_can_be_played_on(tmp_path):
    seats = [Seat(0, "Park", {"brown": "hotel"}), Seat(1000, "Free", ["Boardwalk"])]
    still = mp.Player(reserve=1e6, asks=None)
    game = mp.Game(mp.Model(dice=[[2]]), [still] * 2, houses=0)
    (after,) = game.positions(1, 1, 1, Position(seats))  # the rent takes a hotel, and leaves none
    assert after.seats[0].owns == {"Mediterranean Avenue": 0, "Baltic Avenue": "hotel"}
    assert game.positions(1, 1, 0, Position.read(after.write(tmp_path / "t.toml"))) == [after]


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("version = 1", "version = 2", "version: 2"),
        ("cash = 640", "csh = 640", "seat 0: key: 'csh'.*did you mean 'cash'"),
        ("cash = 640", "", "seat 0: cash: is missing"),
        ('to_move = "North"', "to_move = 3", "to_move, counted from 0"),
        ("red = 3", "red = 5", "seat 2.*'red'"),
        ("red = 3", 'red = 3, "Illinois Avenue" = 1', "even, and Illinois Avenue has only 1"),
        ("red = 3", "boardwalk = 0", "Boardwalk is held twice: by seat 1 and by seat 2"),
        ("red = 3", 'Illinois = 0, "illinois avenue" = 0', "Illinois Avenue is held twice"),
        ("red = 3", "red = 4, green = 4, pink = 2", "runs out of houses at Virginia Avenue"),
        ("red = 3", "Illinois = 1", "Illinois Avenue has buildings, but .* Kentucky Avenue"),
        ("railroads = 0", "railroads = 1", "Reading Railroad has buildings, but can take none"),
        (
            "jail_cards = 1",
            'mortgaged = "Indiana"',
            "has buildings, but Indiana Avenue is mortgaged",
        ),
        ("jail_cards = 1", 'mortgaged = "Baltic"', "Baltic Avenue is under mortgaged"),
        ("jail_cards = 1", "jail_cards = 3", "3 are held, of only 2"),
        ("red = 3", "Bordwalk = 0", "did you mean 'Boardwalk'"),
        ("jail_cards = 1", "mortgaged = {red = false}", "mortgaged: takes a list"),
        ("red = 3", "Go = 0", "Go cannot be owned"),
        ("square = 5", 'square = "Go To Jail"', "seat 2, square: no roll starts"),
    ],
)
def test_impossible_positions(tmp_path, old, new, words):
    (tmp_path / "t.toml").write_text(TABLE.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(mp.InputError, match=words):
        mp.Game().odds(1, start=Position.read(tmp_path / "t.toml"))


def test_a_trade():
    before = Position(
        [Seat(100, owns=["orange", "Boardwalk"], mortgaged=["orange"]), Seat(50, owns={"red": 1})]
    )
    after = before.trade(0, 1, gives=["new york avenue"], pays=-50).holdings(US)
    assert (after[19], after[18], after[21]) == ((1, 0, True), (0, 0, True), (1, 1, False))
    assert [seat.cash for seat in before.trade(0, 1, pays=-50).seats] == [150, 0]
    for deal, words in [
        ({"takes": "Illinois"}, "has buildings"),
        ({"gives": "Baltic"}, "does not hold Baltic"),
        ({"pays": 101}, "cannot pay"),
    ]:
        with pytest.raises(mp.InputError, match=words):
            before.trade(0, 1, **deal)
    odd = Position([Seat(owns=["Elm"], mortgaged=["ELM"]), Seat()]).trade(0, 1, gives="elm")
    assert odd.seats[1] == Seat(owns=["Elm"], mortgaged=["ELM"])


def test_a_trade_keeps_the_names_that_it_need_not_change():
    before = Position([Seat(owns=["orange", "green"], mortgaged=["green"]), Seat(owns=["red"])])
    after = before.trade(0, 1, gives="Green", takes="red")
    assert after.seats == (Seat(owns=["orange", "red"]), Seat(owns=["green"], mortgaged=["green"]))
    for board in (None, "uk"):
        after = before.trade(0, 1, gives="Vine", board=board)
        assert set(after.seats[0].owns) == {"Bow Street", "Marlborough Street", "green"}
    with pytest.raises(mp.InputError, match="board"):
        before.trade(0, 1, gives="green", board=mp.Model())


@pytest.mark.parametrize("seed", range(1, 5))
def test_noise_and_ties_are_no_range_of_prices(seed):
    even = Position([Seat(500, owns={"orange": 3}), Seat(500, owns={"red": 3})])
    assert mp.Game().prices(even, 0, 1, games=1000, seed=seed).empty
    giant = Seat(5000, owns=dict.fromkeys(["orange", "red", "green"], "hotel"))
    lost = Position([Seat(0, owns=["Baltic"]), giant, Seat(500, owns={"blue": 2})])
    assert mp.Game().prices(lost, 0, 1, "Baltic", games=500, seed=seed).empty


def test_the_same_dice_show_a_small_difference():
    game, start = mp.Game(), Position([Seat(500, owns=["orange"]), Seat(500, owns=["red"])])
    assert not game.compare(start, start, 500).change.any()
    change = game.compare(start, start.trade(1, 0, pays=10), 20_000, seed=1).loc[0]
    apart = 1.96 * np.sqrt(2 * change.before * (1 - change.before) / 20_000)
    assert change.low > 0 and change.high - change.change < 0.7 * apart


def test_the_prices_at_which_both_gain():
    game, deal = (
        mp.Game(players=[mp.Player(asks=None)] * 3),
        ("North", "South", "Atlantic", "New York"),
    )
    start = Position.read(TABLE)
    low, high = game.prices(start, *deal, games=6000, seed=1).price
    mirrored = game.prices(start, "South", "North", "New York", "Atlantic", games=6000, seed=1)
    assert mirrored.price.tolist() == approx([-high, -low], abs=10)
    for price, gains in (((low + high) / 2, [True, True]), (high + 250, [False, True])):
        table = game.compare(start, start.trade(*deal, price), 20_000, seed=2)
        assert (table.change[:2] > 0).tolist() == gains
    two = Position([Seat(500, owns={"orange": 3, "Short Line": 0}), Seat(500, owns={"red": 3})])
    assert mp.Game().prices(two, 0, 1, gives="Short Line", games=500, seed=1, rounds=10**4).empty


def test_a_dotted_name_without_quotes(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text("[[seats]]\ncash = 1\nowns = { St. James = 0 }\n[[seats]]\ncash = 1")
    with pytest.raises(mp.InputError, match='put a name with a dot in "quotes"'):
        Position.read(path)


def test_the_command(capsys, monkeypatch):
    assert main(["odds", str(TABLE), "--games", "2000", "--set", "jail=stay", "reserve=0"]) == 0
    game = mp.Game(mp.Model(jail="stay"), [mp.Player(reserve=0)] * 3)
    assert (
        f"{game.odds(2000, 1, start=Position.read(TABLE)).chance[2]:.1%}" in capsys.readouterr().out
    )
    trade = ["--trade", "north", "1", "--gives", "atlantic", "--takes", "new york", "--pays", "100"]
    assert main(["odds", str(TABLE), "--games", "8000", *trade, "--set", "asks=None"]) == 0
    assert "Both gain if North pays from" in capsys.readouterr().out
    monkeypatch.setattr(mp.Game, "prices", lambda *_, **__: pd.DataFrame())  # as with few games
    assert main(["odds", str(TABLE), "--games", "8000", *trade, "--set", "asks=None"]) == 0
    assert "Both gain at this price" in capsys.readouterr().out
    assert main(["odds", str(TABLE), "--gives", "atlantic"]) == 2


def test_exposure_against_every_pair_of_routes():
    model, rent = (
        mp.Model(),
        {"Tennessee Avenue": 550, "St. James Place": 550, "New York Avenue": 1000},
    )
    owned, expected = {"orange": 3, "New York Avenue": "hotel", "Electric Company": 1}, Counter()
    due = lambda r: rent.get(r.end, 4 * r.dice * (r.end == "Electric Company"))  # noqa: E731
    for a in model.routes(5).itertuples():
        for b in model.routes(
            "In Jail" if a.in_jail else mp.State(a.position, a.doubles)
        ).itertuples():
            expected[due(a) + due(b)] += float(a.probability * b.probability)
    assert mp.money.exposure(model, owned, 2, 5, fresh_throw=False).to_dict() == approx(
        dict(expected)
    )
    assert mp.money.exposure(model, owned, 0).to_dict() == {0: 1}
    printed = mp.money.exposure(model, {"Electric Company": 1}, 1)
    assert printed[70] == approx(1 / 6 / 16 / 6) and printed[48] == approx(1 / 36)
    with pytest.raises(mp.InputError, match="over the limit"):
        mp.money.exposure(model, owned, 10**6)


def test_positions_take_numpy_numbers_and_misses(tmp_path):
    seats = [Seat(np.int64(9), np.int64(3), np.array([1, 3]), np.array([1])), Seat(5, misses=1)]
    start = Position(seats, np.int64(1), np.float32(2), np.True_)
    again = Position.read(start.write(tmp_path / "table.toml"))
    assert again.holdings(US) == start.holdings(US) and again.uneven
    assert again.seats[1] == Seat(5, mp.State("In Jail", attempts=1))
    free = Position([Seat(5, "Baltic", misses=0), Seat(5)])
    assert mp.Game().positions(1, 1, 0, free)[0].seats[0].square == "Baltic Avenue"
    with pytest.raises(mp.InputError, match="seat 0, misses: only a prisoner"):
        mp.Game().play(1, start=replace(free, seats=[Seat(5, "Baltic", misses=1), Seat(5)]))
    with pytest.raises(mp.InputError, match="cash: .* too large"):
        mp.Game(cash=10**400)
