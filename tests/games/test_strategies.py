"""Strategies in Python, tournaments, and advice."""

import _thread
import random
import re
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import monopoly as mp
from monopoly import Player, Position, Seat
from monopoly.cli import main
from monopoly.games import advice
from monopoly.games.tournament import seatings

STILL = Player(reserve=1e6, asks=None)  # who buys and builds nothing
BLOCKER = str(Path(__file__).parents[1] / "cases/sell_a_blocker.toml")


def strategy(**methods):
    return type("Mine", (mp.Strategy,), methods)()


class Restated(mp.Strategy):
    def buys(self, view, square):
        return view.cash - 200 >= view.price(square)

    def bid(self, view, square):
        return min(view.price(square), view.cash - 200)

    def stays_in_jail(self, view):
        return False

    def accepts(self, view, offer):
        return offer.pays >= sum(map(view.price, offer.takes))


class Deferring(mp.Strategy):
    usual = Player.strong()

    def buys(self, *case):
        return super().buys(*case)

    def bid(self, *case):
        return super().bid(*case)

    def stays_in_jail(self, view):
        return super().stays_in_jail(view)

    def accepts(self, *case):
        return super().accepts(*case)

    def manages(self, view):
        super().manages(view)


@pytest.mark.parametrize("own, built_in", [(Restated(), Player()), (Deferring(), Player.strong())])
def test_a_restated_player_gives_the_same_games(own, built_in):
    mixed, plain = (mp.Game(players=[p, Player(), p, Player.strong()]) for p in (own, built_in))
    assert mixed.play(150, seed=3).equals(plain.play(150, seed=3))
    assert mixed.story(3, 7).equals(plain.story(3, 7))


def one_turn(own, seats, other=STILL, steps=10, **settings):
    """Seat 0 moves from Go; by default, to Just Visiting. Gives the lines of its turn."""
    game = mp.Game(mp.Model(dice=[[steps]]), [own, *[other] * (len(seats) - 1)], **settings)
    story = game.story(1, rounds=1, start=Position(seats)).query("turn == 1 and event != 'roll'")
    return list(story[["event", "square", "amount"]].fillna("").itertuples(False, None))


def test_each_act():
    def manages(self, view):
        assert (view.me, view.round, view.cash, view.buildable) == (0, 1, 100, [])
        view.lift("Baltic")
        view.build("Baltic Avenue")
        assert view.buildings == {"Baltic Avenue": 1} and view.position.seats[0].cash == 17
        view.sell("Baltic Avenue")
        view.mortgage("Mediterranean Avenue")

    lines = one_turn(strategy(manages=manages), [Seat(100, None, ["brown"], ["Baltic"]), Seat()])
    paid = [("lift", 33), ("build", 50), ("sell", 25), ("mortgage", 30)]
    assert [(event, amount) for event, _, amount in lines] == paid


@pytest.mark.parametrize(
    "act, rule",
    [
        (lambda v: v.build("Boardwalk"), "seat 0 does not own it"),
        (lambda v: v.build("Vermont"), "the whole group"),
        (lambda v: v.build("Baltic"), "must be even"),
        (lambda v: v.build("Mediterranean"), "no such building left"),
        (lambda v: v.build("Tennessee"), "part of its group is mortgaged"),
        (lambda v: v.build("Short Line"), "all the buildings"),
        (lambda v: v.sell("Mediterranean"), "must be even"),
        (lambda v: v.sell("Vermont"), "no building"),
        (lambda v: v.mortgage("Baltic"), "has buildings"),
        (lambda v: v.mortgage("New York"), "mortgaged already"),
        (lambda v: v.lift("Vermont"), "not mortgaged"),
        (lambda v: v.lift("New York"), "more cash than the 60"),
        (lambda v: v.offer(1, gives="Baltic"), "has buildings"),
        (lambda v: v.offer(1, takes="Vermont"), "seat 1 does not own it"),
        (lambda v: v.offer(1, takes="Boardwalk", pays=61), "only 60 is in hand"),
        (lambda v: v.offer(0, gives="Vermont"), "no opponent"),
        (lambda v: [v.offer(1, takes="Boardwalk") for _ in range(1001)], "limit is 1000"),
    ],
)
def test_an_illegal_act(act, rule):
    owns = {"Mediterranean": 1, "Baltic": 2, "Vermont": 0, "orange": 0, "Short Line": 0}
    seats = [Seat(60, None, owns, ["New York"]), Seat(owns=["Boardwalk"])]
    words = rf"Mine.manages, in seat 0: cannot .*{rule}.*story\(seed=1, game=0\)"
    with pytest.raises(mp.InputError, match=words):
        one_turn(strategy(manages=lambda self, view: act(view)), seats, houses=3)


@pytest.mark.parametrize(
    "methods, words",
    [
        ({"buys": lambda *_: None}, "Mine.buys, .* True or False, not None"),
        ({"buys": lambda *_: False, "bid": lambda *_: "9"}, "Mine.bid, .* an amount"),
        ({"buys": lambda self, view, square: view.mortgage(square)}, "only in `manages`"),
        ({"buy": lambda *_: True}, "Mine.buy: .* did you mean 'buys'"),
        ({"buys": lambda *_: True, "trades": lambda *_: 1}, "Mine.trades: .* never calls"),
        ({"usual": Player}, "Mine.usual: needs a Player"),
    ],
)
def test_a_wrong_strategy(methods, words):
    with pytest.raises(mp.InputError, match=words):
        one_turn(strategy(**methods), [Seat(99), Seat()], steps=1)


def test_a_method_on_a_player_is_not_passed_over():
    with pytest.raises(mp.InputError, match="Mine.buys is never called"):
        mp.Game(players=[type("Mine", (Player,), {"buys": lambda *_: True})(), Player()])


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_exceptions_reach_the_user(error):
    def buys(self, view, square):
        raise error

    with pytest.raises(error) as caught:
        mp.Game(players=[strategy(buys=buys), Player()]).play(5)
    assert caught.traceback[-1].name == "buys"


def test_the_game_to_replay_fails_again():
    game = mp.Game(players=[Player(), strategy(buys=lambda self, view, _: view.round < 25 or None)])
    with pytest.raises(mp.InputError) as first:
        game.play(500)
    seed, number = map(int, re.search(r"seed=(\d+), game=(\d+)", str(first.value)).groups())
    with pytest.raises(mp.InputError, match=re.escape(str(first.value))):
        game.story(seed, number)


def test_buying_and_bidding_go_as_far_as_mortgages_do():
    eager = strategy(buys=lambda *_: True, bid=lambda *_: np.inf)
    bought = [("mortgage", "Vermont Avenue", 50), ("buy", "Mediterranean Avenue", 60)]
    assert one_turn(eager, [Seat(10, owns=["Vermont"]), Seat()], steps=1) == bought
    lines = one_turn(eager, [Seat(9, owns=["Vermont"]), Seat(270)], Player(), steps=1)
    assert lines == [("auction", "Mediterranean Avenue", 59)]  # to seat 1, at seat 0's limit


@pytest.mark.parametrize(
    "other, gives, least",
    [
        (Player(), (), 400),
        (Player(asks=3), (), 1200),
        (Player(asks=3), "Short Line", 1000),  # at its list price
        (Player(asks=3), "Baltic", 1020),  # its last brown, at its own price
        (Player(), "Vermont", 355),  # less the 55 that lifts its mortgage
        (Player(asks=None), (), None),
    ],
)
def test_a_player_answers_by_its_asking_prices(other, gives, least):
    paid = []

    def manages(self, view):
        prices = (p for p in range(0, 2000, 5) if view.offer(1, gives, "Boardwalk", p))
        paid.extend([next(prices, None), view.cash, view.owners["Boardwalk"]])

    mine = Seat(2000, None, ["Short Line", "Baltic", "Vermont"], ["Vermont"])
    one_turn(strategy(manages=manages), [mine, Seat(owns=["Boardwalk", "Mediterranean"])], other)
    assert paid == [least, 2000 - (least or 0), int(least is None)]


def test_an_offer_between_strategies():
    seen = []
    taker = strategy(accepts=lambda self, view, offer: seen.append((view.me, offer)) is None)
    maker = strategy(manages=lambda self, view: view.offer(1, "Baltic", "Boardwalk", -30))
    lines = one_turn(maker, [Seat(owns=["Baltic"]), Seat(30, owns=["Boardwalk"])], taker)
    assert seen == [(1, (0, ("Baltic Avenue",), ("Boardwalk",), -30))]
    assert lines == [("trade", "Boardwalk", 0), ("trade", "Baltic Avenue", 30)]


def test_each_game_has_a_fresh_copy_and_any_view_a_position():
    class Counting(mp.Strategy):
        def __init__(self):
            self.asked = []

        def bid(self, view, square):
            self.asked.append(view.position.seats[view.me].cash)
            return 9 * len(self.asked)

    game = mp.Game(players=[Counting(), Player(), Player()])
    played = game.play(40, seed=2)
    assert game.story(2, 39).turn.max() == played.turns[39] and game.players[0].asked == []


@pytest.mark.parametrize("entrants", [2, 3, 5, 12, 30])
def test_seats_and_opponents_are_shared_out(entrants):
    tables = seatings(entrants, 4, 1000, np.random.default_rng(1))
    assert all(np.ptp(np.bincount(seat)) == 0 for seat in tables.T)
    present = np.eye(entrants)[tables].sum(axis=1)
    meetings = (present.T @ present)[~np.eye(entrants, dtype=bool)]
    assert meetings.std() <= 0.15 * meetings.mean()


def test_a_tournament_goes_on_without_those_that_fail():
    sound = {"usual": Player(), "same": Restated(), "idle": STILL, "strong": Player.strong()}
    broken = {"late": strategy(bid=lambda *_: 1 / 0), "typo": strategy(bids=lambda *_: 1)}
    broken["no base"] = type("Mine", (), {"buys": lambda *_: True})()
    with pytest.warns(UserWarning) as warned:
        results = mp.tournament(sound | broken, games=600, seed=1)
    assert sorted(str(w.message).split(" is left")[0] for w in warned) == sorted(
        results.attrs["left out"]
    )
    assert "ZeroDivisionError" in results.attrs["left out"]["late"]
    assert results.equals(mp.tournament(sound, games=600, seed=1))
    assert [results.index[0], results.index[-1]] == ["strong", "idle"]
    assert results.chance.sum() == pytest.approx(1, abs=0.02) and set(results.games) == {600}
    with pytest.raises(mp.InputError, match="2 to 30"):
        mp.tournament({"alone": Player()})


@pytest.mark.parametrize("gained, lost", [(0.0002, 0), (0.002, 0.001), (0.06, 0.05), (0.9, 0)])
def test_the_interval_of_a_change_holds(gained, lost):
    rng = np.random.default_rng(1)
    changes = rng.choice([1, -1, 0], (1000, 1000), p=[gained, lost, 1 - gained - lost])
    low, high = np.array([mp.stats.paired_interval(change) for change in changes]).T
    assert ((low <= gained - lost) & (gained - lost <= high)).mean() > 0.93


def test_advice():
    seats = [Seat(500, "In Jail", {"orange": 2, "Short Line": 0}, ["Short Line"])]
    start = Position([*seats, Seat(300, "Jail", {"red": 3})])
    table = mp.Game().advise(start, games=4000, seed=1)
    built = {f"build {count} on orange" for count in (1, 3, 5)}
    assert set(table.index) == {"stay in jail", "pay the fine", "lift Short Line", *built}
    assert table.index[0] in built and table.verdict["pay the fine"] == "worse"
    assert (table.loc["pay the fine", ["default, high", "strong, high"]] < 0).all()
    assert set(mp.Game().advise(start, games=10, seed=1).verdict) == {"tie"}


def test_the_most_worth_paying_is_where_the_gain_ends():
    start, game = Position.read(BLOCKER), mp.Game()
    table, rival = advice.most_worth_paying(game, start, "South", "New York", 8000, 1, 500)
    price = table.price["default"]  # a default North would sell it at the list price anyway
    assert rival == 0 and table.low["default"] <= price <= table.high["default"]
    assert 150 < price < 350 and table.price["never trading"] > 1000
    for pays, sign in ((price - 100, 1), (price + 100, -1)):
        after = start.trade("South", "North", takes="New York", pays=pays)
        assert np.sign(game.compare(start, after, 8000, seed=2).change[1]) == sign


def test_the_command_says_when_tables_disagree(capsys):
    trade = ["--trade", "North", "South", "--gives", "New York", "--pays", "-500"]
    assert main(["odds", BLOCKER, "--games", "1000", *trade]) == 0
    said = capsys.readouterr().out
    assert re.search(r"South +-1\d\.\d .* \+7\d\.\d ", said)
    assert "The tables disagree: this trade helps South at one, and hurts at another." in said
    for more in (["--advise"], ["--bid", "Boardwalk"], ["--players", "strong"]):
        assert main(["odds", BLOCKER, "--games", "200", *more]) == 0
    assert main(["odds", BLOCKER, "--bid", "New York"]) == 2


def tosses(toss, **attributes):
    """The first number that each of two seats draws, in each of 20 games."""
    seen = []

    def manages(self, view):
        seen.append(toss(self, view))

    player = strategy(manages=manages)
    vars(player).update(attributes)
    mp.Game(players=[player, player]).play(20, seed=1, rounds=1)
    return seen


@pytest.mark.parametrize(
    "toss, attributes",
    [
        (lambda self, view: view.random.random(), {}),
        (lambda self, view: self.rng.random(), {"rng": random.Random(5)}),
        (lambda self, view: self.rng.random(), {"rng": np.random.default_rng(5)}),
        (lambda self, view: self.kit["rng"].rand(), {"kit": {"rng": np.random.RandomState(5)}}),
    ],
)
def test_each_game_and_seat_has_luck_of_its_own_that_the_seed_fixes(toss, attributes):
    first = tosses(toss, **attributes)
    assert len(set(first)) == 40 and first == tosses(toss, **attributes)


def test_a_tournament_shows_its_unfinished_games():
    hermits = dict.fromkeys("abcd", Player(asks=None))
    results = mp.tournament(hermits, games=200, seed=1, rounds=300)
    assert results.chance.sum() + results.unfinished.mean() == pytest.approx(1)
    assert results.unfinished.min() > 0.5
    assert set(mp.tournament(hermits, games=40, seed=1, rounds=1).unfinished) == {1}


def test_the_default_cushion_is_a_salary():
    board = mp.Board.read("us")
    squares = [replace(square, price=square.price and 3) for square in board.squares]
    model = mp.Model(replace(board, squares=squares, salary=2), dice=[[1]])
    for cash, bought in ((5, True), (4.5, False)):
        events = mp.Game(model, 2, cash).story(1, rounds=1).event
        assert ("buy" in set(events)) == bought


def test_a_view_that_is_kept_does_not_show_a_later_game():
    kept = []
    one_turn(strategy(manages=lambda self, view: kept.append(view)), [Seat(9), Seat()])
    for name in ("cash", "round", "owners", "position", "squares"):
        with pytest.raises(mp.InputError, match="an earlier decision"):
            getattr(kept[0], name)


def test_a_view_knows_the_groups():
    seen = []
    names = ["New York Avenue", "Short Line", "Go"]
    one_turn(strategy(manages=lambda self, view: seen.extend(map(view.group, names))), [Seat()] * 2)
    assert seen == ["orange", "railroads", None]


def test_ctrl_c_is_always_a_keyboard_interrupt():
    def endless(self, view):
        while True:
            pass

    game, stuck = (mp.Game(players=[p, Player()]) for p in (Deferring(), strategy(manages=endless)))
    game.story(1)
    works = [lambda: game.play(10**6), lambda: [mp.Game().story(1, k) for k in range(10**4)]]
    for work in [*works * 15, lambda: stuck.play(1)]:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.03, _thread.interrupt_main).start()
            work()


def test_equal_moves_seldom_get_a_verdict():
    rng = np.random.default_rng(1)
    wrong = 0
    for _ in range(300):
        wins = (rng.random((20, 3, 1000)) < 0.3).astype(np.int8)
        ranked = sorted(wins, key=np.sum, reverse=True)
        wrong += set(advice.verdicts([dict(enumerate(move)) for move in ranked])) != {"tie"}
    assert wrong <= 0.05 * 300


def test_advice_seats_the_games_own_players():
    start = Position([Seat(400, owns={"orange": 2}), Seat(400, "Jail", ["red"])], 1)
    table = mp.Game(players=[Player(), STILL]).advise(start, 0, games=500, seed=1)
    assert not table["own players"].equals(table["default"])
    assert "own players" not in mp.Game().advise(start, 0, games=10, seed=1)
