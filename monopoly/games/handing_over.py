"""Moving deeds from one seat of a position to another, in the words that the seats use for them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..board import Board
from ..errors import InputError
from .holdings import properties_named
from .seat import Seat

Meaning = Callable[[Any], frozenset[str]]  # from a name to the deeds that it stands for


def hand_over(
    giver: Seat, taker: Seat, name: Any, board: Board | None, place: str
) -> tuple[Seat, Seat]:
    """Both seats, after a deed or group has gone from one to the other with any mortgage."""
    board = board or _edition_that_knows([name, *giver.owns, *giver.mortgaged])

    def meaning(word: Any) -> frozenset[str]:
        if board is None:  # go by the words alone
            return frozenset([str(word).casefold()])
        return frozenset(board.labels[i] for i in properties_named(board, word, place))

    going = meaning(name)
    kept, given = _divide(giver.owns, going, meaning)
    kept_mortgages, given_mortgages = _divide(dict.fromkeys(giver.mortgaged), going, meaning)
    if missing := going.difference(*map(meaning, given)):
        holds = ", ".join(map(str, giver.owns)) or "nothing"
        raise InputError(
            f"{place} does not hold {min(missing) if board else name}; it holds {holds}"
        )
    for label, buildings in given.items():
        if buildings:
            raise InputError(f"{place}: {label} has buildings, which must be sold before a trade")
    giver = replace(giver, owns=kept, mortgaged=list(kept_mortgages))
    mortgages = [*taker.mortgaged, *given_mortgages]
    return giver, replace(taker, owns={**taker.owns, **given}, mortgaged=mortgages)


def _edition_that_knows(names: list[Any]) -> Board | None:
    for board in map(Board.read, ("us", "uk")):
        with suppress(InputError):
            if all(properties_named(board, name, "") for name in names):
                return board
    return None


def _divide(
    entries: Mapping[Any, Any], going: frozenset[str], meaning: Meaning
) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The entries that stay, and those that go. A group is spelt out only if it is broken up."""
    by_meaning = {}  # a street that is named comes after its group, and so overrides it
    for name in sorted(entries, key=lambda name: len(meaning(name)), reverse=True):
        deeds = meaning(name)
        is_broken_up = bool(deeds & going) and bool(deeds - going)
        for each in sorted(deeds) if is_broken_up else [name]:
            by_meaning[meaning(each)] = each, entries[name]
    stay = dict(entry for deeds, entry in by_meaning.items() if not deeds <= going)
    go = dict(entry for deeds, entry in by_meaning.items() if deeds <= going)
    return stay, go
