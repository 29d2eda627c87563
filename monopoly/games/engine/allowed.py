"""What the rules allow to be done with each deed: mortgaging it, building, and selling.

The answers are kept as sets in the GameState, and worked out again when a deed changes.
"""

from ..._support.compiled import step
from ...rules import deeds
from ...rules.deeds import HOTEL, Obstacle
from . import sets
from .state import NOBODY, Deed, GameState, Group

# Building needs the whole group, with no mortgage, and is even. Positions are held to that too.
group_obstacle = step(deeds.group_obstacle)
street_obstacle = step(deeds.street_obstacle)


@step
def review(game: GameState, deed: Deed) -> None:
    """Call this after any change to a deed. It may affect all of the group."""
    group = game.groups[deed.group]
    sets.remove_all(game.mortgageable, group.deeds)
    if not has_buildings(game, group):
        sets.add_difference(game.mortgageable, group.deeds, game.mortgaged)
    sets.remove_all(game.buildable, group.deeds)
    if _obstacle_in_group(game, deed) == Obstacle.NONE:
        fewest = _fewest_buildings(game, group)
        for number in sets.each(group.deeds):
            street = game.deeds[number]
            obstacle = street_obstacle(street.buildings, street.most_buildings, fewest)
            sets.include(game.buildable, street, obstacle == Obstacle.NONE)
    game.changes += 1


@step
def has_buildings(game: GameState, group: Group) -> bool:
    """If so, none of its deeds can be mortgaged or traded."""
    return sets.overlap(group.deeds, game.built)


@step
def obstacle_to_mortgage(game: GameState, deed: Deed) -> Obstacle:
    return Obstacle.IS_MORTGAGED if deed.mortgaged else obstacle_to_trade(game, deed)


@step
def obstacle_to_trade(game: GameState, deed: Deed) -> Obstacle:
    return Obstacle.BUILT if has_buildings(game, game.groups[deed.group]) else Obstacle.NONE


@step
def obstacle_to_building(game: GameState, street: Deed) -> Obstacle:
    """What stands in the way, other than the owner's cash and the bank's stock."""
    if street.most_buildings == 0:
        return Obstacle.NO_ROOM
    obstacle = _obstacle_in_group(game, street)
    if obstacle != Obstacle.NONE:
        return obstacle
    fewest = _fewest_buildings(game, game.groups[street.group])
    return street_obstacle(street.buildings, street.most_buildings, fewest)


@step
def _obstacle_in_group(game: GameState, deed: Deed) -> Obstacle:
    """What keeps the owner of a deed from building anywhere in its group."""
    group = game.groups[deed.group]
    whole = deed.owner != NOBODY and group.held[deed.owner] == group.streets
    return group_obstacle(whole, sets.overlap(group.deeds, game.mortgaged))


@step
def _fewest_buildings(game: GameState, group: Group) -> int:
    fewest = HOTEL
    for number in sets.each(group.deeds):
        fewest = min(fewest, game.deeds[number].buildings)
    return fewest


@step
def obstacle_to_selling(game: GameState, street: Deed) -> Obstacle:
    """Selling is even too: a building must come from a street that has the most in its group."""
    if street.buildings == 0:
        return Obstacle.NO_BUILDING
    for number in sets.each(game.groups[street.group].deeds):
        if game.deeds[number].buildings > street.buildings:
            return Obstacle.UNEVEN
    return Obstacle.NONE
