"""Pieces that only move: cover times, and batches of games with real cards."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._support import waiting
from .._support.compiled import compiled, step
from .._support.records import Index, Record, blanks
from .._support.streams import Stream, stream_of
from .._support.waiting import DONE, STOP
from ..chain.alias import Alias, alias_of, draw
from ..rules.moves import Moves
from ..rules.tally import Tally
from .piles import Piles, piles_of, shuffle
from .roll import play_out, throw_dice
from .tables import Tables, tables_of

STREAMS = 100  # of random numbers: fixed, so that results do not depend on the cores
Fill = Callable[[Stream, np.ndarray, np.ndarray], None]  # of a stream, some rows and a signal


def _fill_on_all_cores(fill: Fill, result: np.ndarray, seed: int, work: int) -> None:
    """Share out the rows of `result` among the streams. `work` is the progress bar's total."""
    generators = np.random.default_rng(seed).spawn(min(len(result), STREAMS))
    parts = np.array_split(result, len(generators))
    fill(stream_of(generators[0]), result[:0], waiting.new_signal())  # compile where Ctrl-C works

    def task(k: int, signal: np.ndarray) -> None:
        fill(stream_of(generators[k]), parts[k], signal)

    waiting.in_threads(task, range(len(parts)), None, waiting.progress("simulating", total=work))


def cover_times(tally: Tally, goal: np.ndarray, shape: tuple[int, int], seed: int) -> np.ndarray:
    """[game, player]: the rolls until all goals are met. `goal` numbers each state's, or is -1."""
    alias = alias_of(tally.roll.sparse)

    def fill(stream: Stream, rows: np.ndarray, signal: np.ndarray) -> None:
        _cover(alias, tally.moves.ends_turn, goal + 1, tally.start, stream, rows, signal)

    rolls = np.zeros(shape, np.int64)
    _fill_on_all_cores(fill, rolls, seed, len(rolls))
    return rolls


@compiled()
def _cover(
    alias: Alias,
    ends_turn: np.ndarray,
    goal: np.ndarray,
    start: int,
    stream: Stream,
    rolls: np.ndarray,
    signal: np.ndarray,
) -> None:
    """Here the goals count from 1. A state with no goal has goal 0, which is met from the start."""
    games, players = rolls.shape
    states = np.zeros(players, np.uint32)
    met = np.zeros(goal.max() + 1, np.bool_)
    for game in range(games):
        states[:] = start
        met[:] = False
        met[0] = True
        unmet = len(met) - 1
        seat = 0
        while unmet and not signal[STOP]:
            state = draw(alias, states[seat], stream)
            states[seat] = state
            rolls[game, seat] += 1
            if not met[goal[state]]:
                met[goal[state]] = True
                unmet -= 1
            if ends_turn[state]:
                seat = _next_seat(seat, players)
        signal[DONE] += 1


@step
def _next_seat(seat: int, players: int) -> int:
    return seat + 1 if seat + 1 < players else 0


class Piece(Record):
    state: Index
    rolls: int  # made so far
    stretch: int  # the number of the next mark; past the last, its rolls are no longer counted


class Batch(NamedTuple):
    """The games in one batch: what they are played with, and what is counted in them."""

    games: int
    tables: Tables
    cards: Piles
    pieces: np.ndarray  # of Piece
    start: int  # the state that each piece starts in
    marks: np.ndarray  # rising numbers of rolls, which cut a game into stretches
    place: np.ndarray  # [state]
    ends_turn: np.ndarray  # [state]
    luck: np.ndarray  # [state, throw, place]: what to subtract for each roll; or empty
    throws: np.ndarray  # [stretch, state, throw]: how often each came up; empty if `luck` is


def card_games(
    tally: Tally,
    moves: Moves,
    marks: list[int],
    shape: tuple[int, int],
    real: bool,
    seed: int,
    dice_luck: bool = True,
    players: int = 1,
) -> np.ndarray:
    """[batch, mark, place]: the rolls that end there, of all pieces, up to each of the `marks`.

    `moves` are the tally's, with any spare cards. `shape` is (batches, games in each).
    """
    batches, games = shape
    tables = tables_of(moves)
    unshuffled = piles_of(moves.board, real, players)
    luck = np.zeros((0, 0, 0)) if dice_luck else tally.dice_luck()

    def fill(stream: Stream, rows: np.ndarray, signal: np.ndarray) -> None:
        batch = Batch(
            games,
            tables,
            cards=unshuffled.copy(),
            pieces=blanks(Piece, players),
            start=tally.start,
            marks=np.array(marks),
            place=moves.place,
            ends_turn=moves.ends_turn,
            luck=luck,
            throws=np.zeros((len(marks), *luck.shape[:2]), np.int64),
        )
        _play_batches(batch, stream, rows, signal)

    counts = np.zeros((batches, len(marks), moves.size + 1))
    _fill_on_all_cores(fill, counts, seed, batches * games * players * marks[-1])
    return counts.cumsum(axis=1, out=counts)


@compiled()
def _play_batches(batch: Batch, stream: Stream, counts: np.ndarray, signal: np.ndarray) -> None:
    """Add to `counts` [batch, stretch, place]."""
    for ends in counts:
        for _ in range(batch.games):
            if signal[STOP]:
                return
            shuffle(batch.cards, stream)
            _play_game(batch, stream, ends, signal)
        _subtract_luck(batch, ends)


@step
def _subtract_luck(batch: Batch, ends: np.ndarray) -> None:
    """Once for a whole batch, which is far quicker than once for each roll."""
    stretches, states, throws = batch.throws.shape
    for stretch in range(stretches):
        for state in range(states):
            for throw in range(throws):
                count = batch.throws[stretch, state, throw]
                if count > 0:
                    batch.throws[stretch, state, throw] = 0
                    for place in range(ends.shape[1]):
                        ends[stretch, place] -= count * batch.luck[state, throw, place]


@step
def _play_game(batch: Batch, stream: Stream, ends: np.ndarray, signal: np.ndarray) -> None:
    """The pieces take turns, and all go on rolling until the slowest has reached the last mark."""
    pieces = batch.pieces
    piece: Piece
    for piece in pieces:
        piece.state = batch.start
        piece.rolls = 0
        piece.stretch = 1 if batch.marks[0] == 0 else 0
    unfinished = len(pieces) if batch.marks[-1] > 0 else 0
    seat = 0
    while unfinished and not signal[STOP]:
        piece = pieces[seat]
        before = piece.state
        throw = throw_dice(batch.tables, stream)
        piece.state = play_out(batch.tables, batch.cards, seat, before, throw, stream).state
        piece.rolls += 1
        if piece.stretch < len(batch.marks):
            signal[DONE] += 1
            ends[piece.stretch, batch.place[piece.state]] += 1
            if len(batch.luck):
                batch.throws[piece.stretch, before, throw] += 1
            if piece.rolls == batch.marks[piece.stretch]:
                piece.stretch += 1
            if piece.rolls == batch.marks[-1]:
                unfinished -= 1
        if len(pieces) > 1 and batch.ends_turn[piece.state]:
            seat = _next_seat(seat, len(pieces))
