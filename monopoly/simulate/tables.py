"""The rules of movement as arrays, which compiled code looks things up in.

All of them come from `Moves`. A place is a square, or the inside of the jail.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.records import Index, Record, blanks
from ..board import Board, Card
from ..chain.alias import Alias, alias_of
from ..errors import within
from ..limits import MAX_STORED
from ..rules.landings import follow
from ..rules.moves import Moves
from ..rules.scripts import USUAL, Answer
from .piles import numbered_cards

NO_DECK = -1
AS_USUAL = 0  # the number of the usual answer


class DiceMove(Record):
    """What one throw does from one state, before any card is drawn."""

    place: Index  # where the dice put the piece; if `move` has an answer, where it stands
    effect: Index  # a row of `Tables.next_state`
    salaries: Index  # earned on the way
    fined: bool  # whether a prisoner must pay to make this move


class CardMove(Record):
    """What one card does to a piece on one square."""

    place: Index  # where it puts the piece
    salaries: Index  # earned on the way
    moves: bool  # if not, the piece stays, and draws no more


class Tables(NamedTuple):
    """A user's rules' answers, their scripts and the cards in those are all known by number."""

    dice: Alias  # one row, of the chances of the throws
    by_dice: np.ndarray  # [state, throw] of DiceMove
    deck: np.ndarray  # [place]: the deck that is drawn from there, or NO_DECK
    by_card: np.ndarray  # [square, card] of CardMove
    sends_to: np.ndarray  # [place]: itself; or for Go To Jail, the inside of the jail
    next_state: np.ndarray  # [effect, the place where the roll ends]

    move: np.ndarray  # [state, throw]: an answer
    land: np.ndarray  # [throw, place]: an answer
    scripts: Alias  # a row for each answer, of the chances of its scripts
    first_card: np.ndarray  # [script]: where it starts in `script_cards`, and the last one ends
    script_cards: np.ndarray
    by_rule_card: np.ndarray  # [square, card] of CardMove
    rule_deck: int  # the number that stands for these cards, after those of the board's decks


def tables_of(*chains: Moves) -> Tables:
    """For chains that differ only in their jail policy. Their states are numbered in one run."""
    board = chains[0].board
    size = chains[0].size
    names = list(board.decks)
    deck = [names.index(square.deck) if square.deck else NO_DECK for square in board.squares]
    decks = numbered_cards(board)
    sends_to = np.arange(size + 1, dtype=np.int64)
    sends_to[list(board.find("go_to_jail"))] = size

    answers = {answer: k for k, answer in enumerate(_answers(chains))}
    cards = {card: k for k, card in enumerate(rule_cards(*chains))}
    scripts = [script for answer in answers for script, _ in answer]
    chances = [float(chance) for answer in answers for _, chance in answer]
    first_script = np.cumsum([0, *map(len, answers)])
    land = {
        each: [*map(answers.get, each.answers), AS_USUAL] for each in set(chains[0].after_throw)
    }

    by_dice: list[np.ndarray] = []
    next_state: list[np.ndarray] = []
    move = []
    for moves in chains:
        effects_before = sum(map(len, next_state))
        next_state.append(moves.next_state + sum(map(len, by_dice)))
        by_dice.append(_dice_moves(moves, effects_before))
        move.append(np.full(moves.effect_number.shape, AS_USUAL, np.int32))
        for case, answer in moves.own_moves.items():
            move[-1][case] = answers[answer]
    return Tables(
        dice=alias_of(sparse.csr_array([[float(throw.chance) for throw in chains[0].throws]])),
        by_dice=np.vstack(by_dice),
        deck=np.array([*deck, NO_DECK], np.int64),
        by_card=_card_moves(board, [[] if k == NO_DECK else decks[k] for k in deck]),
        sends_to=sends_to,
        next_state=np.vstack(next_state).astype(np.uint32),
        move=np.vstack(move),
        land=np.array([land[each] for each in chains[0].after_throw], np.int32),
        scripts=alias_of(sparse.csr_array((chances, range(len(scripts)), first_script))),
        first_card=np.cumsum([0, *map(len, scripts)], dtype=np.int64),
        script_cards=np.array([cards[card] for script in scripts for card in script], np.int64),
        by_rule_card=_card_moves(board, [list(cards)] * size),
        rule_deck=len(decks),
    )


def rule_cards(*chains: Moves) -> list[Card]:
    """The different cards in the answers of a user's rules, in the order of their numbers."""
    scripts = (script for answer in _answers(chains) for script, _ in answer)
    return list(dict.fromkeys(card for script in scripts for card in script))


def _answers(chains: Sequence[Moves]) -> list[Answer]:
    lands = [answer for each in dict.fromkeys(chains[0].after_throw) for answer in each.answers]
    own_moves = [answer for moves in chains for answer in moves.own_moves.values()]
    return list(dict.fromkeys([USUAL, *lands, *own_moves]))


def _dice_moves(moves: Moves, effects_before: int) -> np.ndarray:
    table = blanks(DiceMove, moves.effect_number.shape)
    table["place"] = np.where(moves.effects["moves"], moves.reached, moves.size)
    for state, throw in moves.own_moves:
        table["place"][state, throw] = moves.square[state]
    table["effect"] = moves.effect_number + effects_before
    table["salaries"] = moves.laps
    table["fined"] = moves.effects["fined"]
    return table


def _card_moves(board: Board, cards: list[list[Card]]) -> np.ndarray:
    """[square, card], given the cards that may be played on each square."""
    width = max(1, *map(len, cards))
    within("squares × cards in a simulation", len(cards) * width, MAX_STORED)
    table = blanks(CardMove, (len(cards), width))
    for square, playable in enumerate(cards):
        for k, card in enumerate(playable):
            table[square, k] = *follow(board, square, card), card.moves
    return table
