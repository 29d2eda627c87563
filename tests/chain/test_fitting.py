"""Estimating a chain from steps, and testing one against them."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import monopoly as mp

WEATHER = mp.Chain([[0.9, 0.1], [0.15, 0.85]], ["dry", "wet"])


@pytest.mark.parametrize(
    "sequences",
    [
        "aababb",
        list("aababb"),
        np.array(list("aababb")),
        pd.Series(list("aababb"), dtype="category"),
        iter("aababb"),
        [list("aab"), list("abb"), list("ba")],
        [tuple("aab"), tuple("abb"), tuple("ba"), ()],
        np.array([list("aab"), list("abb"), ["b", "a", None]]),
        [*"aab", None, *"abb", np.nan, *"ba"],
    ],
)
def test_sequences_in_any_form_are_never_joined(sequences):
    chain = mp.Chain.fit(sequences)
    assert chain.counts.to_dict("index") == {"a": {"a": 1, "b": 2}, "b": {"a": 1, "b": 1}}
    assert chain.fractions().loc["a", "b"] == Fraction(2, 3)


def test_states_that_are_never_left():
    with pytest.warns(UserWarning, match=r"\['c', 'b'\]"):
        chain = mp.Chain.fit("aab", states=["c", "b", "a"])
    assert chain.matrix.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0], [0, 0.5, 0.5]]
    assert chain.counts.to_numpy().sum() == 2 and WEATHER.counts is None
    assert list(mp.Chain.fit([(0, 1), (2, 3), (0, 1)]).states) == [(0, 1), (2, 3)]


@pytest.mark.parametrize(
    "sequences, words",
    [
        ([], "no step"),
        ([["dry"], ["wet"]], "no step"),
        (5, "not a list"),
        (["dry", "wte"], "'wet'"),
        ([["dry"], 1], "some are"),
    ],
)
def test_bad_sequences(sequences, words):
    with pytest.raises(mp.InputError, match=words):
        WEATHER.test(sequences)


def test_the_statistic_by_hand():
    log = [["dry", "dry"]] * 170 + [["dry", "wet"]] * 30
    statistic, df, pvalue = WEATHER.test(log)
    assert (statistic, df) == (approx(2 * (170 * np.log(170 / 180) + 30 * np.log(30 / 20))), 1)
    assert pvalue == approx(2 * stats.norm.sf(statistic**0.5))
    assert mp.Chain([[0, 1], [1, 0]]).test([0, 1, 1]) == (np.inf, 0, 0)
    assert mp.Chain([[0, 1], [1, 0]]).test([0, 1, 0]) == (0, 0, 1)


def test_a_small_count_gets_the_exact_tail():
    log = [["dry", "dry"]] * 7 + [["dry", "wet"]] * 3  # no wet day at all would be less surprising
    assert WEATHER.test(log).pvalue == approx(stats.binom.sf(2, 10, 0.1), abs=0.02)


@pytest.mark.parametrize(
    "chain, steps",
    [
        (WEATHER, 40),
        (mp.Chain(np.random.default_rng(1).random((6, 6)) ** 4, by="rows", normalize=True), 30),
        (mp.Chain([[0.2, 0.3, 0.5], [0.4, 0.4, 0.2], [0.3, 0.3, 0.4]]), 400),
        (mp.Model().chain(), 25),
    ],
    ids=["two states", "rare moves", "large counts", "Monopoly"],
)
def test_a_true_chain_is_rejected_one_time_in_twenty(chain, steps):
    logs = chain.simulate(500 * steps, chain.states[0], seed=1).to_numpy().reshape(500, steps)
    rejected = sum(chain.test(log, seed=k).pvalue < 0.05 for k, log in enumerate(logs))
    assert 11 <= rejected <= 39  # 25, give or take three standard deviations


def test_a_false_chain_is_rejected():
    log = mp.Model(dice=(4, 8)).chain("turn").simulate(2000, "Go", seed=1)
    assert mp.Model().chain("turn").test(log).pvalue < 0.001


def test_logs_that_end_when_the_chain_does():
    ruin = mp.Chain.from_rule(3, lambda k: {k: 1} if k in (0, 6) else {k - 1: 0.5, k + 1: 0.5})
    rng, rejected = np.random.default_rng(1), 0
    for seed in range(500):
        walks = 3 + np.cumsum(rng.choice([-1, 1], (3, 200)), axis=1)
        logs = [[3, *walk[: np.argmax(walk % 6 == 0) + 1]] for walk in walks]
        rejected += ruin.test(logs, seed).pvalue < 0.05
    assert 11 <= rejected <= 39


def test_squares_are_not_the_states_of_the_game():
    with pytest.warns(UserWarning, match="chain of squares"):
        assert mp.Model().chain().test(["Go", "Community Chest (2)"]).pvalue == 0


def test_our_recipe_keeps_rows_with_equal_times_in_order():
    log = pd.DataFrame({"id": 1, "time": np.arange(300) // 30, "state": list("abc") * 100})
    with pytest.raises(mp.InputError) as refusal:
        mp.Chain.fit(log)
    assert eval(str(refusal.value).split("`")[1]).matrix.loc["a", "b"] == 1


def test_a_simulated_p_value_counts_the_log_itself():
    coin = mp.Chain([[0.5, 0.5], [0.5, 0.5]])
    assert coin.test(counts=[[19, 0], [0, 19]]).pvalue == 1 / 4001
