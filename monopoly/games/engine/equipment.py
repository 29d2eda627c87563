"""The dice, board and cards of a game, as tables.

A prisoner's policy is part of a chain's rules, and in a whole game each prisoner chooses. So the
states of both chains stand in one list, and choosing a policy is stepping into that chain.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._support.records import Index, Record, blanks, layout
from ...board import Card
from ...rules import deeds
from ...rules.landings import Step
from ...rules.moves import Moves
from ...simulate.piles import SPARE, Piles, piles_of
from ...simulate.tables import Tables, tables_of


class PieceState(Record):
    """One state of a piece."""

    square: Index  # where it stands
    in_jail: bool  # as a prisoner
    ends_turn: bool  # whether a roll that leads here passes the dice on
    if_leaving: Index  # for a prisoner: the state from which to roll, if it pays at once
    if_staying: Index  # and if it tries for doubles


class StepMoney(Record):
    """One step of a landing, and its money. From `cash` on, the fields are those of `mp.Card`."""

    square: Index
    has_card: bool  # if not, the square gets to charge its rent or tax
    pile_is_empty: bool  # if so, the card is a spare that nobody sees
    by_rule: bool  # whether a user's rules answered with the card
    salaries: int  # earned by the card's move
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
    steps: np.ndarray  # of StepMoney: the `different_steps`
    landings: np.ndarray  # the numbers of the steps of each landing in turn
    first_step: np.ndarray  # [landing]: where it starts in `landings`, and the last one ends
    piles: Piles  # the cards as they lie now

    def copy(self) -> "Equipment":
        """The same, with cards of its own, for games in another thread."""
        return self._replace(piles=self.piles.copy())


@lru_cache(8)
def equipment_of(leave: Moves, stay: Moves, real_piles: bool, players: int) -> Equipment:
    """It is shared between calls, so play with a copy."""
    numbers = {step: k for k, step in enumerate(different_steps(leave, stay))}
    landings = [landing.steps for landing in leave.landings + stay.landings]
    return Equipment(
        tables_of(leave, stay),
        states=_piece_states(leave, stay),
        totals=leave.totals.astype(float),
        steps=np.array([_money(step) for step in numbers], layout(StepMoney)),
        landings=np.array([numbers[step] for steps in landings for step in steps], np.uint32),
        first_step=np.cumsum([0, *map(len, landings)], dtype=np.uint32),
        piles=piles_of(leave.board, real_piles, players),
    )


@lru_cache(8)
def different_steps(leave: Moves, stay: Moves) -> list[Step]:
    """The steps in all the landings of both chains, in the order of their numbers."""
    landings = leave.landings + stay.landings
    return list(dict.fromkeys(step for landing in landings for step in landing.steps))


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


def _money(step: Step) -> tuple[float, ...]:
    card = step.card or Card()
    money = card.cash, card.each_player, *(card.repairs or (0, 0)), *deeds.card_terms(card)
    return step.square, step.card is not None, card == SPARE, step.by_rule, step.salaries, *money
