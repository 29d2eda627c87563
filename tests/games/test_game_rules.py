"""A scripted case for each rule of a whole game. A die with one face makes the script."""

from dataclasses import replace

import pytest

import monopoly as mp
from monopoly import Card, Player, Seat

US = mp.Board.read("us")
STILL = Player(reserve=1e6, asks=None)  # who buys and builds nothing
THIRD = Seat(1000, "Jail")


def first_turn(seats, steps=1, players=None, card=None, turns=1, pot=0, **rules):
    """The money that moves, as (event, payer, payee, amount). Every card drawn is `card`."""
    board = replace(US, decks=dict.fromkeys(US.decks, [card or Card()]))
    model = mp.Model(board, dice=steps if isinstance(steps, list) else [[steps]])
    players = [*(players or []), *[STILL] * len(seats)][: len(seats)]
    story = mp.Game(model, players, **rules).story(1, rounds=9, start=mp.Position(seats, pot=pot))
    moved = story[(story.turn <= turns) & story.amount.notna()]
    first_turn.story = story[story.turn <= turns]
    return list(moved[["event", "payer", "payee", "amount"]].itertuples(index=False, name=None))


def squares(event):
    return first_turn.story.query("event == @event").square.tolist()


def test_a_game_ends_with_its_last_bankruptcy_even_after_a_double():
    first_turn([Seat(0), Seat(5)], [[1], [1]], card=Card(each_player=10))
    assert first_turn.story.event.tolist() == ["roll", "card", "bankrupt"]


def test_a_cushion_follows_what_the_others_build():
    """A first house on Boardwalk raises its rent from 100 to 200, before the wary player's turn."""
    for cash, events in ((400, ["build"]), (399, ["buy"])):
        seats = [Seat(300, 9), Seat(cash, 9, ["blue"])]
        moved = first_turn(seats, 1, [Player(0, 1), Player()], turns=3, auctions=False)
        assert [move[0] for move in moved] == events


def test_a_card_that_doubles_rent_leaves_a_tax_alone():
    card = Card(to="Income Tax", rent_factor=2)
    assert first_turn([Seat(900), THIRD], 2, card=card) == [("tax", 0, "bank", 200)]


def test_building_starts_again_where_houses_were_sold():
    seats = [Seat(0, "Park Place", {"brown": 2}), Seat(900, "Jail", ["Boardwalk"])]
    first_turn(seats, 2, [Player(reserve=100)], turns=3)
    assert (
        squares("sell")
        == sorted(squares("build"))[::-1]
        == ["Mediterranean Avenue", "Baltic Avenue"]
    )


def test_a_dearer_street_may_have_the_cheaper_house():
    streets = [
        mp.Square(name, "street", group=name, price=price, house=house, rent=[1, 2])
        for name, price, house in (("Low", 10, 500), ("High", 90, 50))
    ]
    model = mp.Model(mp.Board("Two", streets), dice=[[1]])
    start = mp.Position([Seat(260, owns=["Low", "High"]), Seat(900)])
    story = mp.Game(model, 2).story(1, rounds=1, start=start)
    assert story.query("event == 'build'").square.tolist() == ["High"]


def test_buying_keeps_the_cushion():
    assert first_turn([Seat(260), Seat(0)], players=[Player()]) == [("buy", 0, "bank", 60)]
    assert first_turn([Seat(259), Seat(0)], players=[Player()], auctions=False) == []
    hotel, wary = Seat(0, owns={"blue": "hotel"}), [Player(caution=0.5)]
    assert first_turn([Seat(1059), hotel], players=wary, auctions=False) == []
    assert first_turn([Seat(1060), hotel], players=wary) == [("buy", 0, "bank", 60)]


@pytest.mark.parametrize(
    "cash, bids, sale",
    [
        ([230, 900, 245], 1, [("auction", 1, "bank", 45)]),
        ([0, 900, 900], 1, [("auction", 1, "bank", 60)]),
        ([240, 240, 0], 1, [("auction", 0, "bank", 40)]),
        ([0, 0, 900], 1, [("auction", 2, "bank", 1)]),
        ([0, 300, 900], 2, [("auction", 2, "bank", 100)]),
        ([200, 200, 200], 1, []),
    ],
)
def test_auctions(cash, bids, sale):
    assert first_turn([Seat(each) for each in cash], players=[Player(bids=bids)] * 3) == sale


@pytest.mark.parametrize(
    "owns, mortgaged, steps, rent",
    [
        (["Baltic Avenue"], [], 3, 4),
        (["brown"], [], 3, 8),
        (["brown"], ["Mediterranean Avenue"], 3, 8),
        (["brown"], ["Baltic Avenue"], 3, 0),
        ({"brown": 0, "Mediterranean Avenue": 1}, [], 3, 8),
        ({"brown": 3}, [], 3, 180),
        ({"brown": "hotel"}, [], 3, 450),
        ([5, 15, 25], [15], 5, 100),
        ([12], [], 12, 48),
        (["utilities"], [], 12, 120),
    ],
)
def test_rent(owns, mortgaged, steps, rent):
    paid = first_turn([Seat(1000), Seat(0, owns=owns, mortgaged=mortgaged)], steps)
    assert paid == [("rent", 0, 1, rent)] * (rent > 0)
    assert first_turn([Seat(1000, owns=owns, mortgaged=mortgaged), Seat(0)], steps) == []


@pytest.mark.parametrize(
    "card, moved",
    [
        (Card(cash=50), [("card", "bank", 0, 50)]),
        (Card(cash=-15), [("card", 0, "bank", 15)]),
        (Card(each_player=10), [("card", 1, 0, 10), ("card", 2, 0, 10)]),
        (Card(each_player=-50), [("card", 0, 1, 50), ("card", 0, 2, 50)]),
        (Card(repairs=[25, 100]), [("card", 0, "bank", 4 * 25 + 100)]),
        (Card(to="Go"), [("salary", "bank", 0, 200)]),
        (Card(to="Go", backward=True), []),
        (Card(jail=True), []),
        (Card(nearest="railroad", rent_factor=2), [("rent", 0, 1, 50)]),
        (Card(nearest="utility", dice_factor=10), [("rent", 0, 1, 70)]),
    ],
)
def test_cards_are_played_as_printed(card, moved):
    seats = [
        Seat(900, owns={"Boardwalk": "hotel", "Park Place": 4}),
        Seat(900, owns=[15, 12]),
        THIRD,
    ]
    assert first_turn(seats, 7, card=card) == moved


def test_jail():
    prisoner, stays = Seat(900, "In Jail"), [STILL.replace(jail="stay")]
    assert first_turn([prisoner, THIRD], 10) == [("fine", 0, "bank", 50)]
    assert first_turn([replace(prisoner, jail_cards=1), THIRD], 10, card=Card(jail_free=True)) == []
    assert first_turn([prisoner, THIRD], 10, stays, turns=4) == [] and squares("roll")[2] == "Jail"
    assert ("fine", 0, "bank", 50) in first_turn([prisoner, THIRD], 10, stays, turns=5)
    first_turn([Seat(900), THIRD], [[3], [3]])
    assert squares("roll") == ["Oriental Avenue", "Electric Company", "Jail"]
    for level, fined in ((0, True), ("hotel", False)):  # a hotel's rent is worth staying away from
        owner = Seat(0, owns={"orange": level, "red": level})
        moved = first_turn([prisoner, owner], [6, 6], [STILL.replace(jail="weigh")])
        assert (("fine", 0, "bank", 50) in moved) == fined


@pytest.mark.parametrize("decks", ["piles", "reshuffled"])
def test_a_jail_card_is_held_and_pays_the_next_fine(decks):
    seats = [Seat(900, 14), Seat(900, 3)]  # to Chance, to Go To Jail, and out again
    fines = [
        m
        for m in first_turn(seats, 8, card=Card(jail_free=True), turns=5, decks=decks)
        if m[0] == "fine"
    ]
    assert fines == [] and [m[0] for m in first_turn(seats, 8, turns=5)].count("fine") == 1


def test_house_rules():
    assert first_turn([Seat(900), THIRD], 4, jackpot=True) == [("tax", 0, "pot", 200)]
    assert first_turn([Seat(900, "In Jail"), THIRD], 10, jackpot=True, pot=7) == [
        ("fine", 0, "pot", 50),
        ("jackpot", "pot", 0, 57),
    ]
    assert first_turn([Seat(0, 39), THIRD], go_bonus=150) == [
        ("salary", "bank", 0, 200),
        ("bonus", "bank", 0, 150),
    ]
    assert first_turn([Seat(0, 39), THIRD], 11, go_bonus=150) == [("salary", "bank", 0, 200)]


def test_trades():
    def trade(cash, buyer, seller):
        seats = [Seat(cash, 9, ["Park Place"]), Seat(0, owns=["Boardwalk"])]
        return first_turn(seats, players=[Player(asks=buyer, houses=0), Player(asks=seller)])

    assert trade(1000, 1, 2) == [("trade", 0, 1, 800)]
    assert trade(999, 1, 2) == trade(5000, None, 1) == trade(5000, 1, None) == []


def test_mortgages_are_lifted_cheapest_first_and_rounded_up():
    seat = Seat(200 + 33 + 193, 9, [1, 37, 31], mortgaged=[1, 37, 31])
    assert first_turn([seat, THIRD], players=[Player()]) == [
        ("lift", 0, "bank", 33),
        ("lift", 0, "bank", 165),
    ]
    assert first_turn([Seat(393, 9, [37], [37]), THIRD], players=[Player()]) == [
        ("lift", 0, "bank", 193)
    ]


def test_building_is_even_and_within_the_banks_stock():
    rich = [Seat(9000, 9, ["blue"]), THIRD]
    assert len(first_turn(rich, players=[Player()])) == 10 and all(
        len(set(squares("build")[k : k + 2])) == 2 for k in range(0, 10, 2)
    )
    assert len(first_turn(rich, players=[Player()], houses=3)) == 3
    assert len(first_turn(rich, players=[Player()], hotels=1)) == 9
    assert len(first_turn(rich, players=[Player(houses=3)])) == 6
    assert first_turn([Seat(419, 9, ["blue"], ["Boardwalk"]), THIRD], players=[Player()]) == []
    first_turn([Seat(350, 9, {"pink": 0, "yellow": 2}), THIRD], players=[Player()])
    assert squares("build") == ["Marvin Gardens"]  # 490 more rent for 150 beats 36 for 100


def test_raising_cash():
    seat = Seat(0, owns={"Short Line": 0, "Oriental Avenue": 0, "pink": 1, "Virginia Avenue": 2})
    assert first_turn([seat, THIRD], 4) == [
        ("mortgage", "bank", 0, 50),
        ("mortgage", "bank", 0, 100),
        ("sell", "bank", 0, 50),
        ("tax", 0, "bank", 200),
    ]
    assert squares("sell") == ["Virginia Avenue"]


@pytest.mark.parametrize("houses, refund, left", [(32, 100, "4 houses"), (1, 400, "1 house")])
def test_selling_a_hotel(houses, refund, left):
    moved = first_turn([Seat(100, owns={"blue": "hotel"}), THIRD], 4, houses=houses)
    assert moved[0] == ("sell", "bank", 0, refund) and left in first_turn.story.detail.tolist()


def test_bankruptcy():
    poor, landlord = Seat(7, owns=["Short Line"]), Seat(500, owns={"brown": "hotel"})
    assert first_turn([poor, landlord, THIRD], 3) == [
        ("mortgage", "bank", 0, 100),
        ("bankrupt", 0, 1, 107),
    ]
    assert squares("inherit") == ["Short Line"]
    moved = first_turn([poor, landlord, THIRD], 3, [STILL, Player()], turns=2)
    assert ("lift", 1, "bank", 110) in moved  # it came mortgaged, and with no fee
    moved = first_turn([poor, Seat(900), THIRD], 4, [STILL, Player()])
    assert moved[1:] == [("bankrupt", 0, "bank", 107), ("auction", 1, "bank", 1)]


def test_a_bankrupts_jail_card_goes_back():
    seats, free = [Seat(0, jail_cards=2), Seat(900, 3), THIRD], Card(jail_free=True)
    first_turn(seats, 4, card=free, turns=2)
    assert "Get out of jail free" in first_turn.story.detail.tolist()
    first_turn([replace(seats[0], cash=900), *seats[1:]], 4, card=free, turns=2)
    assert "Get out of jail free" not in first_turn.story.detail.tolist()


def test_an_empty_pile_gives_nothing():
    seats, paying = [Seat(900, 3, jail_cards=2), THIRD], Card(jail_free=True, cash=25)
    assert first_turn(seats, 4, card=paying) == []
    assert first_turn([Seat(900, 3), THIRD], 4, card=paying) == [("card", "bank", 0, 25)]
    moving = Card(jail_free=True, by=1)
    assert first_turn(seats, 4, card=moving) == [] and squares("roll") == ["Chance (7)"]
    first_turn([Seat(900, 3), THIRD], 4, card=moving)
    assert squares("roll") == ["Vermont Avenue"]


def test_a_borrower_builds_on_credit_and_holds_out_for_its_price():
    strong = Player.strong()
    first_turn([Seat(0, 9, ["orange", "Short Line"]), THIRD], players=[strong])
    assert (squares("mortgage"), squares("build")) == (["Short Line"], ["New York Avenue"])
    seats = [Seat(9000, 9, ["Park Place"]), Seat(0, owns=["Boardwalk"])]
    ((_, _, _, price),) = first_turn(seats, 1, [Player(houses=0), strong])
    shares = mp.Model(
        replace(US, decks=dict.fromkeys(US.decks, [Card()])), dice=[[1]]
    ).steady_state()
    assert price == pytest.approx(
        400 + 20 * (1100 * shares["Park Place"] + 1400 * shares["Boardwalk"])
    )


def test_a_prisoner_who_cannot_raise_the_fine_tries_for_doubles():
    moved = first_turn([Seat(40, "In Jail"), THIRD], [[1], [2]], turns=5)
    assert moved == [("bankrupt", 0, "bank", 40)]
    assert first_turn.story.query("event == 'bankrupt'").turn.item() == 5  # its third
    assert first_turn([Seat(40, "In Jail"), THIRD], [[5], [5]]) == []
    assert squares("roll") == ["Free Parking"]
    paid = first_turn([Seat(20, "In Jail", ["Baltic"]), THIRD], [[4], [6]])
    assert paid == [("mortgage", "bank", 0, 30), ("fine", 0, "bank", 50)]
