"""What can happen to a piece that is put on a square: cards, jail, and the answers of `land`."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._support.waiting import progress
from ..board import Board, Card
from ..errors import within
from ..limits import MAX_LANDINGS
from .scripts import CERTAIN, USUAL, Answer

CAUSES = ("Go To Jail", "a card", "too many doubles", "a rule")
BY_SQUARE, BY_CARD, BY_DOUBLES, BY_RULE = CAUSES


class Step(NamedTuple):
    """The piece is put on a square, and may get a card there; or it plays a card from `move`."""

    square: int
    card: Card | None = None
    by_rule: bool = False  # whether the card is an answer of the rules, and not from a deck
    arrives: bool = True  # False for a card from `move`, which finds the piece on that square
    salaries: int = 0  # times that the card takes the piece to or past Go

    @property
    def is_draw(self) -> bool:
        return self.card is not None and not self.by_rule


class Landing(NamedTuple):
    """One way for a roll to play out after the dice."""

    steps: tuple[Step, ...]
    end: int  # the square on which it leaves the piece
    chance: Fraction = CERTAIN
    jailed: bool = False
    cause: str | None = None  # one of CAUSES, if this is what put the piece in jail

    @property
    def path(self) -> tuple[int, ...]:
        """Each square that the piece is put on."""
        return tuple(step.square for step in self.steps if step.arrives)

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(step.card for step in self.steps if step.card is not None)

    @property
    def stops(self) -> list[tuple[int, Card | None]]:
        """The squares that get to charge their rent or tax, each with any card that led there."""
        found = []
        brought_by: Card | None = None
        for step in self.steps:
            if step.card is None:
                found.append((step.square, brought_by))
            brought_by = step.card
        return found

    def then(self, sequel: "Landing") -> "Landing":
        """This, followed by another landing."""
        return Landing(
            self.steps + sequel.steps,
            sequel.end,
            self.chance if sequel.chance is CERTAIN else self.chance * sequel.chance,
            sequel.jailed,
            sequel.cause,
        )


def salaries(board: Board, square: Any, distance: Any) -> np.ndarray:
    """How often a move reaches or passes Go. Moving backward never does. It also takes arrays."""
    size = len(board.squares)
    laps = ((square - board.go) % size + np.maximum(distance, 0)) // size
    return laps * (board.squares[board.go].kind == "go")


def next_fork(
    landings: list[Landing], ways: list[int], past: int
) -> tuple[int, dict[Step | None, list[int]]]:
    """Follow some `ways`, from their step `past`, until they part, draw a card or end.

    The ways are positions in `landings`. Returns the number of that step, and the ways sorted by
    what it is. It is None for those that have ended.
    """
    while True:
        options: dict[Step | None, list[int]] = defaultdict(list)
        for way in ways:
            steps = landings[way].steps
            options[steps[past] if past < len(steps) else None].append(way)
        if len(options) > 1 or any(step is None or step.is_draw for step in options):
            return past, options
        past += 1


def into_jail(board: Board, cause: str) -> Landing:
    jail = board.jail or 0
    return Landing((Step(jail),), jail, jailed=True, cause=cause)


class Landings:
    """The landings on each square, given what `land` answers for each with some faces."""

    def __init__(self, board: Board, answers: tuple[Answer, ...] | None = None) -> None:
        self.board = board
        self.size = len(board.squares)
        self.answers = answers or (USUAL,) * self.size
        self._first = [self._first_steps(square) for square in range(self.size)]
        self._order = self._sorted()
        self._moves: dict[tuple[int, Card], list[Landing]] = {}  # what `_after` has worked out
        self.counts = [1] * self.size  # by square: how many there are, known before they are made
        for square in self._order:
            sequels = (self.counts[f.end] if self._goes_on(f) else 1 for f in self._first[square])
            self.counts[square] = sum(sequels)
        busiest = board.labels[self.counts.index(max(self.counts))]
        what = f"routes (ways for cards to follow one another, most of all from {busiest})"
        within(what, sum(self.counts), MAX_LANDINGS)

    @cached_property
    def on(self) -> list[list[Landing]]:
        """By square."""
        found: list[list[Landing]] = [[] for _ in range(self.size)]
        total = sum(self.counts)
        with progress("following the cards", total=total) as bar:
            for square in self._order:
                for first in self._first[square]:
                    if self._goes_on(first):
                        found[square] += [first.then(sequel) for sequel in found[first.end]]
                    else:
                        found[square].append(first)
                bar.update(len(found[square]))
        return found

    def of_move(self, square: int, answer: Answer) -> list[Landing]:
        """Those of an answer of `move`. Each card is played out in full, and jail ends the list."""
        found: list[Landing] = []
        for script, chance in answer:
            ways = [Landing((), square, chance)]
            for card in script:
                longer = []
                for way in ways:
                    if way.jailed:
                        longer.append(way)
                    else:
                        longer += [way.then(sequel) for sequel in self._after(way.end, card)]
                ways = longer
            found += ways
        return found

    def count_of_move(self, square: int, answer: Answer) -> int:
        """How many landings `of_move` would make, found without making them."""
        count = 0
        for script, _ in answer:
            ways = Counter({square: 1})  # by the square on which they have left the piece
            for card in script:
                longer: Counter[int] = Counter()
                for end, number in ways.items():
                    for sequel in self._after(end, card):
                        if sequel.jailed:
                            count += number
                        else:
                            longer[sequel.end] += number
                ways = longer
            count += ways.total()
        return count

    def _after(self, square: int, card: Card) -> list[Landing]:
        """What one card from `move` can do to a piece that stands on a square."""
        if (square, card) not in self._moves:
            first = self._play(Step(square, card, by_rule=True, arrives=False), CERTAIN)
            lands = card.moves and not first.jailed
            sequels = [first.then(sequel) for sequel in self.on[first.end]] if lands else [first]
            self._moves[square, card] = sequels
        return self._moves[square, card]

    def _first_steps(self, square: int) -> list[Landing]:
        """What can happen on a square, up to the next square that a card leads to."""
        printed = self.board.squares[square]
        deck = self.board.decks[printed.deck] if printed.deck else ()
        cards = sum(card.copies for card in deck)
        found = []
        for script, chance in self.answers[square]:
            if script:
                found.append(self._play(Step(square, script[0], by_rule=True), chance))
            elif deck:
                for card in deck:
                    share = chance * Fraction(card.copies, cards)
                    found.append(self._play(Step(square, card), share))
            else:
                stays = Landing((Step(square),), square, chance)
                is_sent = printed.kind == "go_to_jail"
                found.append(stays.then(into_jail(self.board, BY_SQUARE)) if is_sent else stays)
        return found

    def _play(self, step: Step, chance: Fraction) -> Landing:
        """One step with a card."""
        card = step.card or Card()
        if card.jail:
            cause = BY_RULE if step.by_rule else BY_CARD
            return Landing((step,), step.square, chance).then(into_jail(self.board, cause))
        distance = self.board.distance(step.square, card) if card.moves else 0
        step = step._replace(salaries=int(salaries(self.board, step.square, distance)))
        return Landing((step,), (step.square + distance) % self.size, chance)

    def _goes_on(self, first: Landing) -> bool:
        """Whether one of the `_first_steps` puts the piece on another square."""
        card = first.steps[0].card
        return card is not None and card.moves and not card.jail

    def _sorted(self) -> list[int]:
        """All squares, each after those that it leads to."""
        leads_to = {
            square: [first.end for first in steps if self._goes_on(first)]
            for square, steps in enumerate(self._first)
        }
        return self.board.in_order(leads_to, "its moves")
