"""Scripted rolls for each rule, and the model's interface."""

import dataclasses
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import monopoly as mp

STAY = {"jail": "stay"}
# rules, start, dice, cards -> position, doubles carried, in jail, turn of the last roll
SCRIPTS = {
    "a plain move": ({}, None, [(1, 2)], [], (3, 0, False, 1)),
    "a double rolls again": ({}, None, [(3, 3), (1, 2)], [], (9, 0, False, 1)),
    "the third double": ({}, None, [(2, 2), (3, 3), (4, 4)], [], (10, 0, True, 1)),
    "a miss wipes the count": ({}, 5, [(2, 2), (2, 2), (1, 2), (2, 2)], [], (20, 1, False, 2)),
    "just visiting": ({}, None, [(4, 6)], [], (10, 0, False, 1)),
    "Go To Jail ends a double's turn": ({}, 26, [(2, 2)], [], (10, 0, True, 1)),
    "a jail card": ({}, None, [(1, 1)], ["go to jail"], (10, 0, True, 1)),
    "a card keeps the double": ({}, None, [(1, 1)], ["Advance to Go"], (0, 1, False, 1)),
    "nearest wraps round": ({}, 29, [(3, 4)], ["nearest railroad"], (5, 0, False, 1)),
    "nearest utility": ({}, 15, [(3, 4)], ["nearest utility"], (28, 0, False, 1)),
    "two cards": ({}, 29, [(3, 4)], ["Go back 3", mp.Card(jail=True)], (10, 0, True, 1)),
    "leave, then roll again": ({}, "In Jail", [(2, 2)], [], (14, 1, False, 1)),
    "stay and miss": (STAY, "in jail", [(1, 2), (1, 2)], [], (10, 0, True, 2)),
    "the last miss moves": (STAY, "In Jail", [(1, 2), (1, 2), (2, 3)], [], (15, 0, False, 3)),
    "freed, with no further roll": (STAY, "In Jail", [(2, 2)], [], (14, 0, False, 1)),
    "one attempt": (STAY | {"jail_turns": 1}, "In Jail", [(1, 2)], [], (13, 0, False, 1)),
    "freed and rolling": (
        STAY | {"jail_doubles_roll_again": True},
        "In Jail",
        [(2, 2)],
        [],
        (14, 1, False, 1),
    ),
    "no doubles rule": ({"max_doubles": None}, None, [(2, 2)] * 3, [], (12, 0, False, 3)),
    "two of three are no double": ({"dice": (6, 6, 6)}, None, [(1, 1, 2)], [], (4, 0, False, 1)),
    "longer than the board": ({"dice": [[83]]}, None, [83], [], (3, 0, False, 1)),
    "back to Old Kent Road": (
        {"board": "uk-classic"},
        10,
        [(3, 4)],
        ["Old Kent"],
        (1, 0, False, 1),
    ),
}


@pytest.mark.parametrize("rules, start, dice, cards, expected", SCRIPTS.values(), ids=SCRIPTS)
def test_scripted_rolls(rules, start, dice, cards, expected):
    last = mp.Model(**rules).trace(dice, cards, start).iloc[-1]
    assert tuple(last[["position", "doubles", "in_jail", "turn"]]) == expected


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_the_order_of_states_and_exact_sums(jail):
    model = mp.Model(jail=jail)
    assert model.states[3 * 24 + 2] == mp.State(24, doubles=2)
    assert model.states[90:93] == tuple(mp.State(10, attempts=k) for k in range(3))
    matrix, pi = model.chain().fractions().to_numpy(), model.chain().steady_state(exact=True)
    assert matrix.shape == (120, 120) and all(sum(row) == 1 for row in matrix)
    assert sum(pi) == 1 and list(pi.to_numpy() @ matrix) == list(pi)


@pytest.mark.parametrize("per", ["roll", "turn"])
@pytest.mark.parametrize("count", ["ends", "stops", "arrivals"])
def test_visits_add_up_the_steps_and_tend_to_the_steady_state(per, count):
    model, how = mp.Model(jail="stay"), {"per": per, "count": count, "split_jail": True}
    start, limit = mp.State("indiana avenue", 2), model.steady_state(**how)
    steps = sum(model.after(n, start, **how) for n in range(1, 6))
    assert np.allclose(model.visits(5, start, **how), steps)
    assert np.allclose(model.visits(10**9, start, **how) / 10**9, limit, atol=1e-8)
    assert np.allclose(model.steady_state(exact=True, **how).astype(float), limit, atol=1e-14)
    assert model.visits(0, start, **how).sum() == 0
    assert per in limit.name and count in limit.name and "stay" in limit.name


def test_labels():
    split = mp.Model().steady_state(split_jail=True)
    assert list(split.index[[7, 10, 40]]) == ["Chance (7)", "Just Visiting", "In Jail"]
    assert mp.Model().after(0, 24)["Illinois Avenue"] == 1


def test_a_model_is_a_value():
    model = mp.Model(dice=[4, [1, 2, 3, 4]])
    assert {model, mp.Model("US", dice=(4, 4)), pickle.loads(pickle.dumps(model))} == {model}
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.jail = "stay"
    answer = model.steady_state()
    answer.iloc[:] = 0
    assert model.steady_state().sum() == pytest.approx(1)


def test_simulation_is_seeded_and_right():
    model = mp.Model()
    counts = model.simulate(3_000_000, seed=1)
    assert counts.sum() == 3_000_000 and counts.equals(model.simulate(3_000_000, seed=1))
    assert not counts.equals(model.simulate(3_000_000, seed=2))
    assert np.allclose(counts / 3_000_000, model.steady_state(), atol=6e-4)


def test_two_thousand_squares_and_ten_dice():
    ring = mp.Board("ring", [mp.Square(f"s{i}") for i in range(2000)])
    model = mp.Model(ring, dice=[6] * 10)
    assert np.allclose(model.steady_state(), 1 / 2000) and model.settling_time() == 1
    assert model.routes().probability.iloc[0] == Fraction(1, 6**10)
    us = mp.Board.read("us")
    squares = [*us.squares, *(mp.Square(f"s{i}") for i in range(1960))]
    long = mp.Model(dataclasses.replace(us, squares=squares))
    assert np.allclose(long.visits(10**9) / 10**9, long.steady_state(), atol=1e-7)


def test_solving_imports_nothing_heavy():
    code = "import sys, monopoly; monopoly.Model().settling_time(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "monopoly.model" in loaded
    assert not {"numba", "matplotlib", "flint", "openpyxl"} & set(loaded.split())


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda m: m.replace(jial="stay"), "did you mean 'jail'"),
        (lambda m: m.replace(board="uk-clasic"), "did you mean 'uk-classic'"),
        (lambda m: m.replace(dice=(6, 0)), "die 2"),
        (lambda m: m.replace(dice=[]), "number of dice"),
        (lambda m: m.replace(dice="two"), "'two' is not such as"),
        (lambda m: m.replace(dice=[6] * 10**4), "1 to 50"),
        (lambda m: m.replace(dice=[1000] * 9), "over the limit"),
        (lambda m: m.replace(max_doubles=0), "max_doubles"),
        (lambda m: m.replace(jail_doubles_roll_again="no"), "true or false"),
        (lambda m: mp.money.rent("us", 2), "needs a Model, not 'us'"),
        (lambda m: mp.plots.matrix(m), "needs a Chain"),
        (lambda m: m.after(1, m.steady_state()), "a Series is not"),
        (lambda m: m.trace([(3, 4)], ["Advance"]), "fits 7 of its cards"),
        (lambda m: m.visits(-1), "n: -1"),
        (lambda m: m.visits(2.5), "whole number"),
        (lambda m: m.after(1, "Ilinois Avenue"), "did you mean 'Illinois Avenue'"),
        (lambda m: m.after(1, "Chance"), r"ambiguous; use Chance \(7\)"),
        (lambda m: m.after(1, 40), "0 to 39"),
        (lambda m: m.after(1, 30), "use 'In Jail'"),
        (lambda m: m.after(1, mp.State(5, doubles=3)), "doubles: 3"),
        (lambda m: m.steady_state(per="turns"), "did you mean 'turn'"),
        (lambda m: m.settling_time(41), "1 to 40"),
        (lambda m: m.simulate(10**15), "outside the limits"),
        (lambda m: m.by_group(m.steady_state().iloc[:5]), "no row for"),
        (lambda m: m.trace([(7, 1)]), "cannot show"),
        (lambda m: m.trace([(3, 4)]), "run out"),
        (lambda m: m.trace([(1, 2)], ["Go back 3"]), "no roll draws"),
        (lambda m: m.replace(dice=[[40]]).cover_times(), "may never"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(mp.InputError, match=words):
        call(mp.Model())


@pytest.mark.parametrize(
    "rules, risk", [({"max_doubles": 2}, 36), ({"dice": (4, 4), "max_doubles": 4}, 256)]
)
def test_the_classroom_risk_follows_the_rules(rules, risk):
    doubles = mp.classroom.factors(mp.Model(**rules))["doubles"].fractions()
    assert doubles.loc["Go", "Jail"] == Fraction(1, risk)
