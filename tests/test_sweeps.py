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
