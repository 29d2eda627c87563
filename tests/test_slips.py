"""People's own data, words and slips: each gives the right answer, or a message."""

import re
import warnings
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import monopoly as mp
from monopoly import Position, Seat
from monopoly.chain import passage, walk

CASES = Path(__file__).parent / "cases"
US = mp.Model()
LOANS = {"good": [1, 2, 1], "late": [1, 0, 2], "lost": [0, 0, 0]}


@pytest.mark.filterwarnings("ignore:no move leads")
@pytest.mark.parametrize("name, recipe", [("long_log.csv", 0), ("wide_log.csv", 1)])
def test_the_recipes_for_a_table_work_as_printed(name, recipe):
    log = pd.read_csv(CASES / name).iloc[::-1]
    for table in (log, log.itertuples()):
        with pytest.raises(mp.InputError) as refusal:
            mp.Chain.fit(table)
        chain = eval(re.findall("`(.+?)`", str(refusal.value))[recipe], {"mp": mp, "log": log})
        assert chain.counts.T.to_dict("list") == LOANS


@pytest.mark.parametrize("changes", [{}, {"good": 1, "late": 2, "lost": 3}, {"\n1": "\na"}])
def test_a_log_is_no_list_of_moves(changes, tmp_path):
    text = (CASES / "long_log.csv").read_text("utf-8")
    for old, new in changes.items():
        text = text.replace(old, str(new))
    (tmp_path / "log.csv").write_text(text, "utf-8")
    with pytest.raises(mp.InputError, match="log of the states.*Chain.fit"):
        mp.Chain.read(tmp_path / "log.csv")


@pytest.mark.filterwarnings("ignore:no move leads")
@pytest.mark.parametrize(
    "log, words",
    [
        (["dry", "wet", "NA", "wet", "-", "dry", "", "dry"], r"\['NA', '-', ''\].* make them None"),
        ("dry wet wet dry", "split"),
        ("log.csv", "read its file"),
        (pd.Series(list("abba"), pd.MultiIndex.from_product([[1, 2], [1, 2]])), "groupby"),
    ],
)
def test_a_doubtful_log_gets_a_warning(log, words):
    with pytest.warns(UserWarning, match=words):
        mp.Chain.fit(log)


def test_letters_and_masks_need_no_warning():
    masked = np.ma.masked_equal([1, 2, 9, 2, 1], 9)
    with warnings.catch_warnings(action="error"):
        assert mp.Chain.fit("aabba").counts.to_numpy().tolist() == [[1, 1], [1, 1]]
        for log in (masked, [masked], masked[None]):
            assert mp.Chain.fit(log).counts.to_numpy().tolist() == [[0, 1], [1, 0]]


def test_a_table_of_counts():
    chain, counts = mp.Chain([[0.8, 0.2], [0.25, 0.75]], ["a", "b"]), [[60, 20], [25, 95]]
    labelled = pd.DataFrame(counts, ["a", "b"], ["a", "b"]).iloc[::-1]
    for table in (counts, labelled):
        assert chain.test(counts=table) == approx((2.337814, 2, 0.310706), abs=1e-6)
    small = chain.test(counts=[[4, 6], [0, 0]]).pvalue  # none at all would be less surprising
    assert small == approx(stats.binom.sf(5, 10, 0.2), abs=0.004)
    with pytest.raises(mp.InputError, match="goes in counts="):
        chain.test(counts)
    with pytest.raises(mp.InputError, match="whole numbers"):
        chain.test(counts=chain.matrix)


def test_the_chance_of_getting_there_first():
    fair = mp.Chain.from_rule(0, lambda k: [(abs(k - 1), 0.5), (9 - abs(8 - k), 0.5)])
    assert fair.hitting_chance(9, 0, exact=True).tolist() == [Fraction(k, 9) for k in range(10)]
    assert fair.hitting_chance(5, [3, 8]).tolist() == approx(
        [0] * 4 + [1 / 2, 1, 2 / 3, 1 / 3, 0, 0]
    )
    trap = mp.Chain([[0.5, 0.1, 0.2, 0.2], *np.eye(4)[1:]])
    assert trap.hitting_chance(1, 2).tolist() == approx([0.2, 1, 0, 0])


@pytest.mark.parametrize(
    "name, states", [("r_console.txt", "1 2 3"), ("numbered_columns.csv", "up flat down")]
)
def test_matrices_with_numbered_sides(name, states):
    steady = mp.Chain.read(CASES / name).steady_state()
    assert steady.to_dict() == approx(dict(zip(states.split(), [0.4, 0.4, 0.2], strict=True)))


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


def test_names_and_short_spans_in_plots():
    assert US.after(1, "vermont").equals(US.after(1, 8))
    assert mp.plots.lead(US, "go", "New York")[1].texts[0].get_text() == "589.98"
    assert mp.plots.race(US, rolls=20).get_xlim() == approx((1, 20))


@pytest.mark.parametrize("leak", [1e-9, 1e-20, 1e-40, 1e-100])
def test_the_variance_of_a_very_long_wait(leak):
    chain = mp.Chain([[0.3, 0.7 - leak, leak], [0.6, 0.4, 0], [0, 0, 1]])
    exact = chain.hitting_variance(2, exact=True).astype(float)
    assert chain.hitting_variance(2).tolist() == approx(exact.tolist(), rel=1e-6)


def test_a_budget_from_the_ladder_buys_that_step():
    street = mp.Square("Elm", "street", "red", price=0.7, house=0.1, rent=[1, 3, 5, 7])
    model = mp.Model(mp.Board("Cheap", [mp.Square("Go", "go"), street]), dice=[[1, 2]])
    for step in mp.money.ladder(model).itertuples():
        assert mp.money.best_buy(model, step.cost).step.item() == step.step
    assert mp.money.best_buy(model, 0.7 + 0.1).step.item() == "1 house"


def test_very_many_laps_are_all_paid():
    street = mp.Square("Elm", "street", price=1, rent=[1])
    board = mp.Board("Two", [mp.Square("Go", "go"), street], salary=1)
    model = mp.Model(board, dice=[[10_000]] * 8, max_doubles=None)
    assert mp.Game(model, 2).story(1, rounds=1).query("event == 'salary'").amount.max() == 40_000


def test_a_test_does_not_wait_for_an_end_that_never_comes(monkeypatch):
    steps, count_moves = [], walk.count_moves

    def counting(*arguments):
        count_moves(*arguments)
        steps.append(arguments[-1].sum())

    monkeypatch.setattr(walk, "count_moves", counting)
    chain = mp.Chain([[0.5, 0.5 - 1e-9, 1e-9], [0.5, 0.5, 0], [0, 0, 1]])
    assert chain.test([0, 1] * 500 + [0, 2]).pvalue < 0.001
    assert sum(steps) < 10**8 and max(steps) <= 10**7  # Ctrl-C gets a turn between two calls


def test_passage_times_on_a_long_ring_take_one_solve(monkeypatch):
    monkeypatch.setattr(passage, "hitting_time", None)
    size = 2100
    ring = mp.Chain((np.roll(np.eye(size), 1, 0) + np.roll(np.eye(size), -1, 0)) / 2)
    apart = np.arange(1, size)
    assert ring.passage_times().iloc[7].to_numpy()[(7 + apart) % size] == approx(
        apart * apart[::-1]
    )


def test_positions_take_numpy_numbers_and_misses(tmp_path):
    seats = [Seat(np.int64(9), np.int64(3), np.array([1, 3]), np.array([1])), Seat(5, misses=1)]
    start = Position(seats, np.int64(1), np.float32(2), np.True_)
    again = Position.read(start.write(tmp_path / "table.toml"))
    assert again.holdings(US.board) == start.holdings(US.board) and again.uneven
    assert again.seats[1] == Seat(5, mp.State("In Jail", attempts=1))
    free = Position([Seat(5, "Baltic", misses=0), Seat(5)])
    assert mp.Game().positions(1, 1, 0, free)[0].seats[0].square == "Baltic Avenue"
    with pytest.raises(mp.InputError, match="seat 0, misses: only a prisoner"):
        mp.Game().play(1, start=replace(free, seats=[Seat(5, "Baltic", misses=1), Seat(5)]))
    with pytest.raises(mp.InputError, match="cash: .* too large"):
        mp.Game(cash=10**400)
