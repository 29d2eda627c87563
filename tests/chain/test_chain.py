import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse

import monopoly as mp

WEATHER = [[0.9, 0.1], [0.15, 0.85]]


@pytest.mark.parametrize(
    "matrix",
    [
        WEATHER,
        np.array(WEATHER),
        sparse.coo_matrix(WEATHER),
        pd.DataFrame(WEATHER, ["a", "b"], ["a", "b"])[["b", "a"]],
        [["9/10", "10%"], [Fraction(3, 20), "0.85"]],
    ],
)
def test_any_kind_of_matrix(matrix):
    chain = pickle.loads(pickle.dumps(mp.Chain(matrix)))
    assert chain.steady_state().tolist() == approx([0.6, 0.4], abs=1e-15)
    assert chain.steady_state(exact=True).tolist() == [Fraction(3, 5), Fraction(2, 5)]


@pytest.mark.parametrize("link", [1e-8, 1e-14, 1e-20])
@pytest.mark.parametrize("block", [1, 2, 200])
def test_nearly_reducible_chains(link, block):
    matrix = np.kron(np.eye(2), np.full((block, block), 1 / block))
    for i, j, chance in ((0, -1, link), (-1, 0, 3 * link)):
        matrix[i, j], matrix[i, i] = chance, matrix[i, i] - chance
    chain = mp.Chain(matrix)
    assert chain.steady_state().iloc[:block].sum() == approx(
        0.75, abs=1e-7 if link > 1e-9 else 1e-12
    )
    assert chain.hitting_time([2 * block - 1]).iloc[0] == approx(block / link, rel=1e-6)


def test_a_slow_leak_is_followed_to_any_n():
    chain = mp.Chain([[1 - 1e-14, 1e-14], [0, 1]])
    assert chain.after(10**14, 0)[0] == approx(np.exp(-1), rel=1e-9)


def test_tiny_shares_keep_their_digits():
    size, up = 400, 0.8  # a birth and death chain, whose shares grow fourfold
    matrix = sparse.diags_array([1 - up, up], offsets=[-1, 1], shape=(size, size)).tolil()
    matrix[0, 0], matrix[-1, -1] = 1 - up, up
    shares = mp.Chain(matrix).steady_state().to_numpy()
    assert shares[1:] / shares[:-1] == approx(4, rel=1e-10)


def test_labels_reorder_and_starts_may_be_distributions():
    chain = mp.Chain(pd.DataFrame(WEATHER, ["a", "b"], ["a", "b"]), states=["b", "a"])
    assert chain.steady_state().to_dict() == approx({"b": 0.4, "a": 0.6})
    for start in ((0.4, 0.6), ["2/5", "3/5"], np.array([[0.4, 0.6]]), {"a": 0.6, "b": 0.4}):
        assert chain.after(3, start).tolist() == approx([0.4, 0.6])


def test_several_closed_classes():
    chain = mp.Chain([[1, 0, 0], [0.25, 0.25, 0.5], [0, 0, 1]], ["a", "b", "c"])
    with pytest.raises(mp.InputError, match=r"2 closed classes.*steady_states\(\)"):
        chain.steady_state()
    assert chain.steady_states().to_numpy().tolist() == [[1, 0, 0], [0, 0, 1]]
    assert chain.after(10**12, "B").tolist() == approx([1 / 3, 0, 2 / 3])
    assert chain.hitting_time("a").tolist() == [0, np.inf, np.inf]


def test_cycles_of_two_and_three_repeat_together_after_six():
    chain = mp.Chain(np.eye(5)[[1, 0, 3, 4, 2]])
    assert chain.classes().period.tolist() == [2, 3] and chain.period == 6


def test_a_periodic_chain():
    chain = mp.Chain([[0, 1], [1, 0]])
    assert chain.period == 2 and chain.steady_state().tolist() == [0.5, 0.5]
    assert chain.eigenvalues().tolist() == approx([1, -1])
    for n in (0, 1, 2, 257, 10**9 + 1, 10**15):
        assert chain.after(n, 0).tolist() == [1 - n % 2, n % 2]
        assert chain.visits(n, 0).tolist() == [n // 2, (n + 1) // 2]
    with pytest.raises(mp.InputError, match="period 2"):
        chain.mixing_time()


def test_mixing_time_by_hand():
    # From the worse start, the distance after n steps is 0.6 * 0.75^n.
    for eps in (0.7, 0.25, 0.01, 1e-9):
        assert mp.Chain(WEATHER).mixing_time(eps) == max(
            np.ceil(np.log(eps / 0.6) / np.log(0.75)), 0
        )


@pytest.mark.parametrize("by", ["rows", "columns"])
def test_gamblers_ruin(by):
    matrix = (np.eye(5, k=1) + np.eye(5, k=-1)) / 2
    matrix[[0, 4]] = np.eye(5)[[0, 4]]
    chain = mp.Chain(matrix if by == "rows" else matrix.T, by=by)
    assert chain.classes().to_numpy().tolist() == [
        [(0,), True, 1],
        [(1, 2, 3), False, 2],
        [(4,), True, 1],
    ]
    assert chain.absorption()[4].tolist() == approx([k / 4 for k in range(5)])
    assert chain.hitting_time([0, 4]).tolist() == approx([k * (4 - k) for k in range(5)])


@st.composite
def matrices(draw):
    size = draw(st.integers(1, 6))
    row = st.lists(st.sampled_from([0, 0, 0, 1, 2, 7]), min_size=size, max_size=size).filter(any)
    weights = np.array(draw(st.lists(row, min_size=size, max_size=size)))
    return weights / weights.sum(axis=1, keepdims=True)


@given(matrices(), st.integers(0, 700))
def test_invariants(matrix, n):
    chain = mp.Chain(matrix)
    steady = chain.steady_states().to_numpy()
    assert (steady >= 0).all() and np.allclose(steady @ matrix, steady)
    assert np.allclose(steady, chain.steady_states(exact=True).astype(float))
    assert np.allclose(chain.absorption().sum(axis=1), 1)
    x, total = np.eye(len(matrix))[0], 0
    for _ in range(n):
        x = x @ matrix
        total = total + x
    assert np.allclose(chain.after(n, 0), x) and np.allclose(chain.visits(n, 0), total)


def test_simulation_follows_the_matrix():
    matrix = [[0.1, 0.2, 0.7], [0, 0, 1], [0.55, 0.45, 0]]
    path = mp.Chain(matrix).simulate(300_000, 0, seed=1).to_numpy()
    seen = pd.crosstab(path[:-1], path[1:], normalize="index").to_numpy()
    assert np.allclose(seen, matrix, atol=0.006) and ((seen == 0) == (np.array(matrix) == 0)).all()


def test_rounding_passes_and_normalize_mends():
    assert mp.Chain([[0.1] * 10] * 10).steady_state().tolist() == approx([0.1] * 10)
    assert mp.Chain([[1, 3], [2, 2]], normalize=True).fractions().iloc[0, 1] == Fraction(3, 4)
    assert mp.Chain(np.full((3, 3), 1 / 3)).fractions().iloc[0, 0] == Fraction(1, 3)


@pytest.mark.parametrize(
    "matrix, words",
    [
        ([[0.5, 0.5], [0.5, 0.498]], "row 1 sums to 0.998.*normalize=True"),
        ([[0.9, 0.15], [0.1, 0.85]], 'by="columns"'),
        ([[1.2, -0.2], [0, 1]], "row 0, column 1 is negative"),
        ([[1, 0], [None, 1]], "row 1, column 0 is missing"),
        (np.array([[1, np.nan], [0, 1]]), "row 0, column 1 is missing"),
        ([[1, 0], [1]], "row 1 has 1 entries"),
        ([[1, 0], ["x", 1]], "'x' is not a number"),
        ([[1, 0], [0, 0]], "never left"),
        (np.ones((2, 3)) / 3, "must be square"),
        ([], "not a list of rows"),
        ([0.5, 0.5], "row 0 is 0.5"),
    ],
)
def test_bad_matrices(matrix, words):
    with pytest.raises(mp.InputError, match=words):
        mp.Chain(matrix)


def test_bad_labels_and_rules():
    with pytest.raises(mp.InputError, match="'a' stands twice"):
        mp.Chain(WEATHER, ["a", "a"])
    with pytest.raises(mp.InputError, match="over the limit"):
        mp.Chain.from_rule(0, lambda n: {n + 1: 1})
    with pytest.raises(mp.InputError, match="row 'x' sums to 0.5"):
        mp.Chain.from_rule("x", lambda state: [("x", 0.5)])
