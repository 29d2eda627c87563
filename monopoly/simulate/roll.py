"""One roll with real cards, for runs of one piece and for whole games alike.

It holds no rule of movement. What the dice do, where a card leads and which state follows are all
looked up in `Tables`.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32

from .._support.compiled import large_step, step
from .._support.records import Index, Record, blanks
from .._support.streams import Stream
from ..chain.alias import Bin, Row, draw
from .piles import NO_CARD, Piles, draw_card, hand_in_jail_card
from .tables import AS_USUAL, NO_DECK, CardMove, DiceMove, OwnRules, Tables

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
    longest_script = np.diff(tables.rules.first_card).max(initial=1)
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

    if tables.rules.apply:
        answer = tables.rules.move[state, throw]
        place, count = _by_own_rules(
            tables, cards, seat, by_dice.place, answer, throw, stream, drawn
        )
    else:
        place, count = _by_the_board(tables, cards, seat, by_dice.place, stream, drawn)
    return Roll(tables.next_state[by_dice.effect, place], place, fined, by_dice.salaries, count)


@step
def _by_the_board(
    tables: Tables, cards: Piles, seat: int, place: int, stream: Stream, drawn: np.ndarray
) -> tuple[int, int]:
    """Draw for as long as cards lead to card squares. Gives the last place, and the cards drawn."""
    count = 0
    while tables.deck[place] != NO_DECK:
        card = draw_card(cards, tables.deck[place], seat, stream)
        if card == NO_CARD:
            break
        by_card: CardMove = tables.by_card[place, card]
        _note(drawn[count], place, tables.deck[place], card, by_card)
        count += 1
        if not by_card.moves:
            break
        place = by_card.place
    _note_stop(drawn, count, place)
    return place, count


@large_step
def _by_own_rules(
    tables: Tables,
    cards: Piles,
    seat: int,
    start: int,
    answer: int,
    throw: int,
    stream: Stream,
    drawn: np.ndarray,
) -> tuple[int, int]:
    """The same, when `move` has given an `answer`. Each move is played out, until one jails."""
    rules = tables.rules
    place = int64(start)
    count = 0
    if answer == AS_USUAL:
        place, count = _land(tables, cards, seat, place, throw, stream, drawn, count)
    first, end = _script(rules, answer, stream)
    for card in rules.cards[first:end]:
        if place == len(rules.by_card):  # in jail
            break
        by_card: CardMove = rules.by_card[place, card]
        _note(drawn[count], place, rules.deck, card, by_card)
        count += 1
        if by_card.moves:
            place = int64(by_card.place)
            place, count = _land(tables, cards, seat, place, throw, stream, drawn, count)
    return uint32(place), count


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
    """Put the piece on a square, where an answer of `land` goes before what the board says."""
    rules = tables.rules
    by_card: CardMove
    while True:
        first, end = _script(rules, rules.land[throw, place], stream)
        if first < end:
            deck = rules.deck
            card = rules.cards[first]
            by_card = rules.by_card[place, card]
        else:
            deck = tables.deck[place]
            card = NO_CARD if deck == NO_DECK else draw_card(cards, deck, seat, stream)
            if card == NO_CARD:
                _note_stop(drawn, count, place)
                return rules.sends_to[place], count
            by_card = tables.by_card[place, card]
        _note(drawn[count], place, deck, card, by_card)
        count += 1
        if not by_card.moves:
            return place, count
        place = int64(by_card.place)


@step
def _script(rules: OwnRules, answer: int, stream: Stream) -> tuple[int, int]:
    """Where one of an answer's scripts starts and ends. One that is no choice uses up no luck."""
    row: Row = rules.scripts.rows[answer]
    only: Bin = rules.scripts.bins[row.first_bin]
    script = only.outcomes[0] if row.last_offset == 0 else draw(rules.scripts, answer, stream)
    return rules.first_card[script], rules.first_card[script + 1]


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
