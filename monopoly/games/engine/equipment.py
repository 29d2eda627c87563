"""The dice, board and cards of a game, as tables.

A prisoner's policy is part of a chain's rules, and in a whole game each prisoner chooses. So the
states of both chains stand in one list, and choosing a policy is stepping into that chain.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._support.records import Index, Record, blanks
from ...board import Card
from ...rules import deeds
from ...rules.moves import Moves
from ...simulate.piles import Piles, numbered_cards, piles_of
from ...simulate.roll import room_for_cards
from ...simulate.tables import Tables, rule_cards, tables_of


class PieceState(Record):
    """One state of a piece."""

    square: Index  # where it stands
    in_jail: bool  # as a prisoner
    ends_turn: bool  # whether a roll that leads here passes the dice on
    if_leaving: Index  # for a prisoner: the state from which to roll, if it pays at once
    if_staying: Index  # and if it tries for doubles


class CardMoney(Record):
    """What is printed on a card about money. The fields are those of `mp.Card`."""

    cash: float  # from the bank; negative is a charge
    each_player: float  # from each other player; negative is paid to each
    per_house: float  # for repairs
    per_hotel: float  # likewise
    rent_factor: float  # multiplies the rent where the card leads
    dice_factor: float  # a utility there charges this multiple of a new throw; or NO_DICE_FACTOR


class Equipment(NamedTuple):
    tables: Tables  # where dice and cards lead
    states: np.ndarray  # of PieceState: those of the chain that leaves, then of the one that stays
    totals: np.ndarray  # [throw]: the sum of the dice
    card_money: np.ndarray  # [deck, card] of CardMoney; the last deck is a user's rules' cards
    piles: Piles  # the cards as they lie now
    drawn: np.ndarray  # of Drawn: the cards of the latest roll

    def copy(self) -> "Equipment":
        """The same, with cards of its own, for games in another thread."""
        return self._replace(piles=self.piles.copy(), drawn=self.drawn.copy())


@lru_cache(8)
def equipment_of(leave: Moves, stay: Moves, real_piles: bool, players: int) -> Equipment:
    """It is shared between calls, so play with a copy."""
    tables = tables_of(leave, stay)
    return Equipment(
        tables,
        states=_piece_states(leave, stay),
        totals=leave.totals.astype(float),
        card_money=_card_money([*numbered_cards(leave.board), rule_cards(leave, stay)]),
        piles=piles_of(leave.board, real_piles, players),
        drawn=room_for_cards(tables),
    )


def _piece_states(leave: Moves, stay: Moves) -> np.ndarray:
    every = leave.states + stay.states
    states = blanks(PieceState, len(every))
    states["square"] = [state.square for state in every]
    states["ends_turn"] = np.concatenate([leave.ends_turn, stay.ends_turn])
    for number, state in enumerate(every):
        if state.attempts is not None:
            states["in_jail"][number] = True
            states["if_leaving"][number] = leave.jailed_state
            states["if_staying"][number] = len(leave.states) + stay.jailed_state + state.attempts
    return states


def _card_money(decks: list[list[Card]]) -> np.ndarray:
    table = blanks(CardMoney, (len(decks), max(1, *map(len, decks))))
    for deck, cards in enumerate(decks):
        for number, card in enumerate(cards):
            repairs = card.repairs or (0, 0)
            table[deck, number] = card.cash, card.each_player, *repairs, *deeds.card_terms(card)
    return table
