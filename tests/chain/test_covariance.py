"""The covariance of visits; and head starts and settling times from any start, on any chain."""

from itertools import product

import numpy as np
import pytest

import monopoly as mp

US = mp.Model()
WEATHER = mp.Chain([[0.9, 0.1], [0.15, 0.85]], ["dry", "wet"])
CHAINS = {
    "plain": [[0.2, 0.5, 0.3], [0.6, 0, 0.4], [0.1, 0.1, 0.8]],
    "periodic": [[0, 0.3, 0.7], [1, 0, 0], [1, 0, 0]],
    "absorbing": [[0.5, 0.3, 0.2], [0.4, 0.1, 0.5], [0, 0, 1]],
    "two ends": [[0.5, 0.3, 0.2], [0, 1, 0], [0, 0, 1]],
}


@pytest.mark.parametrize("name", CHAINS)
def test_against_every_path(name):
    matrix = np.array(CHAINS[name])
    paths = list(product(range(3), repeat=6))
    chances = [matrix[(0, *path[:-1]), path].prod() for path in paths]
    visits = np.array([np.bincount(path, minlength=3) for path in paths])
    expected = np.cov(visits.T, aweights=chances, bias=True)
    assert np.allclose(mp.Chain(matrix).visit_covariance(6, 0), expected, atol=1e-13)


@pytest.mark.parametrize("name", CHAINS)
def test_skipping_ahead_against_plain_moments(name):
    matrix, n = np.array(CHAINS[name]), 1001
    x, joint, second = np.eye(3)[0], np.zeros((3, 3)), np.zeros((3, 3))
    for _ in range(n):  # joint[a, s] is the mean of the visits to a, times 1 if now at s
        x, joint = x @ matrix, joint @ matrix
        second += joint + joint.T + np.diag(x)
        joint = joint + np.diag(x)
    mean = joint.sum(axis=1)
    found = mp.Chain(matrix).visit_covariance(n, 0)
    assert np.allclose(found, second - np.outer(mean, mean), atol=1e-6)


def test_the_standard_game_against_an_independent_model():
    opening, long_run = US.visit_covariance(72), US.visit_covariance()
    pair = ["Go", "New York Avenue"]
    assert opening.loc["Go", pair].tolist() == pytest.approx([1.873971, -0.04661887], rel=3e-7)
    assert long_run.loc["Go", pair].tolist() == pytest.approx([0.02661338, -0.00063442], abs=6e-9)
    assert opening.equals(opening.T) and long_run.equals(long_run.T)
    assert np.allclose(US.visit_covariance(10**15, "In Jail") / 10**15, long_run, atol=1e-11)


def test_two_states_by_hand():
    """With chances a and b of changing, the rate is a b (2 - a - b) / (a + b)^3."""
    rate = 0.1 * 0.15 * 1.75 / 0.25**3
    assert np.allclose(WEATHER.visit_covariance(), [[rate, -rate], [-rate, rate]])
    assert WEATHER.visit_covariance(1).loc["dry", "dry"] == pytest.approx(0.6 * 0.4)
    assert WEATHER.head_start("wet")["dry"] == pytest.approx(-0.6 * 0.75 / 0.25)


def test_several_steady_states_are_refused():
    chain = mp.Chain(CHAINS["two ends"])
    with pytest.raises(mp.InputError, match="several steady states"):
        chain.visit_covariance()
    with pytest.raises(mp.InputError, match="give a start"):
        chain.visit_covariance(5)


def last_wrong(x, matrix, group, top, steps):
    shares = np.bincount(group, x @ np.linalg.matrix_power((matrix + np.eye(len(x))) / 2, 2**14))
    total, last = 0, 0
    for n in range(1, steps):
        x = x @ matrix
        total = total + np.bincount(group, x)
        if not np.allclose(shares[np.argsort(-total)[:top]], np.sort(shares)[::-1][:top], 0, 1e-9):
            last = n
    return last


@pytest.mark.parametrize("per", ["roll", "turn"])
@pytest.mark.parametrize("start", ["Go", "In Jail", "Kentucky Avenue", "Electric Company"])
def test_settling_from_any_start_against_a_search(start, per):
    chain = US.chain(per)
    squares = [state.square for state in US.states if per == "roll" or not state.doubles]
    x = 1.0 * (chain.states == start)
    expected = last_wrong(x, chain.matrix.to_numpy(), squares, 3, 3000) + 1
    assert US.settling_time(3, start=start, per=per) == expected


@pytest.mark.parametrize("name, start", [("plain", 1), ("absorbing", 0), ("two ends", 0)])
def test_settling_on_any_chain_against_a_search(name, start):
    matrix = np.array(CHAINS[name])
    expected = last_wrong(np.eye(3)[start], matrix, range(3), 3, 200) + 1
    assert mp.Chain(matrix).settling_time(start) == expected


def test_a_tie_between_two_ends_is_a_tie():
    chain = mp.Chain([["1/2", "1/4", "1/4"], [0, 1, 0], [0, 0, 1]])
    assert chain.settling_time(0) == 3  # the ends have 5/8 each after 2 steps, against 3/4


def test_overtakings_from_jail():
    race = US.overtakings("In Jail").query("rank <= 3").iloc[0]
    assert (race.winner, race.loser, round(race.roll, 2)) == ("Go", "New York Avenue", 813.41)


def test_a_billion_steps_from_a_transient_start():
    """Two states that swap with chances a and b have a variance of ab(2 - a - b) / (a + b)^3."""
    chain = mp.Chain([["5/6", 0, "1/6"], [0, "1/3", "2/3"], [0, "1/2", "1/2"]])
    found = chain.visit_covariance(10**9, 0)
    assert found.loc[1, 1] / 10**9 == pytest.approx((1 / 3) * (5 / 6) / (7 / 6) ** 3, rel=1e-7)
    assert found.loc[0, 0] == pytest.approx(30)  # that of a geometric wait


@pytest.mark.parametrize("n", [1000, 10**9 + 7])
def test_luck_that_lasts_makes_the_variance_grow_like_a_square(n):
    found = mp.Chain([[0, 0.25, 0.75], [0, 1, 0], [0, 0, 1]]).visit_covariance(n, 0)
    assert found.loc[1, 1] == pytest.approx(n**2 * 3 / 16, rel=1e-12)


def test_a_part_of_the_board_that_go_never_reaches_is_left_out():
    def ring(size, die):
        return mp.Model(mp.Board("Ring", [mp.Square(f"s{i}") for i in range(size)]), dice=[die])

    halves = ring(6, [2, 4]).visit_covariance().to_numpy()
    assert halves[::2, ::2] == pytest.approx(ring(3, [1, 2]).visit_covariance().to_numpy())
    assert not halves[1::2].any()
