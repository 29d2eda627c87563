"""Houses and hotels. A hotel counts as a fifth building, and replaces the four houses."""

from ..._support.compiled import large_step, step
from ...rules.deeds import HOTEL, RESALE_SHARE
from . import allowed, sets
from .cash import transfer
from .state import BANK, Deed, GameState
from .story import Event, Reason


@step
def in_stock(game: GameState, street: Deed) -> bool:
    """Whether the bank has the building that would go up next on a street."""
    return (game.hotels if street.buildings + 1 == HOTEL else game.houses) > 0


@step
def build(game: GameState, street: Deed) -> None:
    """The owner buys one more building from the bank."""
    set_buildings(game, street, street.buildings + 1)
    reason = Reason(Event.BUILD, street.owner, street.square)
    transfer(game, street.owner, BANK, street.house_price, reason)


@large_step
def sell_building(game: GameState, street: Deed) -> None:
    """A hotel that is sold becomes four houses. Those that the bank lacks are sold with it."""
    before = street.buildings
    after = min(HOTEL - 1, game.houses) if before == HOTEL else before - 1
    set_buildings(game, street, after)
    refund = (before - after) * street.house_price * RESALE_SHARE
    reason = Reason(Event.SELL, street.owner, street.square)
    transfer(game, BANK, street.owner, refund, reason)


@step
def set_buildings(game: GameState, street: Deed, buildings: int) -> None:
    """Give the bank what stands on a street, and take from it what is to stand there instead."""
    game.houses += houses_in(street.buildings) - houses_in(buildings)
    game.hotels += hotels_in(street.buildings) - hotels_in(buildings)
    street.buildings = buildings
    sets.include(game.built, street, buildings > 0)
    allowed.review(game, street)


@step
def houses_in(buildings: int) -> int:
    return 0 if buildings == HOTEL else buildings


@step
def hotels_in(buildings: int) -> int:
    return 1 if buildings == HOTEL else 0
