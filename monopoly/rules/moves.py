"""The rules of movement, in the one place where they are written.

A roll has two halves. `Moves.effect` says what the dice do, given the doubles carried or the
time served. `Moves.landings` says what can happen once the piece is put on a square. A route is
one throw followed by one landing, and `Moves.routes` lists them all. Matrices, arrivals, money,
simulations and the explorer all derive from these.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._support.waiting import progress
from ..board import Board, Card
from ..chain.entries import ExactRows
from ..errors import MAX_LANDINGS, MAX_ROUTES, MAX_STATES, within
from .dice import Die, throws

CAUSES = ("Go To Jail", "a card", "too many doubles")
BY_SQUARE, BY_CARD, BY_DOUBLES = CAUSES


class State(NamedTuple):
    """A square and the doubles carried; or, in jail, the `attempts` that have failed.

    >>> mp.Model().jail_risk(mp.State(23, doubles=2), exact=True)
    Fraction(97, 288)
    """

    square: int | str
    doubles: int = 0
    attempts: int | None = None


class Effect(NamedTuple):
    """What a throw does. A piece that does not move is in jail afterwards."""

    moves: bool
    doubles: int = 0  # carried on; 0 passes the dice
    attempts: int = 0
    fined: bool = False


class Landing(NamedTuple):
    """One way for a roll to play out after the dice."""

    path: tuple[int, ...]  # each square that the piece is put on
    cards: tuple[Card, ...] = ()
    chance: Fraction = Fraction(1)
    salaries: int = 0  # times that the cards take the piece to or past Go
    jailed: bool = False
    cause: str | None = None  # one of CAUSES, if this is what put the piece in jail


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
    """

    def __init__(
        self,
        board: Board,
        jail: str,
        dice: Sequence[Die],
        max_doubles: int | None,
        jail_turns: int,
        jail_doubles_roll_again: bool,
    ) -> None:
        self.board = board
        self.size = len(board.squares)
        self.throws = throws(dice)
        self.stay = jail == "stay"
        self.jail_turns = jail_turns
        self.roll_again = jail_doubles_roll_again
        self.max_doubles = max_doubles if any(throw.double for throw in self.throws) else None
        self.states_per_square = self.max_doubles or 1
        within("states (squares × max_doubles)", self.size * self.states_per_square, MAX_STATES)
        self._lay_out()
        self._check_size()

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

    def follow(self, square: int, card: Card) -> tuple[int, int]:
        """The place where a card that moves the piece puts it, and the salaries on the way."""
        if card.jail:
            return self.size, 0
        distance = self.board.distance(square, card)
        return (square + distance) % self.size, int(self.salaries(square, distance))

    def salaries(self, square: np.ndarray | int, distance: np.ndarray | int) -> np.ndarray:
        """How often a move reaches or passes Go. Moving backward never does."""
        laps = ((square - self.board.go) % self.size + np.maximum(distance, 0)) // self.size
        return laps * (self.board.squares[self.board.go].kind == "go")

    @cached_property
    def landings(self) -> list[Landing]:
        """The landings of each square in turn; then jail for doubles, and a missed attempt."""
        jail = () if self.board.jail is None else (self.board.jail,)
        unmoved = [Landing(jail, jailed=True, cause=BY_DOUBLES), Landing((), jailed=True)]
        return [landing for landings in self.landings_on for landing in landings] + unmoved

    @cached_property
    def landings_on(self) -> list[list[Landing]]:
        """For each square, what can happen to a piece that is put on it."""
        jail = () if self.board.jail is None else (self.board.jail,)
        by_square: dict[int, list[Landing]] = {}
        total = sum(self._landing_counts)
        with progress("following the cards", total, total > 10_000) as bar:
            for square in self._order:
                by_square[square] = self._land(square, jail, by_square)
                bar.update(len(by_square[square]))
        return [by_square[square] for square in range(self.size)]

    def _land(
        self, square: int, jail: tuple[int, ...], known: dict[int, list[Landing]]
    ) -> list[Landing]:
        if self.free_state[square] < 0:
            return [Landing((square, *jail), jailed=True, cause=BY_SQUARE)]
        deck = self.deck(square)
        size = sum(card.copies for card in deck)
        landings = [] if deck else [Landing((square,))]
        for card in deck:
            target, salaries = self.follow(square, card) if card.moves else (None, 0)
            if target is None:
                sequels = [Landing(())]
            elif target == self.size:
                sequels = [Landing(jail, jailed=True, cause=BY_CARD)]
            else:
                sequels = known[target]
            landings += [
                then._replace(
                    path=(square, *then.path),
                    cards=(card, *then.cards),
                    chance=Fraction(card.copies, size) * then.chance,
                    salaries=salaries + then.salaries,
                )
                for then in sequels
            ]
        return landings

    def deck(self, square: int) -> Sequence[Card]:
        return self.board.decks.get(self.board.squares[square].deck or "", ())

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
        """[state, throw]: the salaries that the dice earn."""
        return self.salaries(self.square[:, None], self.totals * self.effects["moves"])

    @cached_property
    def totals(self) -> np.ndarray:
        return np.array([throw.total for throw in self.throws])

    @cached_property
    def mean_total(self) -> float:
        return float(sum(throw.total * throw.chance for throw in self.throws))

    @cached_property
    def reached(self) -> np.ndarray:
        """For each state and throw, the square that the dice point to."""
        return (self.square[:, None] + self.totals) % self.size

    @cached_property
    def routes(self) -> Routes:
        """Each way that one roll can go, from each state."""
        # `landings` is a run for each square, then one for too many doubles, and one for a miss.
        run_lengths = np.array([*self._landing_counts, 1, 1])
        run_starts = run_lengths.cumsum() - run_lengths
        unmoved = np.where(self.effects["attempts"] > 0, self.size + 1, self.size)
        run = np.where(self.effects["moves"], self.reached, unmoved).ravel()  # by state and throw

        source, throw = np.indices(self.reached.shape).reshape(2, -1).repeat(run_lengths[run], 1)
        landing = _joined_ranges(run_starts[run], run_lengths[run])
        ends = np.array([self.size if each.jailed else each.path[-1] for each in self.landings])
        target = self.next_state[self.effect_number[source, throw], ends[landing]]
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
        senders = set(self.board.find("go_to_jail"))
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

    def _check_size(self) -> None:
        """Count the routes without making them."""
        self._order = self.board.card_order()
        counts = [1] * self.size
        for square in self._order:
            deck = self.deck(square)
            targets = [self.follow(square, card)[0] if card.moves else self.size for card in deck]
            counts[square] = sum(1 if t == self.size else counts[t] for t in targets) or 1
        within("ways for cards to follow one another", sum(counts), MAX_LANDINGS)
        routes = sum(counts) * len(self.throws) * self.states_per_square
        within("routes (states × throws × cards)", routes, MAX_ROUTES)
        self._landing_counts = counts


def _joined_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Ranges of numbers, one after another.

    >>> _joined_ranges(np.array([10, 50]), np.array([3, 2])).tolist()
    [10, 11, 12, 50, 51]
    """
    already_listed = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + np.repeat(starts - already_listed, lengths)
