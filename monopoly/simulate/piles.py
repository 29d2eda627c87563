"""The piles of cards, and the jail cards that players hold.

A card is known by its number in its deck, where each copy has a number of its own.
"""

from typing import NamedTuple

import numpy as np

from .._support.compiled import step
from .._support.records import Record, blanks
from .._support.streams import Stream, random_below
from ..board import Board, Card

SPARE = Card("The pile is empty")  # it does nothing, and is in no pile


class Pile(Record):
    """A pile's cards stand in a ring in `Piles.order`: `remaining` of them, from `top` on."""

    full: int  # the cards in its deck
    top: int
    remaining: int
    spare: int  # the `text` that it gives when it is empty


class HeldCard(Record):
    deck: int
    card: int


class Piles(NamedTuple):
    real: bool  # if not, each card comes from a full, fresh deck
    piles: np.ndarray  # [deck] of Pile
    order: np.ndarray  # [deck, position in its ring]
    text: np.ndarray  # [deck, card]: which of the deck's different cards it is
    is_jail_card: np.ndarray  # [deck, card]
    jail_cards: np.ndarray  # [seat]: how many that player holds
    hands: np.ndarray  # [seat, k] of HeldCard: which they are, if the piles are real

    def copy(self) -> "Piles":
        return Piles(self.real, *(array.copy() for array in self[1:]))


def with_spare_cards(board: Board) -> Board:
    """A pile of only jail cards can run out, since those are held. Such a deck gains SPARE.

    A roll that finds the pile empty then has a landing like any other.
    """
    for name, deck in board.decks.items():
        if all(card.jail_free for card in deck):
            board = board.with_deck(name, [*deck, SPARE])
    return board


def piles_of(board: Board, real: bool, players: int) -> Piles:
    """Room for the cards of one game, on a board `with_spare_cards`. `shuffle` fills it."""
    decks = [
        [card for card in deck if card != SPARE for _ in range(card.copies)]
        for deck in board.decks.values()
    ]
    piles = blanks(Pile, len(decks))
    piles["full"] = [len(cards) for cards in decks]
    is_jail_card = np.zeros((len(decks), piles["full"].max(initial=1)), bool)
    text = np.zeros(is_jail_card.shape, np.uint32)
    for number, cards in enumerate(decks):
        different = {card: k for k, card in enumerate(dict.fromkeys(cards))}
        piles["spare"][number] = len(different)
        text[number, : len(cards)] = [different[card] for card in cards]
        is_jail_card[number, : len(cards)] = [card.jail_free for card in cards]
    return Piles(
        real,
        piles,
        order=np.zeros(is_jail_card.shape, np.uint16),
        text=text,
        is_jail_card=is_jail_card & (board.jail is not None),
        jail_cards=np.zeros(players, np.int64),
        hands=blanks(HeldCard, (players, is_jail_card.sum())),
    )


@step
def shuffle(cards: Piles, stream: Stream) -> None:
    """Take back all cards, and shuffle each pile as Fisher and Yates do."""
    for seat in range(len(cards.jail_cards)):
        cards.jail_cards[seat] = 0
    if not cards.real:
        return
    for deck in range(len(cards.piles)):
        pile: Pile = cards.piles[deck]
        pile.top = 0
        pile.remaining = pile.full
        for card in range(pile.full):
            other = random_below(stream, card + 1)
            cards.order[deck, card] = cards.order[deck, other]
            cards.order[deck, other] = card


@step
def draw_card(cards: Piles, deck: int, seat: int, stream: Stream) -> int:
    """The `text` of the next card. The player keeps a jail card; any other goes under the pile."""
    pile: Pile = cards.piles[deck]
    if not cards.real:
        card = random_below(stream, pile.full)
    elif pile.remaining == 0:
        return pile.spare
    else:
        card = int(cards.order[deck, pile.top])
        pile.top = _round_the_ring(pile, pile.top + 1)
        pile.remaining -= 1
    if cards.is_jail_card[deck, card]:
        _hold(cards, seat, deck, card)
    elif cards.real:
        _put_under(cards, deck, card)
    return int(cards.text[deck, card])


@step
def deal_jail_card(cards: Piles, seat: int) -> None:
    """Just after a shuffle, take the first jail card out of the piles for a player."""
    if not cards.real:
        cards.jail_cards[seat] += 1
        return
    for deck in range(len(cards.piles)):
        pile: Pile = cards.piles[deck]
        for position in range(pile.remaining):
            card = int(cards.order[deck, position])
            if cards.is_jail_card[deck, card]:
                _hold(cards, seat, deck, card)
                pile.remaining -= 1
                cards.order[deck, position] = cards.order[deck, pile.remaining]
                return


@step
def hand_in_jail_card(cards: Piles, seat: int) -> None:
    """Put the newest of a player's jail cards under its pile."""
    cards.jail_cards[seat] -= 1
    if cards.real:
        held: HeldCard = cards.hands[seat, cards.jail_cards[seat]]
        _put_under(cards, held.deck, held.card)


@step
def _hold(cards: Piles, seat: int, deck: int, card: int) -> None:
    if cards.real:
        held: HeldCard = cards.hands[seat, cards.jail_cards[seat]]
        held.deck = deck
        held.card = card
    cards.jail_cards[seat] += 1


@step
def _put_under(cards: Piles, deck: int, card: int) -> None:
    pile: Pile = cards.piles[deck]
    cards.order[deck, _round_the_ring(pile, pile.top + pile.remaining)] = card
    pile.remaining += 1


@step
def _round_the_ring(pile: Pile, position: int) -> int:
    return position if position < pile.full else position - pile.full
