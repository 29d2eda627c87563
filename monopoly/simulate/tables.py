"""The rules of movement as arrays, which compiled code looks things up in.

`Moves` lists the landings that can follow each throw. Here each such list becomes a tree, which
forks wherever a card is drawn or a user's rule makes a random choice. Its leaves are the landings.
"""

from collections import deque
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.records import Index, Record, blanks, layout
from ..board import Board
from ..chain.alias import Alias, alias_of
from ..rules.landings import Landing, next_fork
from ..rules.moves import Moves

DICE = 0  # the row of `Tables.chances` that has the throws


class DiceMove(Record):
    """What one throw does from one state, before any card is drawn."""

    root: Index  # the node at which its tree starts
    effect: Index  # a row of `Tables.next_state`
    salaries: Index  # earned on the way
    fined: bool  # whether a prisoner must pay to make this move


class Kind(IntEnum):
    """Of a node, and what its `number` stands for."""

    LEAF = 0  # a landing
    DRAW = 1  # a deck; it has a child for each of the deck's different cards
    CHOICE = 2  # a row of `Tables.chances`; it has a child for each column


class Node(Record):
    kind: Index
    number: Index
    first_child: Index  # the others follow it


class Tables(NamedTuple):
    chances: Alias  # of the throws, and of the options in each choice
    by_dice: np.ndarray  # [state, throw] of DiceMove
    nodes: np.ndarray  # of Node
    ends: np.ndarray  # [landing]: the place where it leaves the piece
    next_state: np.ndarray  # [effect, place]


def tables_of(*chains: Moves) -> Tables:
    """For chains that differ only in their jail policy.

    Their states are numbered in one run, and so are their landings.
    """
    lists: list[list[Landing]] = []
    by_dice: list[np.ndarray] = []
    next_state: list[np.ndarray] = []
    for moves in chains:
        runs, run = moves.runs
        table = blanks(DiceMove, run.shape)
        table["root"] = run + len(lists)
        table["effect"] = moves.effect_number + sum(map(len, next_state))
        table["salaries"] = moves.laps
        table["fined"] = moves.effects["fined"]
        next_state.append(moves.next_state + sum(map(len, by_dice)))
        by_dice.append(table)
        lists += runs

    chances = [[float(throw.chance) for throw in chains[0].throws]]
    nodes = _grow_trees(chains[0].board, lists, chances)
    columns = [k for row in chances for k in range(len(row))]
    starts = np.cumsum([0, *map(len, chances)])
    return Tables(
        alias_of(sparse.csr_array((np.concatenate(chances), columns, starts))),
        np.vstack(by_dice),
        nodes,
        ends=np.concatenate([moves.ends for moves in chains]).astype(np.uint32),
        next_state=np.vstack(next_state).astype(np.uint32),
    )


class Branch(NamedTuple):
    """A node that is yet to be made."""

    ways: list[int]  # the landings that are still possible
    past: int  # how many of their steps lie behind it


def _grow_trees(board: Board, lists: list[list[Landing]], chances: list[list[float]]) -> np.ndarray:
    """The nodes, breadth first, so that the k-th is the root for the k-th list.

    Each choice adds a row to `chances`.
    """
    landings = [landing for each in lists for landing in each]
    bounds = np.cumsum([0, *map(len, lists)])
    queue = deque(Branch(list(range(first, end)), 0) for first, end in pairwise(bounds))
    nodes: list[tuple[Kind, int, int]] = []
    while queue:
        first_child = len(nodes) + len(queue)
        kind, number, children = _fork(board, landings, queue.popleft(), chances)
        nodes.append((kind, number, first_child))
        queue.extend(children)
    return np.array(nodes, layout(Node))


def _fork(
    board: Board, landings: list[Landing], branch: Branch, chances: list[list[float]]
) -> tuple[Kind, int, list[Branch]]:
    """What happens next on a branch: the node's kind, its number, and its children."""
    depth, options = next_fork(landings, branch.ways, branch.past)
    drawn = [way for step in options if step and step.is_draw for way in options[step]]
    others = [options[step] for step in options if not (step and step.is_draw)]
    if not others:
        square = board.squares[landings[branch.ways[0]].steps[depth].square]
        deck = list(board.decks).index(str(square.deck))
        return Kind.DRAW, deck, [Branch(ways, depth + 1) for ways in options.values()]
    if len(options) == 1:
        return Kind.LEAF, branch.ways[0], []
    choices = [*others, drawn] if drawn else others  # to draw at all is one option of the choice
    weights = np.array([sum(landings[way].chance for way in ways) for ways in choices])
    chances.append(list(map(float, weights / weights.sum())))
    return Kind.CHOICE, len(chances) - 1, [Branch(ways, depth) for ways in choices]
