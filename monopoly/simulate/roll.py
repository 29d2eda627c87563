"""One roll with real cards, for runs of one piece and for whole games alike.

It holds no rule of movement. What the dice do, where a card leads and which state follows are all
looked up in `Tables`.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from .._support.compiled import large_step, step
from .._support.records import Index, Record, blanks
from .._support.streams import Stream
from ..chain.alias import draw
from .piles import NO_CARD, Piles, draw_card, hand_in_jail_card
from .tables import AS_USUAL, NO_DECK, CardMove, DiceMove, Tables

NO_STOP = -1


class Drawn(Record):
    """A card that was drawn in a roll, or that a user's rules answered with."""

    square: int  # where it was drawn
    deck: Index
    card: int
    salaries: int  # earned by its move
    stop: int  # the place that then gets to charge its rent or tax, or NO_STOP


class Roll(NamedTuple):
    """How a roll turned out."""

    state: int  # of the piece, afterwards
    place: int  # where it ended
    fined: bool  # whether the fine for leaving jail is due
    salaries: int  # earned by the dice
    cards: int  # how many were drawn; with none, `place` gets to charge


def room_for_cards(tables: Tables) -> np.ndarray:
    """An array of Drawn that is long enough for any roll, since cards never lead in a circle."""
    longest_script = np.diff(tables.first_card).max(initial=1)
    return blanks(Drawn, len(tables.deck) * longest_script)


@step
def throw_dice(tables: Tables, stream: Stream) -> int:
    """The number of a random throw."""
    return draw(tables.dice, 0, stream)


@step
def play_out(
    tables: Tables,
    cards: Piles,
    seat: int,
    state: int,
    throw: int,
    stream: Stream,
    drawn: np.ndarray,
) -> Roll:
    """Move a piece by a throw, and then by each card that it draws. Those go into `drawn`."""
    by_dice: DiceMove = tables.by_dice[state, throw]
    fined = by_dice.fined
    if fined and cards.jail_cards[seat] > 0:
        hand_in_jail_card(cards, seat)
        fined = False

    place = int64(by_dice.place)
    count = 0
    answer = tables.move[state, throw]
    if answer == AS_USUAL:
        place, count = _land(tables, cards, seat, place, throw, stream, drawn, count)
    else:
        place, count = _play_moves(tables, cards, seat, place, answer, throw, stream, drawn)
    return Roll(tables.next_state[by_dice.effect, place], place, fined, by_dice.salaries, count)


@large_step
def _play_moves(
    tables: Tables,
    cards: Piles,
    seat: int,
    place: int,
    answer: int,
    throw: int,
    stream: Stream,
    drawn: np.ndarray,
) -> tuple[int, int]:
    """Play out each card of an answer of `move`, until one jails. Returns what `_land` does."""
    count = 0
    first, end = _script(tables, answer, stream)
    for card in tables.script_cards[first:end]:
        if place == len(tables.by_card):  # in jail
            break
        by_card: CardMove = tables.by_rule_card[place, card]
        _note(drawn[count], place, tables.rule_deck, card, by_card)
        count += 1
        if by_card.moves:
            place = int64(by_card.place)
            place, count = _land(tables, cards, seat, place, throw, stream, drawn, count)
    return place, count


@step
def _land(
    tables: Tables,
    cards: Piles,
    seat: int,
    place: int,
    throw: int,
    stream: Stream,
    drawn: np.ndarray,
    count: int,
) -> tuple[int, int]:
    """Put the piece on a square, and draw for as long as cards lead on.

    An answer of `land` goes before what the board says. Returns the last place, and the `count` of
    cards drawn so far.
    """
    by_card: CardMove
    while True:
        answer = tables.land[throw, place]
        first, end = (0, 0) if answer == AS_USUAL else _script(tables, answer, stream)
        if first < end:
            deck = tables.rule_deck
            card = tables.script_cards[first]
            by_card = tables.by_rule_card[place, card]
        else:
            deck = tables.deck[place]
            card = NO_CARD if deck == NO_DECK else draw_card(cards, deck, seat, stream)
            if card == NO_CARD:
                _note_stop(drawn, count, place)
                return tables.sends_to[place], count
            by_card = tables.by_card[place, card]
        _note(drawn[count], place, deck, card, by_card)
        count += 1
        if not by_card.moves:
            return place, count
        place = int64(by_card.place)


@step
def _script(tables: Tables, answer: int, stream: Stream) -> tuple[int, int]:
    """Draw one of an answer's scripts. Returns where its cards start and end."""
    script = draw(tables.scripts, answer, stream)
    return tables.first_card[script], tables.first_card[script + 1]


@step
def _note(note: Drawn, square: int, deck: int, card: int, by_card: CardMove) -> None:
    note.square = square
    note.deck = deck
    note.card = card
    note.salaries = by_card.salaries
    note.stop = NO_STOP


@step
def _note_stop(drawn: np.ndarray, count: int, place: int) -> None:
    """The latest card, if there is one, has left the piece on a square that may charge."""
    if count > 0:
        latest: Drawn = drawn[count - 1]
        latest.stop = place
