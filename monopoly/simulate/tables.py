"""The rules of movement as arrays, which compiled code looks things up in.

All of them come from `Moves`. A place is a square, or the inside of the jail.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.records import Index, Record, blanks
from ..chain.alias import Alias, alias_of
from ..rules.moves import Moves
from .piles import numbered_cards

NO_DECK = -1


class DiceMove(Record):
    """What one throw does from one state, before any card is drawn."""

    place: Index  # where the dice put the piece
    effect: Index  # a row of `Tables.next_state`
    salaries: Index  # earned on the way
    fined: bool  # whether a prisoner must pay to make this move


class CardMove(Record):
    """What one card does to a piece that draws it on one square."""

    place: Index  # where it puts the piece
    salaries: Index  # earned on the way
    moves: bool  # if not, the piece stays, and draws no more


class Tables(NamedTuple):
    dice: Alias  # one row, of the chances of the throws
    by_dice: np.ndarray  # [state, throw] of DiceMove
    deck: np.ndarray  # [place]: the deck that is drawn from there, or NO_DECK
    by_card: np.ndarray  # [square, card] of CardMove
    next_state: np.ndarray  # [effect, the place where the roll ends]


def tables_of(moves: Moves) -> Tables:
    chances = [float(throw.chance) for throw in moves.throws]
    names = list(moves.board.decks)
    deck = [names.index(s.deck) if s.deck else NO_DECK for s in moves.board.squares]
    return Tables(
        dice=alias_of(sparse.csr_array([chances])),
        by_dice=_dice_moves(moves),
        deck=np.array([*deck, NO_DECK], np.int64),
        by_card=_card_moves(moves, deck),
        next_state=moves.next_state.astype(np.uint32),
    )


def _dice_moves(moves: Moves) -> np.ndarray:
    table = blanks(DiceMove, moves.effect_number.shape)
    table["place"] = np.where(moves.effects["moves"], moves.reached, moves.size)
    table["effect"] = moves.effect_number
    table["salaries"] = moves.laps
    table["fined"] = moves.effects["fined"]
    return table


def _card_moves(moves: Moves, deck: list[int]) -> np.ndarray:
    decks = numbered_cards(moves.board)
    table = blanks(CardMove, (moves.size, max(map(len, decks), default=1)))
    for square in moves.board.find("card"):
        for k, card in enumerate(decks[deck[square]]):
            place, salaries = moves.follow(square, card) if card.moves else (square, 0)
            table[square, k] = place, salaries, card.moves
    return table
