import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from rules.test_against_plain_game import games

import monopoly as mp


def scan(model, top, of, horizon):
    """The plain way: rank at every roll, and note the last that is wrong."""
    limit = model.steady_state(exact=True).to_numpy()
    tier = np.array([sum(other > value for other in limit) for value in limit])
    matrix, squares = model.chain().matrix.to_numpy(), [state.square for state in model.states]
    x, total, last = np.eye(len(matrix))[model.states.index(mp.State(model.board.go))], 0, 0
    for n in range(1, horizon):
        x = x @ matrix
        total = total + x
        scores = np.bincount(squares, total if of == "visits" else x, len(limit))
        order = np.argsort(-(scores + 1e-13 * n * tier))  # a dead heat counts as wrong
        last = n if list(tier[order][:top]) != sorted(tier)[:top] else last
    return last + 1


@pytest.mark.parametrize(
    "jail, top, of, expected",
    [
        ("leave", 3, "visits", 590),
        ("leave", 40, "visits", 3143),
        ("leave", 3, "after", 38),
        ("leave", 40, "after", 50),
        ("stay", 3, "visits", 153),
        ("stay", 40, "visits", 5366),
    ],
)
def test_the_standard_game(jail, top, of, expected):
    model = mp.Model(jail=jail)
    assert model.settling_time(top, of) == scan(model, top, of, 8000) == expected


@settings(max_examples=100)
@given(games(), st.integers(1, 3), st.sampled_from(["visits", "after"]))
def test_generated_games_against_a_scan(pair, top, of):
    _, model = pair
    assume(len(model.chain().steady_states()) == 1)
    try:
        answer = model.settling_time(top, of)
    except mp.NeverSettles:
        assert scan(model, top, of, 600) > 550
    else:
        assume(answer < 1000)
        assert answer == scan(model, top, of, 2 * answer + 300)


def test_groups():
    assert mp.Model().settling_time(groups=True) == 80


def test_ties_may_stand_in_any_order():
    ring = mp.Model(mp.Board("ring", [mp.Square(f"s{i}") for i in range(9)]))
    assert ring.settling_time() == ring.settling_time(2, of="after") == 1


def test_a_periodic_game_settles_in_visits_only():
    # 0 leads to 1 or 2; both lead back to 0 by way of a card square. Shares: 1/2, 1/4, 1/4.
    back = mp.Square("back", "card", deck="back")
    squares = [mp.Square("Go", "go"), back, back, mp.Square("a"), mp.Square("b"), *[back] * 4]
    model = mp.Model(mp.Board("swing", squares, {"back": [mp.Card(to=0)]}), dice=[[3, 4]])
    assert model.chain().period == 2
    assert model.settling_time(1) == 4  # after 3 rolls, Go and a both have one visit
    with pytest.raises(mp.NeverSettles, match="period 2"):
        model.settling_time(1, of="after")


def test_a_crossing_beyond_any_scan():
    # One card in 10,000 makes a tiny gap; the answer must be where the lead changes sign.
    squares = [mp.Square("Go", "go"), *(mp.Square(f"s{i}") for i in range(1, 6))]
    squares[2] = mp.Square("card", "card", deck="d")
    model = mp.Model(mp.Board("b", squares, {"d": [mp.Card(to=5), mp.Card(copies=9999)]}), dice=[3])
    n, best = model.settling_time(1), model.steady_state().idxmax()
    assert n > 5000 and n == scan(model, 1, "visits", n + 1000)
    assert model.visits(n).idxmax() == best != model.visits(n - 1).idxmax()


def test_head_start_is_the_limit_that_it_claims():
    model = mp.Model()
    assert np.allclose(model.head_start(), model.visits(250) - 250 * model.steady_state())
