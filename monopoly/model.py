"""A board and its rules, and the questions that can be put to them."""

import dataclasses
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import errors, limits
from ._support.frozen import settle
from ._support.text import PathLike
from .board import Board
from .chain import Chain, convergence, covariance
from .chain.ranking import limits_of
from .errors import InputError, choice, flag, whole, within
from .rules import naming, stories
from .rules.answers import Answers
from .rules.dice import Die, Face, Faces, check_dice, faces
from .rules.moves import Moves
from .rules.naming import Start
from .rules.questions import Rules
from .rules.state import State
from .rules.tally import CLOCKS, COUNTS, Tally

POLICIES = ("leave", "stay")
DECKS = ("reshuffled", "piles")


@dataclasses.dataclass(frozen=True, init=False, eq=False)
class Model:
    """One piece on one board, under one set of rules. docs/interface.md defines the terms.

    Parameters
    ----------
    board : str, path or Board
        An edition ("us", "us-classic", "uk", "uk-classic"), a board file, or a Board.
    jail : "leave" or "stay"
        Pay at once and roll as usual, or try for doubles as long as the rules allow.
    dice : sequence
        For each die, its number of sides or a list of its faces; or text such as "2d6".
    max_doubles : int or None
        This many doubles in a row jail you. With None, a double earns no further roll.
    jail_turns : int
        The attempts that a prisoner may make.
    jail_doubles_roll_again : bool
        Whether the double that frees a prisoner earns a further roll.
    rules : Rules or path, optional
        Rules of your own, or a Python file that has them. docs/rules.md shows how to write them.

    Examples
    --------
    >>> m = mp.Model()
    >>> m.steady_state().nlargest(3).round(4).to_dict()
    {'Jail': 0.0622, 'Illinois Avenue': 0.0319, 'Go': 0.031}
    """

    board: Board
    jail: str
    dice: tuple[Die, ...]
    max_doubles: int | None
    jail_turns: int
    jail_doubles_roll_again: bool
    rules: Rules | None

    def __init__(
        self,
        board: PathLike | Board = "us",
        jail: str = "leave",
        dice: Sequence[int | Sequence[Face]] | str = (6, 6),
        max_doubles: int | None = 3,
        jail_turns: int = 3,
        jail_doubles_roll_again: bool = False,
        rules: Rules | PathLike | Answers | None = None,
    ) -> None:
        if max_doubles is not None:
            max_doubles = whole("max_doubles", max_doubles, 1, limits.MAX_RUN)
        settings: dict[str, Any] = {
            "board": board if isinstance(board, Board) else Board.read(board),
            "jail": choice("jail", jail, POLICIES),
            "dice": check_dice(dice),
            "max_doubles": max_doubles,
            "jail_turns": whole("jail_turns", jail_turns, 1, limits.MAX_RUN),
            "jail_doubles_roll_again": flag("jail_doubles_roll_again", jail_doubles_roll_again),
        }
        if rules is None or isinstance(rules, Answers):  # which a copy of a model is given
            answers = rules
        else:
            answers = Answers(rules, settings["board"])
        self.moves: Moves
        settle(self, **settings, moves=Moves(**settings, answers=answers))
        settle(self, rules=answers and answers.rules)
        if answers is not None and answers is not rules:
            answers.warn_if_idle()

    def _settings(self) -> dict[str, Any]:
        names = [field.name for field in dataclasses.fields(self) if field.name != "rules"]
        return {name: getattr(self, name) for name in names}

    def _own_rules(self) -> tuple[Any, ...]:
        """Their name and all that they have answered, which is what makes two of them equal."""
        if self.rules is None:
            return ()
        lands = [landings.answers for landings in self.moves.after_throw]
        moves = {case: own.answer for own, cases in self.moves.own_moves.items() for case in cases}
        return type(self.rules).__name__, self.moves.throws, lands, moves

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (self._settings(), self._own_rules()) == (other._settings(), other._own_rules())

    def __hash__(self) -> int:
        return hash((self.board.name, self.jail, self.dice))  # a whole board is slow to hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (*self._settings().values(), self.moves.answers)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Model":
        return self  # as it never changes

    def __str__(self) -> str:
        words = [self.board.name, naming.dice_words(self.dice), f"jail: {self.jail}"]
        if self.max_doubles != 3:
            words.append(f"max_doubles: {self.max_doubles}")
        if self.jail == "stay" and self.jail_turns != 3:
            words.append(f"jail_turns: {self.jail_turns}")
        if self.jail == "stay" and self.jail_doubles_roll_again:
            words.append("doubles out of jail roll again")
        if self.rules is not None:
            words.append(f"rules: {type(self.rules).__name__}")
        return ", ".join(words)

    def replace(self, **changes: Any) -> "Model":
        """A model with some rules changed.

        >>> print(m.replace(jail="stay", dice=(4, 4)))
        US, 2d4, jail: stay
        """
        if changes == {"jail": self.jail}:
            return self
        answers = self.moves.answers
        if answers is not None and "rules" not in changes:
            if changes.get("board", self.board) == self.board:
                changes["rules"] = answers
            else:
                answers.check_unchanged()  # since the new board needs new answers
        return errors.replaced(self, "rule", changes)

    @property
    def states(self) -> tuple[State, ...]:
        """The states, in the order of `chain()`.

        >>> m.states[3 * 24 + 1]
        State(square=24, doubles=1, attempts=None)
        """
        return tuple(self.moves.states)

    @property
    def faces(self) -> tuple[Faces, ...]:
        """The faces of each die.

        >>> mp.Model(dice="2d4").faces
        ((1, 2, 3, 4), (1, 2, 3, 4))
        """
        return tuple(tuple(faces(die)) for die in self.dice)

    def chain(self, per: str = "roll") -> Chain:
        """The Markov chain of one roll, or of one turn.

        >>> m.chain(), m.chain(per="turn")
        (<Chain of 120 states>, <Chain of 42 states>)
        """
        labels = naming.state_labels(self.moves)
        rolls = choice("per", per, CLOCKS) == "roll"
        kept = self.moves.ends_turn | rolls
        chain = naming.GameChain.from_numbered(
            self.tally.roll if rolls else self.tally.turn_chain(), labels[kept]
        )
        chain.squares = np.array(self.board.labels)[self.moves.square[kept]]
        return chain

    def steady_state(
        self, per: str = "roll", count: str = "ends", split_jail: bool = False, exact: bool = False
    ) -> pd.Series:
        """The long-run count on each square in one step; as fractions, if `exact`.

        >>> float(m.steady_state(per="turn", count="stops").sum().round(6))  # rolls in a turn
        1.186624
        """
        per, count = _convention(per, count)
        places = self.tally.steady(per, count, flag("exact", exact))
        whence = " from Go" if len(self.tally.roll.closed) > 1 else ""
        return self._series(places, split_jail, f"{count} per {per}, steady state{whence}")

    def after(
        self,
        n: int,
        start: Start = None,
        per: str = "roll",
        count: str = "ends",
        split_jail: bool = False,
    ) -> pd.Series:
        """The count on each square in step `n` alone.

        >>> float(m.after(1)["Oriental Avenue"].round(4))  # a six: 5/36
        0.1389
        """
        per, count = _convention(per, count)
        n = whole("n", n, 0, limits.MAX_STEPS)
        state = naming.find_state(self.moves, start)
        places = self.tally.during(self.tally.starts(n, state, per)[0], per, count)
        if n == 0 and count == "ends":
            places[self.moves.place[state]] += 1
        return self._series(places, split_jail, f"{count} in {per} {n}{self._whence(state)}")

    def visits(
        self,
        n: int,
        start: Start = None,
        per: str = "roll",
        count: str = "ends",
        split_jail: bool = False,
    ) -> pd.Series:
        """The expected count on each square in steps 1..n. The start is not a visit.

        >>> list(m.visits(72).nlargest(3).index)
        ['Jail', 'Illinois Avenue', 'New York Avenue']
        """
        per, count = _convention(per, count)
        n = whole("n", n, 0, limits.MAX_STEPS)
        state = naming.find_state(self.moves, start)
        places = self.tally.during(self.tally.starts(n, state, per)[1], per, count)
        return self._series(places, split_jail, f"{count} in {per}s 1 to {n}{self._whence(state)}")

    def head_start(self, start: Start = None) -> pd.Series:
        """The limit of `visits(n) - n * steady_state()`: what the start is worth, for good.

        >>> float(m.head_start()["Go"].round(3))
        -0.055
        """
        chain = self.tally.roll
        state = naming.find_state(self.moves, start)
        places = self.tally.by_place(chain.head_start(chain.point(state)))
        return self._series(places, False, f"head start in ends of rolls{self._whence(state)}")

    def by_square(self, series: pd.Series) -> pd.Series:
        """Sum an answer by state, such as one from `chain()`, over each square.

        >>> float(m.by_square(m.chain().steady_state())["Jail"].round(4))
        0.0622
        """
        errors.expect("by_square", series, pd.Series)
        squares = naming.squares_of(self.moves)
        if strange := [label for label in series.index if label not in squares]:
            raise errors.unknown("by_square: the Series' row", strange[0], squares)
        grouped = series.groupby(series.index.map(squares))
        sums = grouped.agg(lambda values: values.sum(skipna=False))
        return sums.reindex(naming.square_labels(self.moves, False), fill_value=0)

    def by_group(self, series: pd.Series) -> pd.Series:
        """Sum an answer by square over each colour group, the railroads and the utilities.

        >>> m.by_group(m.steady_state()).nlargest(2).round(4).to_dict()
        {'railroads': 0.1138, 'orange': 0.0881}
        """
        errors.expect("by_group", series, pd.Series)
        if series.index.isin(naming.state_labels(self.moves).difference(self.board.labels)).any():
            series = self.by_square(series)
        sums = {}
        for group, squares in self.board.groups.items():
            labels = [self.board.labels[square] for square in squares]
            if missing := [label for label in labels if label not in series.index]:
                raise InputError(f"by_group: the Series has no row for {missing[0]!r}")
            sums[group] = series[labels].sum(skipna=False)
        return pd.Series(sums, name=series.name, dtype=series.dtype).rename_axis("group")

    def settling_time(
        self,
        top: int | None = None,
        of: str = "visits",
        groups: bool = False,
        start: Start = None,
        per: str = "roll",
    ) -> int:
        """The least number of steps from which the `top` squares stand in their final order.

        `of="after"` ranks the n-step distribution; `groups=True` ranks groups. Squares tied in
        the limit may stand in either order. Raises NeverSettles if there is no such number.

        >>> m.settling_time(top=3), m.settling_time(), m.settling_time(3, start="In Jail")
        (590, 3143, 814)
        """
        of = choice("of", of, ["visits", "after"])
        if flag("groups", groups) and not self.board.groups:
            raise InputError(f"groups: the board {self.board.name!r} has none")
        items = self._items(groups)
        count = items.shape[0]
        top = count if top is None else whole("top", top, 1, count)
        chain = self.tally.roll if choice("per", per, CLOCKS) == "roll" else self.tally.turn
        x = chain.point(naming.find_state(self.moves, start))
        settling = convergence.of_visits if of == "visits" else convergence.of_single_steps
        return settling(chain, x, items, top)

    def overtakings(self, start: Start = None) -> pd.DataFrame:
        """Each pair of squares in which the one that ends ahead starts behind, the latest first.

        The `winner`, whose final place is `rank`, makes up a `deficit` in visits at `gap` a roll.

        >>> m.overtakings().query("rank <= 3").iloc[0].to_dict()
        {'winner': 'Go', 'loser': 'New York Avenue', 'rank': 3, ... 'roll': 589.98...}
        """
        within("overtakings: pairs of squares", self.moves.size**2, limits.MAX_STORED // 10)
        return convergence.overtakings(self.limits(start), self.head_start(start))

    def limits(self, start: Start = None) -> Sequence[float | Fraction]:
        """For the package's own use: the squares' long-run shares; fractions, if two are close."""
        chain = self.tally.roll
        return limits_of(chain, chain.point(naming.find_state(self.moves, start)), self._items())

    def visit_covariance(self, rolls: int | None = None, start: Start = None) -> pd.DataFrame:
        """The covariance of the squares' visits in so many rolls; or per roll, in the long run.

        >>> float(m.visit_covariance(72).loc["Go", "Go"].round(4))
        1.874
        """
        chain = self.tally.roll
        x = chain.point(naming.find_state(self.moves, start))
        if rolls is None:
            matrix = covariance.long_run(chain, x, self._items())
        else:
            rolls = whole("rolls", rolls, 0, limits.MAX_STEPS)
            matrix = covariance.in_steps(chain, x, self._items(), rolls)
        labels = naming.square_labels(self.moves, False)
        return pd.DataFrame(matrix, labels, labels)

    def hitting_time(self, squares: object, start: Start = None, per: str = "roll") -> float:
        """The expected steps until a roll ends on one of `squares`; inf if none may ever.

        As for visits, the start does not count. `squares` holds names, groups or "In Jail". With
        `per="turn"`, the turn in which it happens counts whole.

        >>> round(m.hitting_time("Boardwalk"), 3)
        37.898
        """
        state = naming.find_state(self.moves, start)
        targets = naming.find_states(self.moves, squares)
        return self.tally.wait(state, targets, choice("per", per, CLOCKS))

    def routes(self, start: Start = None) -> pd.DataFrame:
        """Each way that the next roll can go, with its exact probability.

        >>> routes = m.routes(29)
        >>> routes[(routes.end == "Go") & (routes.via.map(len) == 2)].iloc[0].to_dict()
        {'dice': 7, 'double': False, 'cards': ('Go back 3', 'Advance to Go'),
         'via': ('Chance (36)', 'Community Chest (33)'), 'end': 'Go', ...
         'card_probability': Fraction(1, 256), 'probability': Fraction(1, 1536)}
        """
        leaving = self.moves.routes_from(naming.find_state(self.moves, start))
        return pd.DataFrame([stories.tell(self.moves, route) for route in leaving])

    def jail_risk(self, start: Start = None, exact: bool = False) -> float | Fraction:
        """The chance that the next roll sends the piece to jail. Staying there does not count.

        >>> m.jail_risk(23)
        0.171875
        """
        moves = self.moves
        leaving = moves.routes_from(naming.find_state(moves, start))
        jailing = [r for r in leaving if moves.landings[moves.routes.landing[r]].cause]
        risk = sum(map(moves.exact_chance, jailing), Fraction(0))
        return risk if exact else float(risk)

    def trace(self, dice: Any, cards: Any = (), start: Start = None) -> pd.DataFrame:
        """Play scripted rolls. `cards` names the cards drawn, in order, as `routes` does.

        >>> m.trace(dice=[(3, 3), (1, 2), (6, 2)], cards=["Advance to Go"])[["turn", "end"]]
              turn                 end
        roll
        1        1     Oriental Avenue
        2        1  Connecticut Avenue
        3        2                  Go
        """
        state = naming.find_state(self.moves, start)
        return stories.trace(self.moves, self.dice, state, dice, cards)

    def simulate(self, rolls: int, seed: int | None = None, decks: str = "reshuffled") -> pd.Series:
        """The rolls that ended on each square, in one random run from Go.

        With `decks="piles"`, the decks are shuffled once and cards go to the bottom. A jail card
        is held until it pays a fine.

        >>> int(m.simulate(1000, seed=1).sum())
        1000
        """
        from .chain.walk import walk
        from .simulate import runs

        rolls = whole("rolls", rolls, 0, limits.MAX_SIMULATED)
        tally = self.tally
        decks = choice("decks", decks, DECKS)
        seed = errors.random_seed(seed)
        if decks == "piles":
            moves = self.with_spare_cards.moves
            places = runs.card_games(tally, moves, [rolls], (1, 1), True, seed)[0, 0].astype(int)
        else:
            path = walk(tally.roll.sparse, tally.start, rolls, np.random.default_rng(seed))
            visits = np.zeros(tally.roll.size, int)
            for piece in path:
                visits += np.bincount(piece, minlength=tally.roll.size)
            places = tally.by_place(visits)
        return self._series(places, False, f"ends in {rolls} simulated rolls, decks {decks}")

    def simulate_games(
        self,
        rolls: int | Sequence[int],
        games: int = 1,
        batches: int = 100,
        seed: int | None = None,
        decks: str = "reshuffled",
        dice_luck: bool = True,
        players: int = 1,
    ) -> pd.DataFrame:
        """Mean visits in the first `rolls` rolls, in independent batches of `games` games each.

        Each game starts on Go with fresh decks, so the spread of the rows gives honest intervals.
        With several values of `rolls`, the rows are indexed by (rolls, batch).

        `dice_luck=False` subtracts the visits that each throw gained or lost against the average
        throw. That leaves the mean as it is, and most of the spread goes. Several `players` take
        turns and share the piles; the result is the mean for one of them.

        >>> m.simulate_games(72, games=10, batches=50, seed=1).shape
        (50, 40)
        """
        from .simulate import runs

        several = hasattr(rolls, "__len__") and not isinstance(rolls, str)
        given = np.atleast_1d(np.array(rolls, dtype=object))
        marks = sorted({whole("rolls", n, 0, limits.MAX_SIMULATED) for n in given})
        whole("rolls: the number of values", len(marks), 1, limits.MAX_STORED)
        games = whole("games", games, 1, limits.MAX_SIMULATED)
        batches = whole("batches", batches, 1, limits.MAX_BATCHES)
        players = whole("players", players, 1, limits.MAX_PLAYERS)
        work = max(marks[-1], 1) * games * batches * players
        within("rolls × games × batches", work, limits.MAX_SIMULATED)
        within("numbers in the result", batches * len(marks) * self.moves.size, limits.MAX_STORED)
        piles = choice("decks", decks, DECKS) == "piles"
        seed = errors.random_seed(seed)
        luck = flag("dice_luck", dice_luck)
        moves = self.with_spare_cards.moves
        shape = batches, games
        places = runs.card_games(self.tally, moves, marks, shape, piles, seed, luck, players)
        rows = self._merge_jail(places.transpose(2, 1, 0).reshape(self.moves.size + 1, -1)).T
        index = pd.MultiIndex.from_product([marks, range(batches)], names=["rolls", "batch"])
        table = pd.DataFrame(
            rows / (games * players), index, naming.square_labels(self.moves, False)
        )
        return table if several else table.droplevel("rolls")

    def cover_times(
        self,
        players: int = 2,
        games: int = 100_000,
        seed: int | None = None,
        squares: object = None,
    ) -> pd.DataFrame:
        """The rolls that each player made until someone had landed on every property.

        One row for each simulated game. `squares` names other squares, or groups, to cover.

        >>> round(m.cover_times(players=2, seed=1).to_numpy().mean())
        72
        """
        from .simulate import runs

        players = whole("players", players, 1, 1000)
        games = whole("games", games, 1, limits.MAX_STORED)
        within("games × players", games * players, limits.MAX_STORED)
        goal = np.full(len(self.moves.states), -1)
        tally = self.tally
        for k, states in enumerate(self._goals(squares)):
            goal[states] = k
        rarest = np.bincount(goal + 1, tally.pi)[1:].min()
        within("rolls to simulate, at the least", int(games / rarest), limits.MAX_SIMULATED)
        rolls = runs.cover_times(tally, goal, (games, players), errors.random_seed(seed))
        columns = pd.RangeIndex(1, players + 1, name="player")
        return pd.DataFrame(rolls, pd.RangeIndex(games, name="game"), columns)

    def expected_cover_time(
        self,
        squares: object = None,
        error: bool = False,
        threads: int | None = None,
        progress: bool = True,
    ) -> float | tuple[float, float]:
        """The expected rolls until one piece has landed on every property, without simulation.

        `squares` names other squares, or groups. With `error`, the result is a pair: the time,
        and a bound on its rounding error. The work doubles with each square, and is shared
        among `threads`, by default one for each core.

        >>> round(m.expected_cover_time("orange"), 5)
        59.59821
        """
        from .chain import cover

        goals = self._goals(squares)
        cover.check_size(goals)
        threads = None if threads is None else whole("threads", threads, 1, 1024)
        result = cover.expected_cover_time(
            self.tally.roll, self.tally.start, goals, threads, progress
        )
        return result if error else result.mean

    @cached_property
    def both_policies(self) -> tuple[Moves, Moves]:
        """For the package's own use: the moves of a prisoner who leaves, and of one who stays."""
        return self.replace(jail="leave").moves, self.replace(jail="stay").moves

    @cached_property
    def with_spare_cards(self) -> "Model":
        """For the package's own use: the same, with a card for each pile to give when empty."""
        from .simulate.piles import with_spare_cards

        board = with_spare_cards(self.board)
        return self if board is self.board else self.replace(board=board)

    @cached_property
    def tally(self) -> Tally:
        return Tally(self.moves)

    def _items(self, groups: bool = False) -> sparse.csr_array:
        """A row for each square, or for each group, with 1 on its states."""
        states = np.arange(len(self.moves.states))
        shape = (self.moves.size, len(states))
        squares = sparse.csr_array((np.ones(len(states)), (self.moves.square, states)), shape)
        if not groups:
            return squares
        rows = [squares[list(members)].sum(axis=0) for members in self.board.groups.values()]
        return sparse.csr_array(rows)

    def _goals(self, squares: object) -> list[np.ndarray]:
        """For each square to be covered, its states that a game can reach."""
        board = self.board
        tally = self.tally
        if squares is None and not (squares := board.properties):
            raise InputError(f"the board {board.name!r} has no properties; name some squares")
        positions = naming.find_squares(board, squares)
        if missed := positions - set(self.moves.square[tally.recurrent].tolist()):
            label = board.labels[min(missed)]
            raise InputError(f"squares: a game may never end a roll on {label!r}")
        alive = tally.roll.reachable(np.array([tally.start]))
        return [np.flatnonzero(alive & (self.moves.square == i)) for i in sorted(positions)]

    def _whence(self, state: int) -> str:
        return f" from {naming.state_label(self.moves, self.moves.states[state])}"

    def _merge_jail(self, places: np.ndarray) -> np.ndarray:
        squares = places[:-1].copy()
        if self.board.jail is not None:
            squares[self.board.jail] += places[-1]
        return squares

    def _series(self, places: np.ndarray, split_jail: bool, what: str) -> pd.Series:
        split = flag("split_jail", split_jail) and self.board.jail is not None
        labels = naming.square_labels(self.moves, split)
        return pd.Series(
            places if split else self._merge_jail(places), labels, name=f"{what} ({self})"
        )


def _convention(per: str, count: str) -> tuple[str, str]:
    return choice("per", per, CLOCKS), choice("count", count, COUNTS)
