"""One roll with real cards, for runs of one piece and for whole games alike.

It holds no rule of movement. What the dice do, where a card leads and which state follows are all
looked up in `Tables`.
"""

from typing import NamedTuple

import numpy as np

from .._support.compiled import step
from .._support.records import Index, Record, blanks
from .._support.streams import Stream
from ..chain.alias import draw
from .piles import NO_CARD, Piles, draw_card, hand_in_jail_card
from .tables import NO_DECK, CardMove, DiceMove, Tables


class Drawn(Record):
    """A card that was drawn in a roll."""

    square: int  # where it was drawn
    deck: Index
    card: int
    salaries: int  # earned by its move


class Roll(NamedTuple):
    """How a roll turned out."""

    state: int  # of the piece, afterwards
    place: int  # where it ended
    fined: bool  # whether the fine for leaving jail is due
    salaries: int  # earned by the dice
    cards: int  # how many were drawn


def room_for_cards(tables: Tables) -> np.ndarray:
    """An array of Drawn that is long enough for any roll, since cards never lead in a circle."""
    return blanks(Drawn, len(tables.deck))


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

    place = by_dice.place
    count = 0
    while tables.deck[place] != NO_DECK:
        card = draw_card(cards, tables.deck[place], seat, stream)
        if card == NO_CARD:
            break
        by_card: CardMove = tables.by_card[place, card]
        note: Drawn = drawn[count]
        note.square = place
        note.deck = tables.deck[place]
        note.card = card
        note.salaries = by_card.salaries
        count += 1
        if not by_card.moves:
            break
        place = by_card.place
    return Roll(tables.next_state[by_dice.effect, place], place, fined, by_dice.salaries, count)
