"""Clocks and counts: from routes to what is tallied on each square, per roll or per turn.

Split the matrix of one roll as P = C + E, where C leads to a state that carries doubles and E
passes the dice. A turn is any number of C followed by one E, so its matrix is
(I + C + C^2 + ...) E. The sum is finite, since doubles run out.
"""

from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy import sparse

from ..chain import passage, powers
from ..chain.entries import ExactRows
from ..chain.numbered import NumberedChain
from ..errors import InputError, within
from ..limits import MAX_STORED
from .moves import Moves
from .naming import find_state

CLOCKS = ("roll", "turn")
COUNTS = ("ends", "stops", "arrivals")


class Tally:
    """Answers as arrays over places: the squares, then the prisoners' place."""

    def __init__(self, moves: Moves) -> None:
        self.moves = moves
        self.roll = NumberedChain(moves.matrix(), moves.exact_rows)
        self.start = find_state(moves, None)

    @cached_property
    def turn(self) -> NumberedChain:
        """The chain from any state to the end of the turn under way."""
        passing = self.roll.sparse @ sparse.diags_array(self.moves.ends_turn.astype(float))
        carrying = self.roll.sparse - passing
        matrix = passing
        for _ in range(self.moves.states_per_square - 1):
            matrix = passing + carrying @ matrix
        matrix.eliminate_zeros()
        return NumberedChain(sparse.csr_array(matrix), self._exact_turn)

    def _exact_turn(self) -> ExactRows:
        rows: ExactRows = [{} for _ in self.moves.states]
        for i in sorted(range(len(rows)), key=lambda i: -self.moves.states[i].doubles):
            for j, p in self.roll.exact()[i].items():
                for k, q in ({j: 1} if self.moves.ends_turn[j] else rows[j]).items():
                    rows[i][k] = p * q + rows[i].get(k, 0)
        return rows

    def turn_chain(self) -> NumberedChain:
        """`turn`, on just the states in which a turn can start."""
        kept = np.flatnonzero(self.moves.ends_turn)
        place = {state: k for k, state in enumerate(kept.tolist())}
        return NumberedChain(
            self.turn.sparse[kept][:, kept],
            lambda: [{place[j]: p for j, p in self.turn.exact()[i].items()} for i in place],
        )

    @cached_property
    def recurrent(self) -> np.ndarray:
        """The closed class that a game from Go ends up in."""
        classes = self.roll.closed_from(self.roll.point(self.start))
        if len(classes) > 1:
            raise InputError(
                f"a game on this board can end up in {len(classes)} separate sets of squares, so "
                "it has no single steady state; chain().steady_states() gives one for each"
            )
        return classes[0]

    @cached_property
    def pi(self) -> np.ndarray:
        """The steady state of one roll, over states."""
        return self.roll.shares * np.isin(np.arange(self.roll.size), self.recurrent)

    @cached_property
    def exact_pi(self) -> np.ndarray:
        return self.roll.exact_shares(self.recurrent)

    def steady(self, per: str, count: str, exact: bool) -> np.ndarray:
        rolls = self.exact_pi if exact else self.pi
        if per == "turn":
            rolls = rolls / rolls[self.moves.ends_turn].sum()
        return self._count(rolls, rolls, per, count)

    def starts(self, n: int, state: int, per: str) -> tuple[np.ndarray, np.ndarray]:
        """Where step n starts, and the same summed over steps 1..n."""
        x = self.roll.point(state)
        if n == 0:
            return 0 * x, 0 * x
        last, total = powers.advance(self.roll if per == "roll" else self.turn, x, n - 1)
        return last, x + total

    def during(self, starts: np.ndarray, per: str, count: str) -> np.ndarray:
        """What is counted in one step that starts from `starts`."""
        rolls = carried = starts
        for _ in range(self.moves.states_per_square - 1 if per == "turn" else 0):
            carried = self.roll.step(carried) * ~self.moves.ends_turn
            rolls = rolls + carried
        return self._count(rolls, self.roll.step(rolls), per, count)

    def wait(self, state: int, targets: np.ndarray, per: str) -> float:
        """Expected steps from `state` until a roll ends in `targets`.

        The first step always counts. So does each further one that begins before the wait is over.
        """
        begins = self.moves.ends_turn | (per == "roll")
        later = passage.reward(self.roll, 1.0 * begins, targets)
        first = self.roll.step(self.roll.point(state))
        return float(1 + first[first > 0] @ later[first > 0])

    def dice_luck(self) -> np.ndarray:
        """[state, throw, place]: the visits, now and later, that a throw gains on the average."""
        routes = self.moves.routes
        states = self.roll.size
        throws = len(self.moves.throws)
        within(
            "dice_luck: states × throws × squares", states * throws * self.moves.size, MAX_STORED
        )
        worth = self.roll.excess(np.eye(self.moves.size + 1)[self.moves.place], self.pi)
        chances = np.array([float(throw.chance) for throw in self.moves.throws])
        cards = routes.chance / chances[routes.throw]
        pairs = (routes.source * throws + routes.throw, routes.target)
        thrown = sparse.csr_array((cards, pairs), (states * throws, states)) @ worth
        return thrown.reshape(states, throws, -1) - (self.roll.sparse @ worth)[:, None]

    def by_place(self, weights: np.ndarray) -> np.ndarray:
        """Weights on states, floats or fractions, summed for each place."""
        return _add_up(self.moves.place, weights, self.moves.size + 1)

    def _count(self, rolls: np.ndarray, stops: np.ndarray, per: str, count: str) -> np.ndarray:
        """`rolls` and `stops` hold the rolls that start, and that end, in each state."""
        moves = self.moves
        if count != "arrivals":
            return self.by_place(
                stops * moves.ends_turn if (per, count) == ("turn", "ends") else stops
            )
        chance = moves.routes.chance
        if rolls.dtype == object:
            chance = np.array([moves.exact_chance(route) for route in range(len(chance))])
        flow = rolls[moves.routes.source] * chance
        flow = _add_up(moves.routes.landing, flow, len(moves.landings))
        places = [
            (*landing.path[:-1], moves.size) if landing.cause else landing.path
            for landing in moves.landings
        ]
        flow = np.repeat(flow, [len(path) for path in places])
        return _add_up(np.array([c for path in places for c in path]), flow, moves.size + 1)


def _add_up(bins: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    """Like numpy's bincount, but fractions stay fractions."""
    totals = np.full(size, Fraction(0), weights.dtype)
    np.add.at(totals, bins, weights)
    return totals
