from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

import monopoly as mp


def on_subsets(model, squares):
    """The same mean from a chain whose state also holds the squares seen."""
    matrix = model.chain().matrix.to_numpy()

    def step(state):
        i, seen = state
        return {
            (int(j), seen | ({model.states[j].square} & set(squares))): matrix[i, j]
            for j in np.flatnonzero(matrix[i])
        }

    chain = mp.Chain.from_rule((model.states.index(mp.State(0)), frozenset()), step)
    return chain.hitting_time([s for s in chain.states if len(s[1]) == len(squares)]).iloc[0]


@pytest.mark.parametrize(
    "rules, squares",
    [
        ({}, [0]),
        ({}, [10, 7]),
        ({"jail": "stay"}, [1, 10, 39]),
        ({"max_doubles": None}, [1, 3, 5, 6, 8, 9, 11]),
        ({"max_doubles": 2, "dice": (2, 3)}, [0, 1, 2, 3, 4, 5]),
    ],
)
def test_against_a_chain_on_subsets(rules, squares):
    model = mp.Model(**rules)
    assert model.expected_cover_time(squares) == approx(on_subsets(model, squares), rel=1e-10)


@pytest.mark.parametrize("size", [2, 5, 9, 25])
def test_the_coupon_collector_within_the_error_bound(size):
    ring = mp.Model(mp.Board("ring", [mp.Square(f"s{i}") for i in range(size)]), dice=[size])
    mean, error = ring.expected_cover_time(range(size), error=True)
    assert abs(Fraction(mean) - sum(Fraction(size, k + 1) for k in range(size))) <= error < 1e-5
    assert ring.expected_cover_time(range(size), threads=1) == mean


def test_the_standard_game(one_cover_time):
    model = mp.Model()
    mean, error = model.expected_cover_time(error=True)
    assert mean == approx(143.71737, abs=5e-6) and error < 1e-4
    assert model.expected_cover_time("Orange") == approx(59.59821, abs=5e-6)
    assert model.expected_cover_time([5, 15, 25, "short line"]) == approx(69.05661, abs=5e-6)
    played = model.cover_times(1, seed=3)[1]
    assert abs(played.mean() - mean) < 4 * played.sem()


def test_players_take_turns():
    streets = [mp.Square("Go", "go"), *(mp.Square(f"s{i}", "street") for i in range(3))]
    model = mp.Model(mp.Board("march", streets), dice=[[1]])
    assert model.cover_times(3, games=2).to_numpy().tolist() == [[3, 2, 2]] * 2


def test_refusals():
    model = mp.Model()
    with pytest.raises(mp.InputError, match="too many.*cover_times"):
        model.expected_cover_time([i for i in range(40) if i != 30])
    with pytest.raises(mp.InputError, match="Go To Jail"):
        model.expected_cover_time([30])


def test_a_double_keeps_the_dice():
    """Every throw is a double, so a turn is three rolls, of two squares each."""
    squares = [mp.Square("Go", "go"), *(mp.Square(f"s{i}", "street") for i in range(8))]
    model = mp.Model(mp.Board("march", squares), dice=[[1], [1]])
    assert model.cover_times(2, games=1, squares=[2, 4, 6]).to_numpy().tolist() == [[3, 0]]
    assert model.cover_times(2, games=1, squares=[8]).to_numpy().tolist() == [[4, 3]]
