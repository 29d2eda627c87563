"""What is kept of a seeded game, so that a release can be compared with an earlier one."""

import hashlib
from pathlib import Path

import monopoly as mp

GAMES, SEED, ROUNDS = 24, 11, 150
TABLE = Path(__file__).parent / "released/table-1.toml"


def set_up(text):
    """The game, and the position that it starts from, that a line of Python describes."""
    found = eval(text, {name: getattr(mp, name) for name in mp.__all__} | {"TABLE": TABLE})
    return found if isinstance(found, tuple) else (found, None)


def summaries(game, start):
    """For each game: its row of `play`, and a digest of its story and its last position."""
    rows = game.play(GAMES, SEED, ROUNDS, start).astype(float).fillna(-1).astype(int)
    ends = game.positions(GAMES, SEED, ROUNDS, start)
    for number, end in enumerate(ends):
        story = game.story(SEED, number, ROUNDS, start).round({"amount": 4})
        seats = [
            (f"{s.cash:z.4f}", s.square, dict(s.owns), s.mortgaged, s.jail_cards, s.out)
            for s in end.seats
        ]
        text = story.to_csv(lineterminator="\n") + repr((seats, f"{end.pot:z.4f}", end.uneven))
        digest = hashlib.sha256(text.encode()).hexdigest()[:8]
        yield " ".join([*map(str, rows.loc[number]), digest])
