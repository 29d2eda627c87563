"""What the built-in player decides, from its habits and what is in view."""

import math

import numpy as np

from ..._support.compiled import large_step, step
from . import building, mortgages, ownership, rent, sets
from .asking import Question, ask
from .cash import cash_of, transfer
from .state import NO_DEED, NO_GROUP, Deed, GameState, JailPolicy, PlayerState
from .story import Event, Reason

# What it can spend


@step
def spare_cash(game: GameState, player: PlayerState) -> float:
    """Its cash, less the cushion that it keeps."""
    if player.habits.caution > 0 or player.habits.prudence > 0:
        _watch_rents(game, player)
    return cash_of(game, player) - player.cushion


@step
def _watch_rents(game: GameState, player: PlayerState) -> None:
    if player.changes_seen != game.changes:
        _work_out_cushion(game, player)
        player.changes_seen = game.changes


@large_step
def _work_out_cushion(game: GameState, player: PlayerState) -> None:
    """From the highest rent that it could owe, and the rent that it expects of an average roll."""
    at_worst = rent.by_dice_alone(game.highest_throw)
    on_average = rent.by_dice_alone(game.mean_throw)
    share = game.estimates[player.seat].share
    highest = 0.0
    expected = 0.0
    for number in sets.each(game.sold):
        deed = game.deeds[number]
        highest = max(highest, rent.rent_to_fear(game, deed, player, at_worst))
        expected += rent.rent_to_fear(game, deed, player, on_average) * share[deed.number]
    habits = player.habits
    player.cushion = max(habits.reserve, habits.caution * highest, habits.prudence * expected)
    player.expected_rent = expected


@step
def means(game: GameState, player: PlayerState, group: int) -> float:
    """What it would spend on something in `group`: its spare cash, and what it would borrow."""
    if player.habits.borrows > 0:
        return spare_cash(game, player) + _credit(game, player, group)
    return spare_cash(game, player)


@large_step
def _credit(game: GameState, player: PlayerState, group: int) -> float:
    total = 0.0
    for number in sets.each_in_both(player.deeds, game.mortgageable):
        deed = game.deeds[number]
        if _is_idle(game, deed, group):
            total += mortgages.loan(deed)
    return total


@step
def _is_idle(game: GameState, deed: Deed, group: int) -> bool:
    """Whether its owner would mortgage a deed to pay for something in `group`."""
    return deed.group != group and not ownership.is_in_whole_group(game, deed)


@step
def borrow(game: GameState, player: PlayerState, cost: float, group: int) -> None:
    """Mortgage idle deeds, cheapest first, until spare cash covers the cost."""
    if spare_cash(game, player) < cost:
        _mortgage_idle_deeds(game, player, cost, group)


@large_step
def _mortgage_idle_deeds(game: GameState, player: PlayerState, cost: float, group: int) -> None:
    for number in sets.each_in_both(player.deeds, game.mortgageable):
        deed = game.deeds[number]
        if _is_idle(game, deed, group):
            mortgages.mortgage(game, deed)
            if spare_cash(game, player) >= cost:
                return


# Buying, bidding and jail


@step
def buys(game: GameState, player: PlayerState, deed: Deed) -> bool:
    return deed.price <= means(game, player, deed.group)


@step
def bid(game: GameState, player: PlayerState, deed: Deed) -> float:
    """The most that it would pay at an auction."""
    worth = player.habits.bids * deed.price + premium(game, player, deed)
    return min(worth, means(game, player, deed.group))


@step
def asking_price(game: GameState, player: PlayerState, deed: Deed) -> float:
    """What it wants for a deed of its own."""
    return player.habits.asks * deed.price + premium(game, player, deed)


@step
def premium(game: GameState, player: PlayerState, deed: Deed) -> float:
    """What it adds to the price of a street, if anybody lacks just one of that group."""
    if player.habits.foresight > 0:
        for seat in range(game.seats):
            if ownership.lacks_just_one(game.groups[deed.group], game.players[seat]):
                return player.habits.foresight * game.estimates[player.seat].group_rent[deed.group]
    return 0.0


@step
def stays_in_jail(game: GameState, player: PlayerState) -> bool:
    if player.habits.jail == JailPolicy.WEIGH:
        _watch_rents(game, player)
        return player.expected_rent > game.jail_break_even
    return player.habits.jail == JailPolicy.STAY


# Answering a strategy's offer


@large_step
def accepts(
    game: GameState, player: PlayerState, gains: np.ndarray, loses: np.ndarray, paid: float
) -> bool:
    """Whether what it `gains` and is `paid` meets its asking prices for the deeds that it `loses`.

    It never breaks up a whole group of its own, and pays only from spare cash.
    """
    if not player.habits.trades or -paid > max(spare_cash(game, player), 0.0):
        return False
    asked = 0.0
    for number in loses:
        if ownership.is_in_whole_group(game, game.deeds[number]):
            return False
        asked += asking_price(game, player, game.deeds[number])
    offered = paid
    for number in gains:
        offered += _worth_of(game, player, game.deeds[number], loses)
    return offered >= asked


@step
def _worth_of(game: GameState, player: PlayerState, deed: Deed, loses: np.ndarray) -> float:
    """The list price of a deed that it is offered; or for a group's last street, its own price."""
    completes = ownership.lacks_just_one(game.groups[deed.group], player)
    for number in loses:
        completes = completes and game.deeds[number].group != deed.group
    worth = asking_price(game, player, deed) if completes else deed.price
    return worth - deed.lifting_cost if deed.mortgaged else worth


# After its turn


@step
def manage(game: GameState, player: PlayerState) -> None:
    """Trade, lift mortgages and build. A borrower puts building before lifting idle deeds."""
    if player.habits.trades and sets.overlap(player.lacks, game.sold):
        _complete_groups(game, player)
    if player.habits.borrows > 0:
        _unblock_groups(game, player)
        _build(game, player)
        if not _is_saving_up(game, player):
            _lift_mortgages(game, player)
    elif _could_spend(game, player):
        _lift_mortgages(game, player)
        _build(game, player)


@step
def _could_spend(game: GameState, player: PlayerState) -> bool:
    """A quick look, which in most turns shows that there is nothing to lift or build."""
    if spare_cash(game, player) < game.lowest_outlay:
        return False
    can_lift = sets.overlap(player.deeds, game.mortgaged)
    can_build = sets.overlap(player.deeds, game.buildable)
    return can_lift or can_build


@large_step
def _complete_groups(game: GameState, player: PlayerState) -> None:
    """Buy the last street of each group that it can, at the holder's asking price.

    A strategy that answers offers is made one. If its habits name no price, that is the list price.
    """
    for number in sets.each_in_both(player.lacks, game.sold):
        deed = game.deeds[number]
        holder = game.players[deed.owner]
        if not holder.habits.trades and not holder.in_python.accepts:
            continue
        price = asking_price(game, holder, deed) if holder.habits.trades else deed.price
        if _would_pay(game, player, deed, price) and _agrees(game, holder, deed, price):
            borrow(game, player, price, deed.group)
            ownership.hand_over(game, deed, player)
            reason = Reason(Event.TRADE, player.seat, deed.square)
            transfer(game, player.seat, holder.seat, price, reason)


@step
def _agrees(game: GameState, holder: PlayerState, deed: Deed, price: float) -> bool:
    if not holder.in_python.accepts:
        return True
    return ask(game, Question.ACCEPTS, holder, deed.number, price) == 1


@step
def _would_pay(game: GameState, player: PlayerState, deed: Deed, price: float) -> bool:
    """Without foresight, it pays whatever it can for the last street of a group."""
    if player.habits.foresight > 0 and price > deed.price + premium(game, player, deed):
        return False
    return price <= means(game, player, deed.group)


@large_step
def _lift_mortgages(game: GameState, player: PlayerState) -> None:
    """Lift them, cheapest first, for as long as spare cash lasts."""
    for number in sets.each_in_both(player.deeds, game.mortgaged):
        deed = game.deeds[number]
        if deed.lifting_cost > spare_cash(game, player):
            return
        mortgages.lift(game, deed)


@large_step
def _unblock_groups(game: GameState, player: PlayerState) -> None:
    """Lift the mortgages that hold up building, by mortgaging idle deeds if need be."""
    for number in sets.each_in_both(player.deeds, game.mortgaged):
        deed = game.deeds[number]
        if not ownership.is_in_whole_group(game, deed):
            continue
        if deed.lifting_cost <= means(game, player, NO_GROUP):
            borrow(game, player, deed.lifting_cost, NO_GROUP)
            mortgages.lift(game, deed)


@large_step
def _build(game: GameState, player: PlayerState) -> None:
    """Put up one building at a time, for as long as it can afford any."""
    while True:
        number = next_building(game, player)
        if number == NO_DEED:
            return
        street = game.deeds[number]
        borrow(game, player, street.house_price, NO_GROUP)
        building.build(game, street)


@step
def next_building(game: GameState, player: PlayerState) -> int:
    """The street whose next building pays back soonest, among those that it can afford."""
    spare = spare_cash(game, player)
    best = NO_DEED
    soonest = math.inf
    for number in sets.each_in_both(player.deeds, game.buildable):
        street = game.deeds[number]
        wait = _payback(game, player, street)
        funds = means(game, player, NO_GROUP) if _is_worth_a_loan(game, player, street) else spare
        if street.house_price > funds or not _would_build(game, player, street):
            continue
        if best == NO_DEED or wait < soonest:
            best = number
            soonest = wait
    return best


@step
def _would_build(game: GameState, player: PlayerState, street: Deed) -> bool:
    return street.buildings < player.habits.houses and building.in_stock(game, street)


@step
def _is_worth_a_loan(game: GameState, player: PlayerState, street: Deed) -> bool:
    return _payback(game, player, street) < player.habits.borrows


@step
def _payback(game: GameState, player: PlayerState, street: Deed) -> float:
    """The opponents' rolls that the next building on a street would take to earn its price."""
    return game.estimates[player.seat].payback[street.number][street.buildings]


@large_step
def _is_saving_up(game: GameState, player: PlayerState) -> bool:
    """Whether a building that is worth a loan is still to be put up."""
    for number in sets.each_in_both(player.deeds, game.buildable):
        street = game.deeds[number]
        if _is_worth_a_loan(game, player, street) and _would_build(game, player, street):
            return True
    return False


# In debt


@large_step
def raise_cash(game: GameState, player: PlayerState, debt: float) -> None:
    """Mortgage its cheapest deed, or else sell from its most built street, until it can pay.

    The rules require a debtor to go on until nothing is left to mortgage or sell.
    """
    while cash_of(game, player) < debt:
        if sets.overlap(player.deeds, game.mortgageable):
            mortgages.mortgage(game, game.deeds[sets.cheapest(player.deeds, game.mortgageable)])
        elif sets.overlap(player.deeds, game.built):
            building.sell_building(game, game.deeds[_most_built(game, player)])
        else:
            return


@step
def _most_built(game: GameState, player: PlayerState) -> int:
    """The cheapest of its streets with the most buildings. That keeps selling even."""
    best = NO_DEED
    most = 0
    for number in sets.each_in_both(player.deeds, game.built):
        street = game.deeds[number]
        if street.buildings > most:
            best = street.number
            most = street.buildings
    return best
