"""`monopoly odds`: the chances from a position, and what a trade would do to them."""

from argparse import Namespace
from dataclasses import fields
from typing import Any

from ..errors import InputError
from ..games.game import Game
from ..games.player import Player
from ..games.position import Position
from ..report import settings

HOUSE_RULES = [
    field.name for field in fields(Game) if field.name not in ("model", "players", "cash")
]
HABITS = [name for name in vars(Player()) if name not in (*HOUSE_RULES, *settings.RULES)]


def run(args: Namespace) -> None:
    values = settings.parse(args.set, [*settings.RULES, *HOUSE_RULES, *HABITS])
    player = Player(**{name: values[name] for name in HABITS if name in values})
    rules = {name: values[name] for name in HOUSE_RULES if name in values}
    start = Position.read(args.out)
    game = Game(settings.model(values), [player] * len(start.seats), **rules)
    play = {"games": args.games, "seed": args.seed, "rounds": args.rounds}
    if args.trade:
        _trade(game, start, args, play)
    elif args.gives or args.takes or args.pays:
        raise InputError("--gives, --takes and --pays need --trade A B, to say between whom")
    else:
        table = game.odds(start=start, **play)
        for name, row in zip(_names(start), table.itertuples(), strict=True):
            print(f"{name} {row.chance:6.1%}  ({row.low:.1%} to {row.high:.1%})")
    print(f"From {args.games:,} games by computer players, with 95% intervals in brackets.")


def _trade(game: Game, start: Position, args: Namespace, play: dict[str, Any]) -> None:
    deal = args.trade[0], args.trade[1], args.gives, args.takes
    table = game.compare(start, start.trade(*deal, args.pays, game.model.board), **play)
    for name, row in zip(_names(start), table.itertuples(), strict=True):
        change, low, high = (f"{100 * x:+z.1f}" for x in (row.change, row.low, row.high))
        print(f"{name} {row.before:6.1%} -> {row.after:6.1%}  {change:>5} points ({low} to {high})")
    fair = game.prices(start, *deal, **play)
    ends = " to ".join(f"{r.price:,.0f} ({r.low:,.0f} to {r.high:,.0f})" for r in fair.itertuples())
    both = [start.seat(who) for who in args.trade]
    if ends:
        print(f"Both gain if {_names(start)[both[0]].strip()} pays from {ends}.")
    elif (table.low.loc[both] > 0).all():
        print("Both gain at this price; more --games would show at which others.")
    else:
        print("No price clearly helps both.")


def _names(start: Position) -> list[str]:
    """Of a table's rows, all of one width."""
    names = [seat.name or f"seat {k}" for k, seat in enumerate(start.seats)] + ["unfinished"]
    return [name.ljust(max(map(len, names))) for name in names]
