"""The rules of movement, in the one place where they are written.

A roll has two halves. `Moves.effect` says what the dice do, given the doubles carried or the
time served. `landings.py` says what can happen once the piece is put on a square. A route is
one throw followed by one landing, and `Moves.routes` lists them all. Matrices, arrivals, money,
simulations and the explorer all derive from these.

`questions.py` has the three things that a user's rules may change, and `own.py` asks them. Without
such rules, the usual answers are taken for all cases at once: the piece moves by the total, and a
square does what the board says.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..board import Board
from ..chain.entries import ExactRows
from ..errors import within
from ..limits import MAX_ROUTES, MAX_STATES
from . import own
from .answers import Answers
from .dice import Die, throws
from .landings import BY_DOUBLES, Landing, Landings, into_jail, salaries
from .state import State


class Effect(NamedTuple):
    """What a throw does. A piece that does not move is in jail afterwards."""

    moves: bool
    doubles: int = 0  # carried on; 0 passes the dice
    attempts: int = 0
    fined: bool = False


class Routes(NamedTuple):
    """Every route, as parallel arrays in order of `source`. Most are indices into `Moves`."""

    source: np.ndarray
    throw: np.ndarray
    landing: np.ndarray
    target: np.ndarray
    chance: np.ndarray


class Moves:
    """The states of a game, and the routes between them.

    Attributes
    ----------
    states : list of State
        By square, then by doubles. The jail states take the place of the first Go To Jail.
    free_state : array
        For each square, its state with no doubles; -1 for Go To Jail.
    jailed_state : int
        The state of a piece that has just been jailed; -1 with no jail.
    place : array
        For each state, its square. The jail's inside is a place of its own, after the last square.
    after_throw : list of Landings
        For each throw, what the squares do. Only the answers of `land` can make them differ.
    own_moves : dict
        Each answer of `move` that is not the usual one, with the states and throws that have it.
    """

    def __init__(
        self,
        board: Board,
        jail: str,
        dice: Sequence[Die],
        max_doubles: int | None,
        jail_turns: int,
        jail_doubles_roll_again: bool,
        answers: Answers | None = None,
    ) -> None:
        self.board = board
        self.size = len(board.squares)
        self.answers = answers
        self.throws = throws(dice) if answers is None else own.throws(answers, dice, self.size)
        self.stay = jail == "stay"
        self.jail_turns = jail_turns
        self.roll_again = jail_doubles_roll_again
        self.max_doubles = max_doubles if any(throw.double for throw in self.throws) else None
        self.states_per_square = self.max_doubles or 1
        within("states (squares × max_doubles)", self.size * self.states_per_square, MAX_STATES)
        if answers is not None and "land" in answers.overridden:
            self.after_throw = own.landings(answers, board, self.throws)
        else:
            self.after_throw = [Landings(board)] * len(self.throws)
        self._lay_out()
        routes = sum(sum(each.counts) for each in self.after_throw) * self.states_per_square
        within("routes (states × throws × cards)", routes, MAX_ROUTES)
        self.own_moves: dict[own.OwnMove, list[tuple[int, int]]] = {}
        if answers is not None:
            cases = np.argwhere(self.effects["moves"]).tolist()
            self.own_moves = own.moves(answers, self.states, self.throws, self.after_throw, cases)
            answers.check_new_answers()

    def effect(self, doubles: int, attempts: int | None, double: bool) -> Effect:
        """What a throw does, before any square has its say."""
        if attempts is not None and self.stay:
            if double:
                return Effect(True, doubles=int(self.roll_again and self.states_per_square > 1))
            if attempts + 1 < self.jail_turns:
                return Effect(False, attempts=attempts + 1)
            return Effect(True, fined=True)
        fined = attempts is not None
        if not double or self.max_doubles is None:
            return Effect(True, fined=fined)
        if doubles + 1 < self.max_doubles:
            return Effect(True, doubles=doubles + 1, fined=fined)
        return Effect(moves=self.board.jail is None, fined=fined)

    @cached_property
    def landings(self) -> list[Landing]:
        """Every landing that a route can have."""
        return [landing for run in self.runs[0] for landing in run]

    @cached_property
    def ends(self) -> np.ndarray:
        """For each landing, the place where it leaves the piece."""
        return np.array([self.size if each.jailed else each.end for each in self.landings])

    @cached_property
    def runs(self) -> tuple[list[list[Landing]], np.ndarray]:
        """Lists of landings, and for each state and throw the number of the list that follows."""
        runs: list[list[Landing]] = []
        first_run = {}
        for landings in dict.fromkeys(self.after_throw):
            first_run[landings] = len(runs)
            runs += landings.on
        reached = (self.square[:, None] + self.totals) % self.size
        by_total = reached + [first_run[landings] for landings in self.after_throw]
        unmoved = np.where(self.effects["attempts"] > 0, len(runs) + 1, len(runs))
        run = np.where(self.effects["moves"], by_total, unmoved)
        missed = Landing((), self.board.jail or 0, jailed=True)
        runs += [[into_jail(self.board, BY_DOUBLES)], [missed]]

        for (square, answer, landings), cases in self.own_moves.items():
            for case in cases:
                run[case] = len(runs)
            runs.append(landings.of_move(square, answer))
        return runs, run

    @cached_property
    def _effects(self) -> tuple[list[Effect], np.ndarray]:
        """The different effects, and the number of the one for each state and throw."""
        known: dict[Effect, int] = {}
        table = {
            phase: [
                known.setdefault(self.effect(*phase, t.double), len(known)) for t in self.throws
            ]
            for phase in dict.fromkeys(state[1:] for state in self.states)
        }
        return list(known), np.array([table[state[1:]] for state in self.states], np.int16)

    @property
    def effect_number(self) -> np.ndarray:
        """[state, throw]: a row of `next_state`."""
        return self._effects[1]

    @cached_property
    def effects(self) -> np.ndarray:
        """[state, throw]: its `effect`, as a record with the same fields."""
        fields = [("moves", bool), ("doubles", np.int8), ("attempts", np.int8), ("fined", bool)]
        return np.array(self._effects[0], fields)[self.effect_number]

    @cached_property
    def next_state(self) -> np.ndarray:
        """[effect, place]: the state after a roll with that effect, whose cards end there."""
        free = np.append(self.free_state, -1)
        return np.array(
            [
                np.where(free < 0, self.jailed_state + effect.attempts, free + effect.doubles)
                for effect in self._effects[0]
            ]
        )

    @cached_property
    def laps(self) -> np.ndarray:
        """[state, throw]: the salaries that the dice earn. Those of `own_moves` are in landings."""
        laps = salaries(self.board, self.square[:, None], self.totals * self.effects["moves"])
        for cases in self.own_moves.values():
            for case in cases:
                laps[case] = 0
        return laps

    @cached_property
    def totals(self) -> np.ndarray:
        return np.array([throw.total for throw in self.throws])

    @cached_property
    def mean_total(self) -> float:
        return float(sum(throw.total * throw.chance for throw in self.throws))

    @cached_property
    def routes(self) -> Routes:
        """Each way that one roll can go, from each state."""
        runs, run = self.runs
        run = run.ravel()
        run_lengths = np.array([len(each) for each in runs])
        run_starts = run_lengths.cumsum() - run_lengths

        source, throw = np.indices(self.effects.shape).reshape(2, -1).repeat(run_lengths[run], 1)
        landing = _joined_ranges(run_starts[run], run_lengths[run])
        target = self.next_state[self.effect_number[source, throw], self.ends[landing]]
        dice = np.array([float(each.chance) for each in self.throws])
        cards = np.array([float(each.chance) for each in self.landings])
        return Routes(source, throw, landing, target, dice[throw] * cards[landing])

    def routes_from(self, state: int) -> range:
        """The positions in `routes` of those that leave one state."""
        return range(*np.searchsorted(self.routes.source, [state, state + 1]))

    def exact_chance(self, route: int) -> Fraction:
        throw = self.routes.throw[route]
        landing = self.routes.landing[route]
        return self.throws[throw].chance * self.landings[landing].chance

    def matrix(self) -> sparse.csr_array:
        """The transition matrix of one roll."""
        source, target = (a.astype(np.int32) for a in (self.routes.source, self.routes.target))
        return sparse.csr_array((self.routes.chance, (source, target)), (len(self.states),) * 2)

    def exact_rows(self) -> ExactRows:
        """The same matrix, in fractions."""
        rows: ExactRows = [{} for _ in self.states]
        pairs = zip(self.routes.source.tolist(), self.routes.target.tolist(), strict=True)
        for route, (source, target) in enumerate(pairs):
            rows[source][target] = self.exact_chance(route) + rows[source].get(target, 0)
        return rows

    def _lay_out(self) -> None:
        jail = self.board.jail
        senders = {square for square in self.board.find("go_to_jail") if not self._holds(square)}
        # A prisoner who leaves at once is only ever in the first of the jail's states.
        served = self.jail_turns if self.stay else self.states_per_square
        self.states: list[State] = []
        self.free_state = np.full(self.size, -1)
        self.jailed_state = -1
        for square in range(self.size + 1):
            if square < self.size and square not in senders:
                self.free_state[square] = len(self.states)
                self.states += [State(square, doubles) for doubles in range(self.states_per_square)]
            elif jail is not None and self.jailed_state < 0:
                self.jailed_state = len(self.states)
                self.states += [State(jail, attempts=k) for k in range(served)]
        self.square = np.array([state.square for state in self.states])
        self.place = np.where([s.attempts is None for s in self.states], self.square, self.size)
        self.ends_turn = np.array([state.doubles == 0 for state in self.states])

    def _holds(self, square: int) -> bool:
        """Whether `land` ever lets a piece stay on a square in place of what the square does."""
        answers = {landings.answers[square] for landings in dict.fromkeys(self.after_throw)}
        return any(script and not script[0].moves for answer in answers for script, _ in answer)


def _joined_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Ranges of numbers, one after another.

    >>> _joined_ranges(np.array([10, 50]), np.array([3, 2])).tolist()
    [10, 11, 12, 50, 51]
    """
    already_listed = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - already_listed, lengths)
