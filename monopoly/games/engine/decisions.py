"""Who decides: a user's strategy, where it has a method of its own, or else the built-in player."""

from ..._support.compiled import large_step, step
from . import computer, mortgages, sets
from .asking import Question, ask
from .cash import cash_of
from .state import NO_DEED, Deed, GameState, PlayerState


@step
def buys(game: GameState, player: PlayerState, deed: Deed) -> bool:
    """A strategy is asked only if it could pay."""
    if not player.in_python.buys:
        return computer.buys(game, player, deed)
    if deed.price > _most_payable(game, player):
        return False
    return ask(game, Question.BUYS, player, deed.number, 0.0) == 1


@step
def bid(game: GameState, player: PlayerState, deed: Deed) -> float:
    """Nobody can bid more than they could pay."""
    if not player.in_python.bid:
        return computer.bid(game, player, deed)
    return min(ask(game, Question.BID, player, deed.number, 0.0), _most_payable(game, player))


@step
def find_cash(game: GameState, buyer: PlayerState, deed: Deed, price: float, own: bool) -> None:
    """Mortgage what it takes to pay the bank. `own` says that a strategy chose to buy."""
    if not own or buyer.habits.borrows > 0:
        computer.borrow(game, buyer, price, deed.group)
    while cash_of(game, buyer) < price and sets.overlap(buyer.deeds, game.mortgageable):
        mortgages.mortgage(game, game.deeds[sets.cheapest(buyer.deeds, game.mortgageable)])


@step
def stays_in_jail(game: GameState, player: PlayerState) -> bool:
    if player.orders.jail_is_chosen:
        player.orders.jail_is_chosen = False
        return player.orders.stays
    if not player.in_python.stays_in_jail:
        return computer.stays_in_jail(game, player)
    return ask(game, Question.STAYS_IN_JAIL, player, NO_DEED, 0.0) == 1


@step
def manage(game: GameState, player: PlayerState) -> None:
    if player.orders.leaves_things_alone:
        player.orders.leaves_things_alone = False
    elif player.in_python.manages:
        ask(game, Question.MANAGES, player, NO_DEED, 0.0)
    else:
        computer.manage(game, player)


@large_step
def _most_payable(game: GameState, player: PlayerState) -> float:
    """Its cash, and what it could raise by mortgages without selling a building."""
    total = cash_of(game, player)
    for number in sets.each_in_both(player.deeds, game.mortgageable):
        total += mortgages.loan(game.deeds[number])
    return total
