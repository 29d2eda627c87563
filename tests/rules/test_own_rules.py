"""Rules of a user's own: against the plain game, by hand, and when they are wrong."""

import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import count

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from rules.test_against_plain_game import as_model, assert_same_rolls, card, games

import monopoly as mp
from monopoly import Card, Player, Position, Seat

may_change_nothing = pytest.mark.filterwarnings("ignore:.*changes nothing")


def rules(**methods):
    return type("Mine", (mp.Rules,), methods)()


class SnakeEyes(mp.Rules):
    def move(self, state, faces):
        return Card(to="Free Parking") if faces == (1, 1) else super().move(state, faces)


class Prize(mp.Rules):
    def __init__(self, amount=500):
        self.amount = amount

    def land(self, square, faces):
        return Card(cash=self.amount) if square == 20 else None


def evenly(options):
    return {option: Fraction(n, len(options)) for option, n in Counter(options).items()}


@st.composite
def ruled_games(draw):
    """Each answer is drawn from a generator that is seeded by its question."""
    game, _ = draw(games())
    key, size = draw(st.integers(0, 999)), len(game.squares)
    words = draw(st.booleans())
    game = replace(game, dice=(*game.dice[:2], (1, "bus")) if words else game.dice[:2])
    cards = [("by", 1), ("by", -2), ("to", size // 2), ("nearest", "property"), ("cash", 30)]
    cards += ["jail"] * ("jail" in game.squares)

    def luck(*question):
        return random.Random(repr((key, question)))

    def moves(state, shown):
        rng = luck(tuple(state), tuple(shown))
        if "bus" not in shown and rng.random() < 0.5:
            return [[("by", sum(shown))]]
        return [rng.choices(cards, k=rng.randint(1, 2)) for _ in range(rng.randint(1, 2))]

    def lands(square, shown):
        if luck(square).random() < 0.7:
            return ["usual"]
        return luck(square, shown[0]).choices([*cards, None, "usual"], k=2)

    game = replace(game, moves=moves, lands=lands, doubles=lambda shown: shown[0] % 2 == key % 2)
    own = rules(
        is_double=lambda self, faces: game.doubles(faces),
        move=lambda self, *case: evenly([tuple(map(card, plan)) for plan in moves(*case)]),
        land=lambda self, *case: evenly([None if c == "usual" else card(c) for c in lands(*case)]),
    )
    try:
        return game, as_model(game, rules=own)
    except mp.InputError as error:
        assume("for ever" not in str(error))
        raise


@may_change_nothing
@settings(max_examples=40)
@given(ruled_games())
def test_every_row_of_generated_rules(pair):
    game, model = pair
    assert_same_rolls(game, model, range(len(model.states)))
    railroads = [i for i, kind in enumerate(game.squares) if kind == "railroad"]
    board = replace(model.board, fine=0)  # so that a jail card is worth nothing
    for state in model.states[:3]:
        cash, rents = 0, Counter()
        for _, chance in game.outcomes(tuple(state)):
            cash += chance * game.cash
            rents[7 * sum(stop in railroads for stop in game.stops)] += float(chance)
        owed = mp.money.exposure(model, dict.fromkeys(railroads, "single"), 1, state)
        assert owed.to_dict() == pytest.approx(dict(rents))
        assert mp.money.rent(model, "single", 1, state).sum() == pytest.approx(owed @ owed.index)
        income = mp.money.bank_income(model.replace(board=board), 1, state)
        assert income["cards"] == pytest.approx(float(cash))


@may_change_nothing
@settings(max_examples=20)
@given(ruled_games())
def test_simulations_of_generated_rules(pair):
    _, model = pair
    runs = model.simulate_games(12, games=200, batches=50, seed=1)
    assert ((runs.mean() - model.visits(12)).abs() <= 6 * runs.sem() + 1e-3).all()
    assert model.simulate(500, seed=1, decks="piles").sum() == 500


@may_change_nothing
def test_the_usual_methods_are_the_usual_rules():
    usual = rules(move=lambda self, *case: [mp.Rules.move(self, *case)], land=lambda *_: {None: 1})
    for jail in ("leave", "stay"):
        plain = mp.Model(jail=jail)
        assert plain.replace(rules=usual).chain().fractions().equals(plain.chain().fractions())


def test_two_rules_on_which_separate_models_agree():
    back = rules(land=lambda self, square, faces: Card(by=-sum(faces)) if square == 20 else None)
    for own, times in ((SnakeEyes(), (18, 2192)), (back, (56, 1595))):
        model = mp.Model(rules=own)
        assert (model.settling_time(3), model.settling_time()) == times


@may_change_nothing
def test_a_case_is_asked_only_if_the_piece_moves():
    asked = Counter()

    def move(self, state, faces):
        asked[state, faces] += 1
        return Card(by=sum(faces))

    model = mp.Model(jail="stay", rules=rules(move=move))
    assert (mp.State(0, 2), (3, 3)) not in asked and (mp.State(10, 0, 0), (1, 2)) not in asked
    assert {state for state, _ in asked} == set(model.states)
    assert set(asked.values()) == {2}


def money(own, seats, steps=1):
    model = mp.Model(dice=[[steps]], rules=own)
    story = mp.Game(model, [Player(1e6, asks=None)] * 2).story(1, rounds=1, start=Position(seats))
    moved = story[(story.turn == 1) & story.amount.notna()]
    return list(zip(moved.event, moved.amount, strict=True))


def test_a_whole_game_plays_out_each_move_of_a_list():
    moves = [Card(by=1), Card(cash=9), Card(by=3), Card(nearest="property", rent_factor=2)]
    own = rules(move=lambda *_: [*moves, Card(to="Go"), Card(jail=True), Card(cash=1)])
    landlord = Seat(0, owns=["Mediterranean Avenue", "Reading Railroad"])
    paid = [("rent", 2), ("rule", 9), ("tax", 200), ("rent", 50), ("salary", 200)]
    assert money(own, [Seat(900), landlord]) == paid
    assert money(own, [Seat(100), landlord]) == [*paid[:2], ("bankrupt", 107)]


def test_an_answer_takes_the_place_of_the_square():
    own = rules(land=lambda self, square, faces: Card(cash=5) if square in (1, 4, 30) else None)
    for start in (0, 3, 29):
        assert money(own, [Seat(900, start), Seat(owns=["brown"])]) == [("rule", 5)]
    model = mp.Model(rules=own)
    assert model.steady_state()["Go To Jail"] > 0.02
    assert mp.money.rent(model, "hotel")["Mediterranean Avenue"] == 0


def test_routes_and_scripted_rolls():
    coin = rules(
        land=lambda self, i, faces: {Card(jail=True): 0.25, None: 0.75} if i == 3 else None
    )
    model = mp.Model(rules=coin)
    jailed = model.routes().query("jailed_by == 'a rule'")
    assert set(jailed.faces) == {(1, 2), (2, 1)} and jailed.probability.sum() == Fraction(1, 72)
    assert model.trace([(1, 2)], ["as usual"]).end.item() == "Baltic Avenue"
    assert model.trace([(1, 2)], ["jail"]).in_jail.item()
    snake = mp.Model(rules=SnakeEyes()).trace([(1, 1), (1, 2)])
    assert snake.end.tolist() == ["Free Parking", "Indiana Avenue"] and set(snake.turn) == {1}


def test_the_interactive_board(page, tmp_path):
    bus = rules(move=lambda self, state, faces: [Card(by=faces[0]), Card(nearest="property")])
    model = mp.Model(dice=[[4], ["<b>bus"]], rules=bus)
    page.goto(mp.explorer(model).save(tmp_path / "board.html").as_uri())
    assert "the rules are Mine" in page.inner_text("#story")
    page.click("#roll-1")
    assert page.inner_text("#story").startswith("Rolled 4 + <b>bus from Go → “Go forward 4” → Inc")
    assert page.inner_text("#story").endswith("Reading Railroad.")


def test_equality_names_and_copies():
    model = mp.Model(rules=Prize())
    assert model == mp.Model(rules=Prize(500)) == pickle.loads(pickle.dumps(model))
    assert len({model, mp.Model(rules=Prize()), mp.Model(rules=Prize(5)), mp.Model()}) == 3
    assert str(model.replace(jail="stay")).endswith("stay, rules: Prize")
    assert model.replace(rules=None) == mp.Model() and repr(model.rules) == repr(Prize())
    assert model.replace(board="uk").rules.board.name != model.rules.board.name


def test_a_redefined_class_gives_the_new_rules():
    for amount in (5, 6):
        own = rules(land=lambda self, square, faces, amount=amount: Card(cash=amount))
        assert money(own, [Seat(9), Seat(9)]) == [("rule", amount)]


def on_baltic(answer):
    return lambda self, square, faces: answer if square == 3 else None


@pytest.mark.parametrize(
    "methods, words",
    [
        ({"move": lambda *_: 7}, r"Mine.move, from Go with the faces \(1, 1\): 7 is not a move"),
        ({"move": lambda *_: None}, "None is not a move"),
        ({"move": lambda *_: [{Card(by=1): 0.5, Card(by=2): 0.5}] * 20}, "Go .* routes .* limit"),
        ({"is_double": lambda *_: None}, "Mine.is_double, with the faces .* not True or False"),
        ({"land": on_baltic([Card()])}, "Mine.land, on Baltic Avenue with the faces"),
        ({"land": on_baltic({Card(): 0.5, None: 0.4})}, "Baltic .* sum to 0.9, not 1"),
        ({"land": on_baltic(Card(to="Bordwalk"))}, "Baltic .* did you mean 'Boardwalk'"),
        ({"land": on_baltic(Card(to="in jail"))}, r"Baltic .* give mp.Card\(jail=True\)"),
        ({"land": on_baltic(Card(jail_free=True))}, "Baltic .* for the cards of a deck"),
        ({"land": on_baltic(Card(to=3))}, r"land, with the faces \(1, 1\).* for ever, from Baltic"),
        ({"lands": on_baltic(None)}, "Mine.lands: .* did you mean 'land'"),
        ({"when_it_stops": on_baltic(None)}, "it calls is_double, move, land"),
        ({"move": lambda *_: Card(by=1), "rent": lambda _, i: i.rent}, "Mine.rent: .* never calls"),
        ({"land": on_baltic(Card(rent_factor=2))}, "Baltic .* takes it nowhere"),
        ({"move": lambda *_: [Card(by=1), Card(dice_factor=10)]}, "takes it nowhere"),
    ],
)
def test_bad_rules(methods, words):
    with pytest.raises(mp.InputError, match=words):
        mp.Model(rules=rules(**methods))


@pytest.mark.filterwarnings("error")
def test_a_rule_that_never_applies_gets_a_warning():
    by_name = rules(land=lambda self, square, faces: Card() if square == "Free Parking" else None)
    with pytest.warns(UserWarning, match="Mine.land .* changes nothing"):
        mp.Model(rules=by_name)
    with pytest.warns(UserWarning, match="SnakeEyes.move .* changes nothing"):
        mp.Model(dice=(2, 2, 2), rules=SnakeEyes())
    assert mp.Model(rules=SnakeEyes()) != mp.Model(rules=mp.Rules())  # and neither warns


def test_other_refusals():
    for own, words in ((None, "dice: the face 'bus'"), (SnakeEyes(), "from Go .* face 'bus'")):
        with pytest.raises(mp.InputError, match=words):
            mp.Model(dice=(6, [1, "bus"]), rules=own)
    with pytest.raises(mp.InputError, match=r"write SnakeEyes\(\)"):
        mp.Model(rules=SnakeEyes)
    with pytest.raises(mp.InputError, match="shortcut cannot follow the rules SnakeEyes"):
        mp.classroom.chain(mp.Model(rules=SnakeEyes()))
    with pytest.raises(ZeroDivisionError) as caught:
        mp.Model(rules=rules(land=lambda self, square, faces: 1 / square))
    assert caught.traceback[-1].name == "<lambda>" and "on Go" in caught.value.__notes__[0]


def test_in_a_deck_a_property_is_still_a_street():
    board = mp.Board.from_toml('base = "us"\n[decks]\nchance = [{ nearest = "property" }]')
    assert board.decks["chance"][0].nearest == "street"
    assert board.distance(4, Card(nearest="property")) == 1


@pytest.mark.parametrize("idle", [Card(cash=0), Card(), Card(by=0), Card(each_player=0)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_card_that_does_nothing_adds_no_landing(idle, order):
    own = rules(move=lambda self, *case: [mp.Rules.move(self, *case), idle][::order])
    rents = [mp.money.rent(model, "hotel").sum() for model in (mp.Model(rules=own), mp.Model())]
    assert rents[0] == pytest.approx(rents[1])
    assert money(own, [Seat(900, "Mediterranean"), Seat(owns=["brown"])], steps=2) == [("rent", 8)]


def test_a_throw_of_zero_lands_once_and_a_sum_of_zero_never():
    seats = [Seat(900, "Baltic"), Seat(owns=["Baltic"])]
    usual_and_prize = rules(move=lambda self, *case: [mp.Rules.move(self, *case), Card(cash=5)])
    assert money(usual_and_prize, seats, steps=0) == [("rent", 4), ("rule", 5)]
    assert money(rules(move=lambda *_: Card(cash=0)), seats) == []


class Shortcut(mp.Rules):
    def land(self, square, faces):
        return Card(to="Go") if square == SHORTCUT[0] else None


SHORTCUT = [20]


def test_a_copy_keeps_the_answers_or_is_refused(monkeypatch):
    model = mp.Model(rules=Shortcut())
    monkeypatch.setitem(globals(), "SHORTCUT", [99])
    for copy in (model.replace(max_doubles=3), pickle.loads(pickle.dumps(model))):
        assert copy == model and copy.steady_state()["Free Parking"] == 0
    assert model.replace(jail="stay", max_doubles=2).steady_state()["Free Parking"] == 0
    for change in ({"dice": (8, 8)}, {"dice": (8, 8)}, {"board": "uk"}):  # which need new answers
        with pytest.raises(mp.InputError, match="on Free Parking .* two different answers"):
            model.replace(**change)


def test_luck_and_memory_are_refused():
    rng, calls = random.Random(1), count()
    for method in (
        {"land": lambda self, i, faces: Card(to=0) if i == 20 and rng.random() < 0.5 else None},
        {"move": lambda *_: Card(by=1 + next(calls) % 2)},
        {"is_double": lambda *_: rng.random() < 0.2},
    ):
        with pytest.raises(mp.InputError, match="two different answers"):
            mp.Model(rules=rules(**method))


def test_too_many_routes_are_refused_before_any_is_made(monkeypatch):
    monkeypatch.setattr("monopoly.rules.landings.Landings.of_move", None)
    with pytest.raises(mp.InputError, match="routes .* over the limit"):
        mp.Model(rules=rules(move=lambda self, state, faces: [Card(by=sum(faces))] * 30))


def test_the_routes_are_counted_as_they_are_made():
    moves = mp.Model(rules=rules(move=lambda *_: [{Card(by=7): 0.5, Card(by=2): 0.5}] * 3)).moves
    (_, answer, landings) = next(own for own, cases in moves.own_moves.items() if (0, 1) in cases)
    for square in range(40):
        assert landings.count_of_move(square, answer) == len(landings.of_move(square, answer))


def test_rules_are_equal_by_their_attributes():
    class Leap(mp.Rules):
        def __init__(self, by):
            self.by = by

        def move(self, state, faces):
            return mp.Card(by=self.by)

    assert Leap(3) == Leap(3) == mp.Model(rules=Leap(3)).rules != Leap(7)
