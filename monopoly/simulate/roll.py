"""One roll with real cards, for runs of one piece and for whole games alike.

It holds no rule of movement. What the dice do, where a card leads and which state follows are all
looked up in `Tables`.
"""

from typing import NamedTuple

from .._support.compiled import step
from .._support.streams import Stream
from ..chain.alias import draw
from .piles import Piles, draw_card, hand_in_jail_card
from .tables import DICE, DiceMove, Kind, Node, Tables


class Roll(NamedTuple):
    """How a roll turned out."""

    state: int  # of the piece, afterwards
    landing: int  # what happened after the dice
    fined: bool  # whether the fine for leaving jail is due
    salaries: int  # earned by the dice


@step
def throw_dice(tables: Tables, stream: Stream) -> int:
    """The number of a random throw."""
    return draw(tables.chances, DICE, stream)


@step
def play_out(
    tables: Tables, cards: Piles, seat: int, state: int, throw: int, stream: Stream
) -> Roll:
    """Move a piece by a throw, and then by each card that it draws."""
    by_dice: DiceMove = tables.by_dice[state, throw]
    fined = by_dice.fined
    if fined and cards.jail_cards[seat] > 0:
        hand_in_jail_card(cards, seat)
        fined = False

    node: Node = tables.nodes[by_dice.root]
    while node.kind != Kind.LEAF:
        if node.kind == Kind.DRAW:
            child = draw_card(cards, node.number, seat, stream)
        else:
            child = draw(tables.chances, node.number, stream)
        node = tables.nodes[node.first_child + child]
    state = tables.next_state[by_dice.effect, tables.ends[node.number]]
    return Roll(state, node.number, fined, by_dice.salaries)
