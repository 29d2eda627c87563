"""Who holds which deed."""

from ..._support.compiled import large_step, step
from . import allowed, sets
from .state import NOBODY, Deed, GameState, Group, PlayerState


@step
def is_in_whole_group(game: GameState, deed: Deed) -> bool:
    """Whether a sold deed is a street whose owner holds all of its colour group."""
    group = game.groups[deed.group]
    return group.held[deed.owner] == group.streets


@step
def lacks_just_one(group: Group, player: PlayerState) -> bool:
    """Whether a player holds some of a colour group, and all of it but one street."""
    held = group.held[player.seat]
    return held > 0 and held == group.streets - 1


@large_step
def hand_over(game: GameState, deed: Deed, player: PlayerState) -> None:
    """Make a player the owner of a deed. Any mortgage stays on it."""
    if deed.owner != NOBODY:
        _take_from_owner(game, deed)
    deed.owner = player.seat
    sets.add(game.sold, deed)
    sets.add(player.deeds, deed)
    _count_held(game, game.groups[deed.group], player, +1)
    allowed.review(game, deed)


@large_step
def return_to_bank(game: GameState, deed: Deed) -> None:
    """Put a deed up for sale again, clear of any mortgage."""
    _take_from_owner(game, deed)
    deed.mortgaged = False
    sets.remove(game.mortgaged, deed)
    allowed.review(game, deed)


@step
def _take_from_owner(game: GameState, deed: Deed) -> None:
    owner = game.players[deed.owner]
    deed.owner = NOBODY
    sets.remove(game.sold, deed)
    sets.remove(owner.deeds, deed)
    _count_held(game, game.groups[deed.group], owner, -1)


@step
def _count_held(game: GameState, group: Group, player: PlayerState, change: int) -> None:
    """After a player gains or loses a deed, bring up to date what follows from that."""
    group.held[player.seat] += change
    sets.remove_all(player.lacks, group.deeds)
    if lacks_just_one(group, player):
        sets.add_difference(player.lacks, group.deeds, player.deeds)
