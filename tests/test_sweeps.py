from types import MappingProxyType

import pandas as pd
import pytest
from pytest import approx

import monopoly as mp

US = mp.Board.read("us")


def test_the_standard_race():
    row = mp.sweep({"usual": mp.Model()}).loc["usual"]
    assert row.leaders == ("Jail", "Illinois Avenue", "Go")
    assert (row.top_settles, row.all_settle) == (590, 3143)  # “Re-Analysis of Monopoly”
    assert (row.winner, row.loser) == ("Go", "New York Avenue")
    assert row.gap == approx(0.03096123 - 0.03085169, abs=2e-8)  # Butler's
    assert 589 < row.head_start / row.gap < 590


def test_what_does_not_exist_is_missing():
    found = mp.sweep({"no race": mp.Model()}, top=1)
    assert found.leaders["no race"] == ("Jail",) and pd.isna(found.gap["no race"])
    assert list(mp.sweep({})) == list(found) and found.top_settles.dtype == "Int64"


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: mp.sweep([mp.Model()]), "label: model"),
        (lambda: mp.sweep({"a": US}), "'a': needs a Model"),
        (lambda: mp.sweep({"a": mp.Model()}, start="Gooo"), "start"),
        (lambda: US.with_deck("chanse", []), "did you mean 'chance'"),
        (lambda: US.with_deck("chance", []), "empty"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(mp.InputError, match=words):
        call()


def test_the_leaders_are_those_that_the_start_leads_to():
    ring = mp.Board("ring", [mp.Square(name) for name in "abcdef"])
    row = mp.sweep({"ring": mp.Model(ring, dice=[[2, 4]])}, start=1).loc["ring"]
    assert row.leaders == ("b", "d", "f")


def test_the_race_nearest_to_a_pole():
    cards = dict.fromkeys(US.decks["chance"], 317) | {mp.Card(): 657}
    row = mp.sweep({"near": mp.Model(US.with_deck("chance", cards))}).loc["near"]
    assert (row.top_settles, row.winner, row.loser) == (118_619_482, "Go", "New York Avenue")
    assert row.head_start / row.gap == approx(118_619_481.5, abs=0.5)


def test_a_deck_may_be_cards_with_their_counts():
    counted = US.with_deck("chest", {mp.Card(jail=True): 1, mp.Card(): 31, mp.Card(by=1): 0})
    listed = US.with_deck("chest", [mp.Card(jail=True), *[mp.Card()] * 31])
    assert mp.Model(counted).steady_state().tolist() == approx(
        mp.Model(listed).steady_state().tolist()
    )
    assert mp.Model(counted).steady_state()["Jail"] == approx(0.0598, abs=5e-5)


@pytest.mark.parametrize(
    "call",
    [
        lambda: US.with_deck("chest", {mp.Card(): 0.5}),
        lambda: mp.Model().hitting_time({"Boardwalk": 2}),
        lambda: mp.Model().cover_times(squares={"orange": 3}),
        lambda: mp.Model().expected_cover_time({"orange": 3}),
        lambda: mp.Model().trace([(3, 4)], {"Advance to Go": 2}),
        lambda: mp.Model().trace({(1, 2): 2}),
        lambda: mp.Model(dice=[MappingProxyType({1: 5, 2: 1})]),
        lambda: mp.Chain([[0, 1], [1, 0]], {0: "dry", 1: "wet"}),
        lambda: mp.Chain([[0, 1], [1, 0]]).hitting_time({0: 1, 1: 0}),
        lambda: mp.Chain.fit([{"a": 1, "b": 2}, {"b": 1, "a": 2}]),
        lambda: mp.Game(players={mp.Player(): 3, mp.Player(asks=3): 1}),
        lambda: mp.Game().positions({1: 2}, seed=1, rounds=0),
        lambda: mp.export.write_rows([{"name": "Ada"}], "never written.csv"),
    ],
)
def test_no_call_takes_only_the_keys_of_a_dict(call):
    with pytest.raises(mp.InputError):
        call()


@pytest.mark.parametrize("labels", [["leave", "stay"], [False, True], [("a", 1), ("b", 2)]])
def test_labels_that_are_no_numbers_get_a_dot_each(labels):
    models = [mp.Model(jail="leave"), mp.Model(jail="stay")]
    ax = mp.plots.settling(mp.sweep(dict(zip(labels, models, strict=True))))
    assert [text.get_text() for text in ax.get_xticklabels()] == list(map(str, labels))
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[0, 590]], [[1, 153]]]


def test_the_line_follows_the_labels_in_rising_order():
    lines = []
    for order in [(2, 3, 4, 5), (4, 2, 5, 3)]:
        ax = mp.plots.settling(mp.sweep({k: mp.Model(max_doubles=k) for k in order}))
        lines.append([line.get_xydata().tolist() for line in ax.lines])
    assert lines[0] == lines[1]
