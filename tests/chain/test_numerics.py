"""Chains that are large, or whose chances span more than a float does."""

from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse, stats

import monopoly as mp
from monopoly.chain.elimination import eliminate


def line(up, down):
    """A walk that stays put with the chance that is left."""
    return mp.Chain(
        sparse.diags_array([down[1:], 1 - up - down, up[:-1]], offsets=[-1, 0, 1]).maximum(0)
    )


def walk(size, p=0.5, stops=False):
    up, down = np.full(size, p), np.full(size, 1 - p)
    up[-1] = down[0] = 0
    if stops:
        up[0] = down[-1] = 0
    return line(up, down)


def tangle(size):
    """Each state leads to five at random. Every column sums to 1, so the steady state is even."""
    rng = np.random.default_rng(1)
    ends = np.concatenate([rng.permutation(size) for _ in range(5)])
    return sparse.csr_array((np.full(5 * size, 0.2), (np.tile(np.arange(size), 5), ends)))


@pytest.mark.parametrize("balls", [100, 1044, 1100, 30_000])
def test_an_ehrenfest_urn(balls):
    k = np.arange(balls + 1)
    binomial = stats.binom.pmf(k, balls, 0.5)
    assert line(1 - k / balls, k / balls).steady_state().to_numpy() == approx(
        binomial, 1e-8, 1e-290
    )


def test_a_wait_beyond_floats_is_an_error():
    assert walk(500, 0.25).hitting_time(499)[0] == approx(3.0**499 * 3, rel=1e-9)
    with pytest.raises(mp.InputError, match="beyond floats"):
        walk(800, 0.25).hitting_time(799)
    with pytest.raises(mp.InputError, match="too large"):
        mp.Chain([[1e308, 1e308], [1, 1]], normalize=True)


def test_large_chains_stay_sparse():
    assert walk(50_000).steady_state().to_numpy() == approx(1 / 50_000, rel=1e-9)
    ruin, k = walk(10_500, stops=True), np.arange(10_500)
    assert ruin.absorption()[10_499].to_numpy() == approx(k / 10_499, rel=1e-9)
    assert ruin.hitting_time([0, 10_499]).to_numpy() == approx(k * (10_499 - k), rel=1e-9)
    still = mp.Chain(sparse.eye_array(50_000))
    assert (
        still.after(300, 7)[7] == 1 and still.visits(10**15, 7)[7] == 10**15 and still.period == 1
    )
    with pytest.raises(mp.InputError, match="states × closed classes"):
        still.steady_states()


def test_a_large_tangled_chain():
    chain = mp.Chain(tangle(20_000))
    assert chain.steady_state().to_numpy() == approx(1 / 20_000, rel=1e-8)
    assert chain.after(10**9, 0).to_numpy() == approx(1 / 20_000, rel=1e-8)
    assert 1 + chain.after(1, 0) @ chain.hitting_time(0) == approx(20_000)  # Kac's return time
    half = tangle(8_000)
    link = sparse.csr_array(([1e-12] * 2, ([0, 8_000], [8_000, 0])), (16_000,) * 2)
    with pytest.raises(mp.InputError, match="tangled and slow to mix"):
        mp.Chain(sparse.block_diag([half, half]) + link).steady_state()


def test_the_mixing_time_of_a_large_chain():
    k = np.arange(4096)  # each step forgets one of twelve bits
    shift = sparse.csr_array((np.full(8192, 0.5), (np.tile(k, 2), np.r_[2 * k, 2 * k + 1] % 4096)))
    assert mp.Chain(shift).mixing_time() == 12
    with pytest.raises(mp.InputError, match="at most 3,000 states"):
        walk(9_999).mixing_time()


@given(st.integers(1, 400), st.sampled_from([0.004, 0.02, 0.5]), st.integers(0, 99))
def test_elimination_against_numpy(size, density, seed):
    rng = np.random.default_rng(seed)
    moves = sparse.random_array((size, size), density=density, rng=rng, format="csr")
    leak, b = rng.random(size) + 0.01, rng.random((size, 2))
    system = np.diag(leak + moves.sum(axis=1)) - moves.toarray()
    solve = eliminate(moves, leak)
    assert np.allclose(system @ solve(b, False), b) and np.allclose(system.T @ solve(b, True), b)


def test_small_chances_are_not_rounded_to_the_limit():
    e = 1e-12
    assert mp.Chain([[0, 1 - e, e], [0, 1, 0], [0, e, 1 - e]]).visits(10**18, 0)[2] == approx(1)
    for n in (300, 5000):
        assert mp.Chain([[0.9, 0.1], [0, 1]]).after(n, 0)[0] == approx(0.9**n, rel=1e-9, abs=0)
    rare = mp.Chain([[1, 1e-30], [1e-9, 1 - 1e-9]])
    assert rare.after(10**6, 0)[1] == approx(1e-21 * -np.expm1(-1e-3), rel=1e-6, abs=0)


def test_a_large_exact_solve():
    rows = {
        k: {(k + 1) % 1400: Fraction(1, 2 + k % 2), k: 1 - Fraction(1, 2 + k % 2)}
        for k in range(1400)
    }
    shares = mp.Chain.from_rule(0, rows.get).steady_state(exact=True)
    assert shares[:2].tolist() == [Fraction(2, 3500), Fraction(3, 3500)]


def test_numbers_as_labels_are_never_positions():
    for labels in ([1.0, 2.0, 3.0], ["1.0", "2.0", "3.0"], [1, 2.5, 3]):
        chain = mp.Chain(np.eye(3), labels)
        assert chain.after(0, 1).tolist() == [1, 0, 0]
        with pytest.raises(mp.InputError, match="start: 0 is not known"):
            chain.after(0, 0)


def test_the_eigenvalues_of_a_walk_with_a_drift():
    """Feller's, for a walk between reflecting walls and between absorbing ones."""
    n, p, q = 100, 0.1, 0.9
    matrix = np.diag([p] * (n - 1), 1) + np.diag([q] * (n - 1), -1)
    matrix[0, 0], matrix[-1, -1] = q, p
    waves = 2 * (p * q) ** 0.5 * np.cos(np.pi * np.arange(1, n) / n)
    assert np.allclose(np.sort(mp.Chain(matrix).eigenvalues()), np.sort([1, *waves]))
    matrix[[0, -1]] = np.eye(n)[[0, -1]]
    waves = 2 * (p * q) ** 0.5 * np.cos(np.pi * np.arange(1, n - 1) / (n - 1))
    assert np.allclose(np.sort(mp.Chain(matrix).eigenvalues()), np.sort([1, 1, *waves]))
    ring = p * np.roll(np.eye(3), 1, 1) + q * np.roll(np.eye(3), 2, 1)
    assert mp.Chain(ring).eigenvalues()[1] == pytest.approx(-0.5 + 0.4j * 3**0.5)


def test_a_tiny_chance_that_is_still_growing():
    chain = mp.Chain([[1, 1e-30], [1e-14, 1 - 1e-14]])
    assert chain.after(300, 0)[1] == pytest.approx(3e-28, rel=1e-6, abs=0)


def test_a_hopeless_chain_is_given_up_early(monkeypatch):
    """A lazy walk on a ring of 5,000 needs some 10⁸ steps, and ten million are allowed."""
    size = 5_000
    ring = mp.Chain((sparse.eye(size) + sparse.eye(size, k=1) + sparse.eye(size, k=1 - size)) / 2)
    steps, step = count(), ring.numbered.step
    monkeypatch.setattr(ring.numbered, "step", lambda x: (next(steps), step(x))[1])
    with pytest.raises(mp.InputError, match="too slowly"):
        ring.after(10**12, 0)
    assert next(steps) < 100_000
