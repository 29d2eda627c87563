"""Checking what a user's `move` or `land` has answered, and bringing it to one form.

That form is an `Answer`: pairs of a script and its chance, where a script is the cards to play in
turn. The empty script moves the piece by the total, or leaves a square to do what the board says.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product

from ..board import Board, Card
from ..board.names import IN_JAIL, is_called
from ..chain.entries import TOLERANCE, as_fraction, is_chance
from ..errors import InputError, brief, within
from ..limits import MAX_SCRIPTS

Script = tuple[Card, ...]
Answer = tuple[tuple[Script, Fraction], ...]
CERTAIN = Fraction(1)
USUAL: Answer = (((), CERTAIN),)


def of_move(board: Board, given: object) -> Answer:
    """From a card, a list of moves, or a choice among those."""
    return tuple((_landing_once(script), chance) for script, chance in _scripts(board, given))


def of_land(board: Board, given: object) -> Answer:
    """From a card, None, or a choice among those."""
    if given is None:
        return USUAL
    if isinstance(given, Card):
        return _certain(_checked(board, _without_zero(given)))
    if isinstance(given, Mapping):
        return _mixed([(of_land(board, option), chance) for option, chance in _chances(given)])
    raise InputError(
        f"{brief(given)} is not what a square does; give a Card, such as mp.Card(cash=500), "
        "None, or {either: chance}"
    )


def _scripts(board: Board, given: object) -> Answer:
    if isinstance(given, Card):
        return _certain(_checked(board, given))
    if isinstance(given, Mapping):
        return _mixed([(_scripts(board, option), chance) for option, chance in _chances(given)])
    if not isinstance(given, list | tuple) or not given:
        raise InputError(
            f"{brief(given)} is not a move; give a Card, such as mp.Card(by=7), "
            "a list of moves, or {move: chance}"
        )
    moves = [_scripts(board, move) for move in given]
    within("routes (ways to choose)", math.prod(map(len, moves)), MAX_SCRIPTS)
    return tuple(_joined(choices) for choices in product(*moves))


def _certain(card: Card) -> Answer:
    script = (card,)
    return ((script, CERTAIN),)


def _landing_once(script: Script) -> Script:
    """A move by 0 lands the piece where it stands, as a throw of 0 does. Beside another move, it
    would make one landing count twice, so there it does nothing.
    """
    cards = list(script)
    for k, card in enumerate(script):
        if card.by == 0 and sum(each.moves for each in cards) > 1:
            cards[k] = _without_zero(card)
    return tuple(cards)


def _without_zero(card: Card) -> Card:
    return replace(card, by=None) if card.by == 0 else card


def _checked(board: Board, card: Card) -> Card:
    """The card, with its destination as a position."""
    if card.jail_free or card.copies > 1:
        raise InputError("jail_free and copies are for the cards of a deck, not for a rule")
    if is_called(card.to, IN_JAIL):
        raise InputError("to send a piece to jail, give mp.Card(jail=True)")
    if not card.moves and (card.rent_factor != 1 or card.dice_factor is not None):
        raise InputError(
            "rent_factor and dice_factor change the rent where a card takes the piece, and this "
            "card takes it nowhere; have `move` answer mp.Card(by=sum(faces), rent_factor=2)"
        )
    return board.checked(card, "the card")


def _chances(choice: Mapping[object, float]) -> list[tuple[object, Fraction]]:
    """The options that can happen, with chances that sum to exactly 1."""
    for chance in choice.values():
        if not is_chance(chance):
            raise InputError(f"{brief(chance)} is not a chance, from 0 to 1")
    chances = {option: as_fraction(chance) for option, chance in choice.items() if chance}
    whole = sum(chances.values(), Fraction(0))
    if abs(whole - 1) > TOLERANCE:
        raise InputError(f"the chances sum to {float(whole):.12g}, not 1")
    return [(option, chance / whole) for option, chance in chances.items()]


def _mixed(options: list[tuple[Answer, Fraction]]) -> Answer:
    """One of several answers, each with its chance."""
    chances: dict[Script, Fraction] = {}
    for answer, chance in options:
        for script, share in answer:
            chances[script] = chance * share + chances.get(script, 0)
    within("routes (ways to choose)", len(chances), MAX_SCRIPTS)
    return tuple(chances.items())


def _joined(choices: tuple[tuple[Script, Fraction], ...]) -> tuple[Script, Fraction]:
    """Scripts one after another."""
    cards = tuple(card for script, _ in choices for card in script)
    return cards, math.prod((chance for _, chance in choices), start=CERTAIN)
