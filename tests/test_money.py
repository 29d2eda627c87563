from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import milp

import monopoly as mp
from monopoly.report.published import BUTLER, COLLINS, PRATT

US, SHARE = mp.Model(), BUTLER["leave"]


def test_payback_by_hand_from_butlers_shares():
    payback = mp.money.payback(US)
    assert payback.loc["New York Avenue", 3] == approx(100 / (380 * SHARE[19]))
    assert payback.loc["Boardwalk", "single"] == approx(400 / (50 * SHARE[39]))
    assert payback.loc["Boardwalk", "set"] == approx(400 / (100 * SHARE[39] + 35 * SHARE[37]))
    alone = 0.7189 + (SHARE[7] + SHARE[36]) / 6 * (70 - 4 * 7)  # one card, where six stay put
    both = 1.9849 + 1.7972  # Collins's; ten times a new throw is about ten times the old one
    assert payback.loc["Water Works", "set"] == approx(150 / (both - alone), rel=2e-3)
    others = sum(COLLINS["rent"][k][3] - COLLINS["rent"][k][2] for k in ("5", "15", "25"))
    last = 200 / (COLLINS["rent"]["35"][3] + others)
    assert payback.loc["Short Line", [4, "set"]].tolist() == approx([last, last], rel=1e-4)
    assert np.isnan(payback.loc["Short Line", "hotel"])


def test_one_roll_by_hand():
    # From Go, only a seven and then a card reaches Pennsylvania Railroad: double rent.
    single = mp.money.rent(US, "single", rolls=1, fresh_throw=False)
    assert single["Pennsylvania Railroad"] == approx(1 / 6 * 2 / 16 * 50)
    assert single["Electric Company"] == approx(1 / 36 * 4 * 12 + 1 / 6 / 16 * 4 * 7)
    printed = mp.money.rent(US, "single", rolls=1, start=1)
    assert printed["Electric Company"] == approx(2 / 36 * 4 * 11 + 5 / 36 / 16 * 10 * 7)


def test_a_finite_game_by_hand():
    # A coin moves one or two. From Go, rolls 1 and 2 end on Elm with chances 1/2 and 1/4.
    elm = mp.Square("Elm", "street", price=1, rent=[80])
    model = ring(mp.Square("Go", "go"), elm, mp.Square("Inn"), dice=[2])
    assert mp.money.rent(model, "single", 2)["Elm"] == approx(80 * (1 / 2 + 1 / 4) / 2)
    assert mp.money.rent(model, "single", 2, "Elm")["Elm"] == approx(80 * (0 + 1 / 2) / 2)


def test_going_back_to_a_square_pays_no_salary():
    classic = mp.Model("uk-classic", dice=[[7]])  # from 10 to the Chest, where one card is to Go
    assert mp.money.bank_income(classic, 1, 10)["salary"] == approx(200 / 16)
    assert mp.money.bank_income(US, per="lap")["salary"] == approx(200)


def test_the_ladder_ends_with_hotels_everywhere():
    top = mp.money.ladder(US).groupby("group").last()
    assert top.loc["blue"].tolist() == [
        "2 hotels",
        2750,
        approx(1500 * SHARE[37] + 2000 * SHARE[39]),
    ]
    assert top.loc["railroads"].tolist() == ["4 owned", 800, approx(24.6165, abs=1e-3)]


def test_stay_or_pay_by_hand():
    costs = mp.money.stay_or_pay(US, {"Boardwalk": "hotel"})
    assert costs.rent["leave"] == approx(2000 * SHARE[39] * 1.1866239585)
    assert costs.rent["stay"] == approx(2000 * BUTLER["stay"][39] * 1.1658963640)
    assert mp.money.stay_or_pay(US, {}).cost.idxmin() == "leave"


def test_a_named_property_overrides_its_group():
    mixed = mp.money.stay_or_pay(US, {"New York Avenue": "hotel", "orange": 3}).rent["leave"]
    assert mixed == approx((550 * (SHARE[16] + SHARE[18]) + 1000 * SHARE[19]) * 1.1866239585)


def test_refusals():
    squares = [replace(square, price=None) for square in US.board.squares]
    with pytest.raises(mp.InputError, match="no price for 'Mediterranean Avenue'"):
        mp.money.payback(US.replace(board=replace(US.board, squares=squares)))
    with pytest.raises(mp.InputError, match="did you mean 'hotel'"):
        mp.money.rent(US, "hotels")
    with pytest.raises(mp.InputError, match="no rent at level"):
        mp.money.stay_or_pay(US, {"railroads": "hotel"})


def test_the_best_buy_spreads_over_groups():
    buy = mp.money.best_buy(US, 2750)
    light_blue = 550 * (SHARE[6] + SHARE[8]) + 600 * SHARE[9]
    orange = 550 * SHARE[16] + 750 * SHARE[18] + 800 * SHARE[19]
    assert buy.step.to_dict() == {"light blue": "3 hotels", "orange": "11 houses"}
    assert buy.rent.tolist() == approx([light_blue, orange]) and buy.cost.sum() == 2730
    assert mp.money.best_buy(US, 119).empty
    with pytest.raises(mp.InputError, match="budget"):
        mp.money.best_buy(US, -1)


@pytest.mark.parametrize("budget", [120, 449.5, 1000, 3333, 6000, 10**6])
@pytest.mark.parametrize("rolls", [None, 5])
def test_the_best_buy_against_integer_programming(budget, rolls):
    steps = mp.money.ladder(US, rolls)
    one_each = pd.get_dummies(steps.group).T.to_numpy(float)
    limits = [(one_each, 0, 1), (steps.cost.to_numpy(), 0, budget)]
    best = milp(-steps.rent, constraints=limits, integrality=1, options={"mip_rel_gap": 0})
    buy = mp.money.best_buy(US, budget, rolls)
    assert buy.rent.sum() == approx(-best.fun) and buy.cost.sum() <= budget and buy.index.is_unique


def ring(*squares, **rules):
    return mp.Model(mp.Board("ring", list(squares)), **{"dice": [len(squares)]} | rules)


def test_a_railroad_raises_the_rent_of_the_others():
    """Each of five squares has a fifth of the rolls."""
    lines = [mp.Square(f"r{k}", "railroad", price=60, rent=[10, 30, 70, 150]) for k in range(4)]
    totals = np.array([0, 1 * 10, 2 * 30, 3 * 70, 4 * 150]) / 5
    payback = mp.money.payback(ring(mp.Square("Go", "go"), *lines))
    assert payback.loc["r2", [1, 2, 3, 4]].tolist() == approx(60 / np.diff(totals))


def test_the_ladder_builds_on_the_best_street_first():
    first = mp.money.ladder(US).query("group == 'orange'").rent.diff().iloc[1:4]
    assert first.tolist() == approx([48 * SHARE[19], 42 * SHARE[18], 42 * SHARE[16]], rel=1e-6)
    lines = mp.money.ladder(US).query("group == 'railroads'")
    assert lines.rent.iloc[0] == approx(COLLINS["rent"]["25"][0], abs=1e-4)


def test_a_turn_is_more_than_a_roll():
    """Pratt's taxes and bail a roll, and Butler's rolls a turn."""
    classic = mp.Model("us-classic")
    a_turn = mp.money.bank_income(classic, per="turn")
    assert a_turn["taxes"] == approx(PRATT["leave"]["taxes"] * 1.1866239585, rel=1e-5)
    bank = mp.money.stay_or_pay(classic, {}).bank
    for policy, rolls, salary in (("leave", 1.1866239585, 34.647), ("stay", 1.1658963640, 32.725)):
        others = sum(PRATT[policy].values()) - PRATT[policy]["salary"]
        assert bank[policy] == approx((salary + others) * rolls, abs=2e-3)


def test_no_go_no_salary():
    plain = [mp.Square(f"s{k}") for k in range(4)]
    assert mp.money.bank_income(ring(*plain))["salary"] == 0
    # From squares 0 to 3, a four-sided die reaches Go with chances 1/4 to 4/4.
    assert mp.money.bank_income(ring(mp.Square("Go", "go"), *plain[1:]))["salary"] == approx(125)


def test_levels_that_a_property_lacks():
    lone = mp.Square("Lone", "street", price=0, house=5, rent=[0, 8])
    lines = [mp.Square(f"r{k}", "railroad", price=60, rent=[10]) for k in range(2)]
    model = ring(mp.Square("Go", "go"), lone, *lines)
    table = pd.DataFrame({level: mp.money.rent(model, level) for level in mp.money.LEVELS})
    assert table.loc["Lone"].dropna().to_dict() == {"single": 0, 1: 2}
    assert table.loc["r0"].dropna().to_dict() == {"single": 2.5, 1: 2.5}
    assert mp.money.payback(model).loc["Lone", "single"] == np.inf


def test_every_call_plays_the_utility_card_as_printed():
    rent = mp.money.rent(US, "single", fresh_throw=True)["Electric Company"]
    assert rent > 1.08 * mp.money.rent(US, "single", fresh_throw=False)["Electric Company"]
    assert mp.money.payback(US).loc["Electric Company", "single"] == pytest.approx(150 / rent)
    both = mp.money.rent(US, 2, fresh_throw=True)[["Electric Company", "Water Works"]].sum()
    assert mp.money.ladder(US).rent.iloc[-1] == pytest.approx(both)
    a_turn = mp.money.stay_or_pay(US, {"Electric Company": "single"}).rent["leave"]
    assert a_turn == pytest.approx(rent * 1.1866239585)  # Butler's rolls in a turn


def test_a_budget_from_the_ladder_buys_that_step():
    street = mp.Square("Elm", "street", "red", price=0.7, house=0.1, rent=[1, 3, 5, 7])
    model = mp.Model(mp.Board("Cheap", [mp.Square("Go", "go"), street]), dice=[[1, 2]])
    for step in mp.money.ladder(model).itertuples():
        assert mp.money.best_buy(model, step.cost).step.item() == step.step
    assert mp.money.best_buy(model, 0.7 + 0.1).step.item() == "1 house"
