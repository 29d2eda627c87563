"""The measurements that chapters share, on cases small enough for a hand."""

import pandas as pd
from pytest import approx

import monopoly as mp
from monopoly.report import ranks, study

US = mp.Model()


def march(*kinds):
    """One square on at each roll."""
    return mp.Model(
        mp.Board("march", [mp.Square(f"s{k}", kind) for k, kind in enumerate(kinds)]), dice=[[1]]
    )


def test_order_and_ties():
    series = pd.Series({"a": 0.1, "b": 0.3, "c": 0.1 + 0.2, "d": 0.5})
    assert ranks.order(series) == ["d", "b", "c", "a"] == ranks.order(series * 1e-20)
    assert ranks.tiers(series) == [["d"], ["b", "c"], ["a"]]
    assert ranks.out_of_place(pd.Series({"a": 9, "b": 2, "c": 3, "d": 1}), series) == ["a", "d"]


def test_the_opening():
    assert study.to_cover(march("go", "street", "plain")) == (["s1"], "property")
    assert study.to_cover(march("go", "plain")) == (["s0", "s1"], "square")
    model = march("go", *["plain"] * 8, "street")  # the first player needs 9; the others make 8
    assert [study.opening(model, players) for players in (1, 4)] == [9, 8]
    assert study.opening(US) == 72  # “Re-Analysis of Monopoly”


def test_margins_from_a_table_of_t():
    rows = pd.Series([1.0, 2, 3, 4, 5])  # a standard error of the root of a half
    assert mp.stats.margin(rows) == approx(2.776 * 0.5**0.5, rel=1e-3)
    assert mp.stats.margin(rows, claims=5) == approx(4.604 * 0.5**0.5, rel=1e-3)


def test_what_a_board_lacks():
    needs = ("prices", "groups", "cards", "ranking")
    assert not any(study.lacks(US, what) for what in needs)
    assert all("march" in study.lacks(march("go", "street", "railroad"), what) for what in needs)


def test_a_board_whose_salary_outruns_its_rent_has_no_winners():
    squares = [mp.Square("Go", "go"), *(mp.Square(n, "street", price=9, rent=[1]) for n in "ab")]
    assert "none of 200 games" in study.lacks(mp.Model(mp.Board("Rich", squares)), "winners")
    assert "no price" in study.lacks(
        mp.Model(mp.Board("Bare", [mp.Square("a", "street")])), "winners"
    )
    assert study.lacks(mp.Model(), "winners") == ""
