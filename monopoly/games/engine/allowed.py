"""What the rules allow to be done with each deed: mortgaging it, building, and selling.

The answers are kept as sets in the GameState, and worked out again when a deed changes.
"""

from ..._support.compiled import step
from ...rules import deeds
from ...rules.deeds import HOTEL, Obstacle
from . import sets
from .state import NOBODY, Deed, GameState

# Building needs the whole group, with no mortgage, and is even. Positions are held to that too.
group_obstacle = step(deeds.group_obstacle)
street_obstacle = step(deeds.street_obstacle)


@step
def review(game: GameState, deed: Deed) -> None:
    """Call this after any change to a deed. It may affect all of the group."""
    for number in sets.each(game.groups[deed.group].deeds):
        member = game.deeds[number]
        sets.include(game.mortgageable, member, obstacle_to_mortgage(game, member) == Obstacle.NONE)
        sets.include(game.buildable, member, obstacle_to_building(game, member) == Obstacle.NONE)
    game.changes += 1


@step
def obstacle_to_mortgage(game: GameState, deed: Deed) -> Obstacle:
    return Obstacle.IS_MORTGAGED if deed.mortgaged else obstacle_to_trade(game, deed)


@step
def obstacle_to_trade(game: GameState, deed: Deed) -> Obstacle:
    is_built = sets.overlap(game.groups[deed.group].deeds, game.built)
    return Obstacle.BUILT if is_built else Obstacle.NONE


@step
def obstacle_to_building(game: GameState, street: Deed) -> Obstacle:
    """What stands in the way, other than the owner's cash and the bank's stock."""
    if street.most_buildings == 0:
        return Obstacle.NO_ROOM
    group = game.groups[street.group]
    whole = street.owner != NOBODY and group.held[street.owner] == group.streets
    obstacle = group_obstacle(whole, sets.overlap(group.deeds, game.mortgaged))
    if obstacle != Obstacle.NONE:
        return obstacle
    fewest = HOTEL
    for number in sets.each(group.deeds):
        fewest = min(fewest, game.deeds[number].buildings)
    return street_obstacle(street.buildings, street.most_buildings, fewest)


@step
def obstacle_to_selling(game: GameState, street: Deed) -> Obstacle:
    """Selling is even too: a building must come from a street that has the most in its group."""
    if street.buildings == 0:
        return Obstacle.NO_BUILDING
    for number in sets.each(game.groups[street.group].deeds):
        if game.deeds[number].buildings > street.buildings:
            return Obstacle.UNEVEN
    return Obstacle.NONE
