"""Figures from the publications that the report cites, and from independent calculations."""

from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import monopoly as mp
from monopoly.report.published import BUTLER, COLLINS, PRATT

LEAVE, STAY = mp.Model(), mp.Model(jail="stay")


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_butlers_and_collinss_tables(jail):
    assert mp.Model(jail=jail).steady_state().tolist() == approx(BUTLER[jail], abs=1e-8)
    collins = mp.Model(jail=jail, jail_doubles_roll_again=True).steady_state(split_jail=True)
    assert (100 * collins).tolist() == approx(COLLINS[jail], abs=1e-4)


@pytest.mark.parametrize(
    "model, rolls, jailed", [(LEAVE, 1.1866239585, 0.069254), (STAY, 1.1658963640, 0.130187)]
)
def test_turns(model, rolls, jailed):
    assert model.steady_state("turn", "stops").sum() == approx(rolls, abs=1e-10)
    assert model.steady_state("turn")["Jail"] == approx(jailed, abs=1e-6)
    assert model.chain("turn").steady_state().filter(like="Jail").sum() == approx(jailed, abs=1e-6)


def test_the_re_analysis():
    assert (LEAVE.settling_time(3), LEAVE.settling_time()) == (590, 3143)
    assert list(LEAVE.visits(72).nlargest(3).index) == [
        "Jail",
        "Illinois Avenue",
        "New York Avenue",
    ]
    early, late = (LEAVE.by_group(s) for s in (LEAVE.visits(72) / 72, LEAVE.steady_state()))
    assert early[["pink", "green"]].tolist() == approx([0.07672, 0.07644], abs=5e-6)
    assert late[["pink", "green"]].tolist() == approx([0.07539, 0.07803], abs=5e-6)


@pytest.mark.parametrize("players, mean", [(2, 71.9), (3, 48.0), (4, 36.0)])
def test_the_opening(players, mean):
    rolls = LEAVE.cover_times(players, seed=5)
    assert rolls.shape == (100_000, players)
    assert rolls.to_numpy().mean() == approx(mean, abs=0.3)


def test_the_glossary():
    ends, arrivals = (STAY.steady_state(count=c, exact=True) for c in ("ends", "arrivals"))
    assert (ends != arrivals).sum() == 8
    assert list(arrivals[["Go To Jail", "Jail"]].astype(float)) == approx(
        [0.02488, 0.05855], abs=5e-6
    )
    locked, sent = (
        STAY.steady_state("roll", c, True, True)["In Jail"] for c in ("ends", "arrivals")
    )
    assert locked / sent == 1 + Fraction(5, 6) + Fraction(5, 6) ** 2
    assert [STAY.jail_risk(s) for s in (4, 23, mp.State(23, 2))] == [1 / 288, 11 / 64, 97 / 288]
    assert min(STAY.jail_risk(mp.State(s, 2)) for s in range(40) if s != 30) >= 1 / 6


def test_project_euler_and_dunbar():
    for sides, top in ((6, [10, 24, 0]), (4, [10, 15, 24])):
        assert list(np.argsort(-mp.Model(dice=(sides, sides)).steady_state().to_numpy())[:3]) == top
    forty = mp.Model(max_doubles=None)
    assert len(forty.states) == 40
    assert forty.steady_state().nlargest(3).tolist() == approx(
        [0.05896420, 0.03187795, 0.03113803], abs=1e-8
    )


def test_dunbars_four_squares():
    squares = [
        mp.Square("Jail", "jail"),
        mp.Square("Police", "go_to_jail"),
        mp.Square("Chest", "card", deck="chest"),
        mp.Square("Go", "go"),
    ]
    deck = [mp.Card(jail=True), mp.Card(to="Go"), mp.Card(copies=14)]
    model = mp.Model(mp.Board("Tiny", squares, {"chest": deck}), dice=[[1, 2]])
    assert list(27 * model.steady_state(exact=True)) == [16, 0, 7, 4]


def test_the_procedure():
    assert mp.classroom.chain().steady_state()["Jail"] == approx(0.063089, abs=5e-7)
    assert mp.classroom.chain(redraw=False).steady_state()["Jail"] == approx(0.062997, abs=5e-7)
    matrix = mp.classroom.chain().fractions()
    assert matrix.iloc[13, 24] == (Fraction(2, 36) + Fraction(4, 36) / 16) * Fraction(215, 216)


def test_collinss_rents():
    rents = {level: mp.money.rent(LEAVE, level, fresh_throw=False) for level in mp.money.LEVELS}
    for position, printed in COLLINS["rent"].items():
        kind, label = LEAVE.board.squares[int(position)].kind, LEAVE.board.labels[int(position)]
        levels = mp.money.LEVELS if kind == "street" else range(1, len(printed) + 1)
        tolerance = 3e-3 if kind == "utility" else 2e-4
        assert [rents[level][label] for level in levels] == approx(printed, abs=tolerance)


@pytest.mark.parametrize("jail, salary", [("leave", 34.647), ("stay", 32.725)])
def test_income_from_the_bank(jail, salary):
    income, pratt = mp.money.bank_income(mp.Model("us-classic", jail)), PRATT[jail]
    assert income["salary"] == approx(salary, abs=5e-4)
    expected = [pratt["taxes"], pratt["chest"] + pratt["chance"], pratt["bail"]]
    assert income[["taxes", "cards", "bail"]].tolist() == approx(expected, abs=2e-5)
