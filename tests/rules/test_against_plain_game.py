"""The package against a simulator that shares no code with it."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plain_game import Game

import monopoly as mp


def card(plain):
    if plain in ("jail", "free"):
        return mp.Card(jail=plain == "jail", jail_free=plain == "free")
    return mp.Card(**dict([plain] if plain else []))


def as_model(game, **own):
    def square(i, kind):
        if kind in game.decks:
            return mp.Square(f"s{i}", "card", deck=kind)
        return mp.Square(f"s{i}", kind, **{"price": 9, "rent": [7]} if kind == "railroad" else {})

    squares = [square(i, kind) for i, kind in enumerate(game.squares)]
    decks = {name: [card(each) for each in cards] for name, cards in game.decks.items()}
    names = ["dice", "jail", "max_doubles", "jail_turns", "jail_doubles_roll_again"]
    settings = {name: getattr(game, name) for name in names}
    return mp.Model(mp.Board("generated", squares, decks), **settings, **own)


@st.composite
def games(draw):
    jailed = draw(st.booleans()) or draw(st.booleans())
    kinds = ["plain", "plain", "railroad", "a", "b"] + ["go_to_jail"] * jailed
    rest = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=9))
    squares = draw(st.permutations(["go", "railroad"] + ["jail"] * jailed + rest))
    card = st.one_of(
        st.sampled_from([None, "free", ("nearest", "railroad")] + ["jail"] * jailed),
        st.tuples(st.just("to"), st.integers(0, len(squares) - 1)),
        st.tuples(st.just("by"), st.sampled_from([-14, -3, -1, 2, 15])),
    )
    die = st.lists(st.sampled_from([0, 1, 2, 3, 17]), min_size=1, max_size=3).map(tuple)
    game = Game(
        list(squares),
        {name: draw(st.lists(card, min_size=1, max_size=3)) for name in "ab"},
        tuple(draw(st.lists(die, min_size=1, max_size=3))),
        draw(st.sampled_from(["leave", "stay"])),
        draw(st.sampled_from([None, 1, 2, 3])),
        draw(st.integers(1, 3)),
        draw(st.booleans()),
    )
    try:
        return game, as_model(game)
    except mp.InputError as error:
        assume("circle" not in str(error))
        raise


def assert_same_rolls(game, model, states):
    matrix = model.chain().fractions().to_numpy()
    for i in states:
        state, row = model.states[i], Counter()
        arrivals, salaries = np.zeros(len(game.squares)), 0
        for (target, path, passes), chance in game.outcomes(tuple(state)):
            row[target] += chance
            np.add.at(arrivals, np.array(path, dtype=int), float(chance))
            salaries += float(chance) * passes
        assert row == {tuple(s): p for s, p in zip(model.states, matrix[i], strict=True) if p}
        assert np.allclose(model.after(1, state, count="arrivals"), arrivals)
        assert mp.money.bank_income(model, 1, state)["salary"] == pytest.approx(200 * salaries)


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_every_row_of_the_standard_game(jail):
    assert_same_rolls(Game(jail=jail), mp.Model(jail=jail), range(120))


@settings(max_examples=120)
@given(games())
def test_every_row_of_generated_games(pair):
    game, model = pair
    assert_same_rolls(game, model, range(len(model.states)))


@settings(max_examples=60)
@given(games())
def test_turns_of_generated_games(pair):
    game, model = pair
    starts, stops = Counter({(game.squares.index("go"), 0, None): 1}), np.zeros(len(game.squares))
    for _ in range(2):
        rolling, starts = starts, Counter()
        while rolling:
            before, rolling = rolling, Counter()
            for state, weight in before.items():
                for (target, _, _), chance in game.outcomes(state):
                    (rolling if target[1] else starts)[target] += weight * chance
                    stops[target[0]] += weight * chance
    ends = np.bincount([s[0] for s in starts], [float(p) for p in starts.values()], len(stops))
    assert np.allclose(model.after(2, per="turn"), ends)
    assert np.allclose(model.visits(2, per="turn", count="stops"), stops)
    assert all(sum(row) == 1 for row in model.chain("turn").fractions().to_numpy())


@settings(max_examples=30)
@given(games())
def test_simulations_of_generated_games(pair):
    _, model = pair
    runs = model.simulate_games(12, games=200, batches=50, seed=1)
    assert ((runs.mean() - model.visits(12)).abs() <= 6 * runs.sem() + 1e-3).all()
    assert model.simulate(500, seed=1, decks="piles").sum() == 500


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_played_games_match_the_chain(jail):
    rng = random.Random(1)
    runs = pd.DataFrame([Game(jail=jail).play(72, rng) for _ in range(4000)])
    error = (runs.mean() - mp.Model(jail=jail).visits(72).to_numpy()).abs()
    assert (error <= 4.5 * runs.sem()).all()


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_piles_on_a_board_where_they_matter(jail):
    squares = ["go", "a", "plain", "jail", "a", "plain", "a", "plain"]
    game = Game(squares, {"a": ["free", ("to", 0), "jail", None]}, ((1, 2, 3),) * 2, jail)
    rng, model = random.Random(1), as_model(game)
    plain = pd.DataFrame([game.play(40, rng, piles=True) for _ in range(5000)])
    ours = model.simulate_games(40, games=2000, seed=1, decks="piles").mean().to_numpy()
    assert ((plain.mean() - ours).abs() < 4.5 * plain.sem()).all()
    assert ((plain.mean() - model.visits(40).to_numpy()).abs() > 10 * plain.sem()).any()


@pytest.mark.parametrize("jail", ["leave", "stay"])
def test_taking_out_the_luck_of_the_dice_keeps_the_mean(jail):
    model, options = mp.Model(jail=jail), {"games": 200, "seed": 1}
    plain, calm = (model.simulate_games(300, dice_luck=luck, **options) for luck in (True, False))
    assert ((calm.mean() - model.visits(300)).abs() <= 4.5 * calm.sem() + 1e-9).all()
    assert calm["New York Avenue"].std() < plain["New York Avenue"].std() / 3
