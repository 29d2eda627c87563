"""Waits, rewards and reversal. Grinstead and Snell: Introduction to Probability, chapter 11."""

from fractions import Fraction
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx
from test_chain import matrices
from test_numerics import line, walk

import monopoly as mp
from monopoly.chain import passage

OZ = mp.Chain([["1/2", "1/4", "1/4"], ["1/2", 0, "1/2"], ["1/4", "1/4", "1/2"]], list("RNS"))
DRUNK = mp.Chain.from_rule(2, lambda k: {k: 1} if k in (0, 4) else {k - 1: F(1, 2), k + 1: F(1, 2)})


def fractions(table):
    values = np.asarray(table)
    assert all(type(value) is F or value == np.inf for value in values.ravel())
    return values.tolist()


def test_the_drunkards_walk_of_grinstead_and_snell():
    inner = [1, 2, 3]
    assert fractions(DRUNK.fundamental(exact=True).loc[inner, inner]) == [
        [1.5, 1, 0.5],
        [1, 2, 1],
        [0.5, 1, 1.5],
    ]
    assert fractions(DRUNK.hitting_time([0, 4], exact=True)[range(5)]) == [0, 3, 4, 3, 0]
    assert fractions(DRUNK.absorption(exact=True).loc[inner, 4]) == [0.25, 0.5, 0.75]
    assert fractions(DRUNK.hitting_time(4, exact=True)[[0, 2, 4]]) == [np.inf, np.inf, 0]
    assert DRUNK.first_passage([0, 4], 2, 6).tolist() == [0, 0, 1 / 2, 0, 1 / 4, 0, 1 / 8]
    assert DRUNK.first_passage([0, 4], 4, 2).tolist() == [1, 0, 0]
    assert fractions(DRUNK.hitting_variance([0, 4], exact=True)[[2, 4]]) == [
        8,
        0,
    ]  # twice a geometric


def test_the_land_of_oz_of_grinstead_and_snell():
    times = [[F(5, 2), 4, F(10, 3)], [F(8, 3), 5, F(8, 3)], [F(10, 3), 4, F(5, 2)]]
    assert fractions(OZ.passage_times(exact=True)) == times
    assert OZ.passage_times().to_numpy() == approx(np.array(times, float))
    assert fractions(OZ.after(2, "R", exact=True)) == [F(7, 16), F(3, 16), F(3, 8)]
    assert fractions(OZ.visits(2, "R", exact=True)) == [F(15, 16), F(7, 16), F(5, 8)]
    assert fractions(OZ.after(9, [0.4, "1/5", F(2, 5)], exact=True)) == [F(2, 5), F(1, 5), F(2, 5)]
    assert OZ.reversible and OZ.reversed() == OZ
    with pytest.raises(mp.InputError, match="no transient states"):
        OZ.fundamental()
    with pytest.raises(mp.InputError, match="digits"):
        OZ.after(10**9, "R", exact=True)


def test_rewards():
    assert fractions(DRUNK.reward({1: 10, 2: "1/3"}, [0, 4], exact=True)[[1, 2, 0]]) == [
        F(46, 3),
        F(32, 3),
        0,
    ]
    assert DRUNK.reward({2: 1}, until=4)[2] == approx(
        2
    )  # she may never reach 4, and the sum still ends
    assert DRUNK.reward({0: -1}, until=4)[[2, 4]].tolist() == [-np.inf, 0]
    for values, until, words in [
        ({0: 1, 4: -1}, 2, "signs"),
        ([1, 2], 4, "needs 5"),
        ({1: np.nan}, 4, "not a number"),
    ]:
        with pytest.raises(mp.InputError, match=words):
            DRUNK.reward(values, until)


@settings(max_examples=40)
@given(matrices())
def test_against_the_distribution_of_each_wait(matrix):
    chain, steps = mp.Chain(matrix), np.arange(1, 30_001)
    times = chain.passage_times()
    assert np.allclose(times, chain.passage_times(exact=True).astype(float))
    for j in range(len(matrix)):
        x, chances = matrix[0].copy(), np.zeros(len(steps))
        for k in range(len(steps)):
            chances[k], x[j] = x[j], 0
            if (x := x @ matrix).sum() < 1e-14 or (k > 500 and not chances[k - 100 : k].any()):
                break
        mean = chances @ steps if chances.sum() > 1 - 1e-9 else np.inf
        if times.iloc[0, j] < 500 or times.iloc[0, j] == np.inf:
            assert times.iloc[0, j] == approx(mean)
        if j and mean < 500:
            assert chain.first_passage(j, 0, 20).tolist() == approx([0, *chances[:20]])
            for exact in (False, True):
                assert chain.hitting_variance(j, exact)[0] == approx(
                    chances @ (steps - mean) ** 2, rel=1e-6, abs=1e-7
                )


def test_short_waits_among_very_long_ones():
    times = walk(60, 0.25).passage_times()
    assert times.loc[59, 58] == approx(4 / 3) and times.loc[0, 59] == approx(3.0**60, rel=1e-9)


def test_reversal():
    ring = mp.Chain([[0, "2/3", "1/3"], ["1/3", 0, "2/3"], ["2/3", "1/3", 0]])
    assert not ring.reversible and ring.reversed().fractions().equals(ring.fractions().T)
    uneven = mp.Chain([["1/2", "1/2", 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [1, 0, 0, 0]])
    assert fractions(uneven.reversed().fractions()) == [[0.5, 0, 0.5], [1, 0, 0], [0, 1, 0]]
    assert uneven.reversed().matrix.to_numpy() == approx(
        np.array([[0.5, 0, 0.5], [1, 0, 0], [0, 1, 0]])
    )
    k = np.arange(2001)
    urn = line(1 - k / 2000, k / 2000)
    assert urn.reversible and urn.reversed() == urn and not DRUNK.reversible


def test_the_wait_for_a_square():
    ring = mp.Board("ring", [mp.Square(f"s{k}") for k in range(7)])
    assert mp.Model(ring, dice=[7]).hitting_time(["s0", 3]) == approx(
        7 / 2
    )  # the start does not count
    march = mp.Model(ring, dice=[[1], [1]])  # two squares a roll, and three rolls a turn
    assert [march.hitting_time(s, per=per) for s in (6, 1) for per in ("roll", "turn")] == approx(
        [3, 1, 4, 2]
    )
    model = mp.Model(max_doubles=None)
    assert model.hitting_time("Go", "Go") == approx(1 / 0.03113803)  # Dunbar's share
    assert model.hitting_time("Go To Jail") == np.inf
    halves = [model.hitting_time(name) for name in ("Jail", "Just Visiting", "In Jail")]
    assert halves[0] < min(halves[1:]) and halves[1] != approx(halves[2])
    played = mp.Model().cover_times(1, seed=1, squares="Boardwalk")[1]
    assert abs(mp.Model().hitting_time("Boardwalk") - played.mean()) < 4 * played.sem()


def test_short_waits_keep_their_digits_beside_long_ones():
    """From 2, state 1 is a step or two away. Both are 1e14 steps from the busiest state."""
    tiny = F(1, 10**14)
    third = F(1, 3)
    rows = [[1 - tiny / 7, tiny / 7, 0], [tiny, third, 1 - third - tiny], [0, 0.7, 0.3]]
    assert mp.Chain(rows).passage_times().loc[2, 1] == pytest.approx(1 / 0.7, rel=1e-9)


def test_the_chance_of_getting_there_first():
    fair = mp.Chain.from_rule(0, lambda k: [(abs(k - 1), 0.5), (9 - abs(8 - k), 0.5)])
    assert fair.hitting_chance(9, 0, exact=True).tolist() == [Fraction(k, 9) for k in range(10)]
    assert fair.hitting_chance(5, [3, 8]).tolist() == approx(
        [0] * 4 + [1 / 2, 1, 2 / 3, 1 / 3, 0, 0]
    )
    trap = mp.Chain([[0.5, 0.1, 0.2, 0.2], *np.eye(4)[1:]])
    assert trap.hitting_chance(1, 2).tolist() == approx([0.2, 1, 0, 0])


@pytest.mark.parametrize("leak", [1e-9, 1e-20, 1e-40, 1e-100])
def test_the_variance_of_a_very_long_wait(leak):
    chain = mp.Chain([[0.3, 0.7 - leak, leak], [0.6, 0.4, 0], [0, 0, 1]])
    exact = chain.hitting_variance(2, exact=True).astype(float)
    assert chain.hitting_variance(2).tolist() == approx(exact.tolist(), rel=1e-6)


def test_passage_times_on_a_long_ring_take_one_solve(monkeypatch):
    monkeypatch.setattr(passage, "hitting_time", None)
    size = 2100
    ring = mp.Chain((np.roll(np.eye(size), 1, 0) + np.roll(np.eye(size), -1, 0)) / 2)
    apart = np.arange(1, size)
    assert ring.passage_times().iloc[7].to_numpy()[(7 + apart) % size] == approx(
        apart * apart[::-1]
    )
