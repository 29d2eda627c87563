"""Measurements that more than one chapter quotes, so that all quote the same."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from .. import money
from ..errors import InputError, choice
from ..games.game import CASH, Game
from ..games.player import Player
from ..games.strategy import Entrant
from ..looks import short_names
from ..model import Model
from ..rules.naming import Start
from .words import Markdown, listing, name, ordinal

WARM_UP = 1_000
RUN = 16_000
BATCHES = 100


def order(series: pd.Series) -> list[str]:
    """The labels from largest value to smallest. Ties keep board order."""
    shares = series / (series.abs().max() or 1)
    return list(shares.round(12).sort_values(ascending=False, kind="stable").index)


def tiers(series: pd.Series) -> list[list[str]]:
    """`order`, with labels of equal value together."""
    scale = series.abs().max() or 1
    return [
        list(tier) for _, tier in groupby(order(series), lambda s: round(series[s] / scale, 12))
    ]


def leaders(model: Model, series: pd.Series, top: int = 3) -> str:
    """The `top` squares in a few words, for a table."""
    short = short_names(model.board)
    first = set(order(series)[:top])
    found = [tier for tier in tiers(series) if tier[0] in first]
    return ", ".join(short[t[0]] if len(t) == 1 else f"a tie of {len(t)}" for t in found)


def ties(limit: pd.Series, top: int) -> str:
    """A sentence on the leading squares that are tied in the limit, if any are."""
    leaders = limit[order(limit)[: top + 1]]
    tied = leaders.index[leaders.round(12).duplicated(keep=False)]
    if tied.empty:
        return ""
    among = f"The steady state has ties, among {listing(tied)}."
    return Markdown(f"{among} Tied squares may stand in any order.")


def to_cover(model: Model) -> tuple[list[str], str]:
    """The properties that a game is sure to reach, or failing that such squares; and which."""
    limit = model.steady_state()
    properties = limit.iloc[list(model.board.properties)]
    if (properties > 0).any():
        return list(properties.index[properties > 0]), "property"
    return list(limit.index[limit > 0]), "square"


def opening(model: Model, players: int = 2) -> int:
    """The rolls that each player makes, on average, until all is covered."""
    rolls = model.cover_times(players, seed=1, squares=to_cover(model)[0])
    return max(round(rolls.to_numpy().mean()), 1)


def overtakings(model: Model) -> pd.DataFrame:
    """The same as `model.overtakings()`."""
    return model.overtakings()


def decisive_race(model: Model, top: int = 3) -> pd.Series | None:
    """The row of `model.overtakings()` that sets the settling time of the `top`, if one does."""
    races = model.overtakings()[lambda races: races["rank"] <= top]
    if len(races) and int(races.roll.iloc[0]) + 1 == model.settling_time(top) > 1:
        return races.iloc[0]
    return None


def last_race(model: Model, top: int = 3) -> tuple[str, str]:
    """Of the `top` squares and those below them, the pair whose straight lines cross last."""
    limit = model.steady_state()
    head = model.head_start()
    crossings = {
        (a, b): (head[b] - head[a]) / (limit[a] - limit[b])
        for a in order(limit)[:top]
        for b in limit.index[limit < limit[a] - 1e-12]
    }
    return max(crossings, key=crossings.__getitem__)


def out_of_place(early: pd.Series, limit: pd.Series) -> list[str]:
    """The labels whose rank in `early` is not one that `limit` gives them."""
    places = [tier for tier in tiers(limit) for _ in tier]
    return [label for label, tier in zip(order(early), places, strict=True) if label not in tier]


def step(model: Model, square: str, level: int | str) -> str:
    """A step of `money.payback` in words, such as "the third house on New York Avenue"."""
    street = model.board.squares[model.board.position(square)].kind == "street"
    if street and level not in ("single", "set"):
        building = "hotel" if level == "hotel" else f"{ordinal(int(level))} house"
        return Markdown(f"the {building} on {name(square)}")
    role = {"single": "on its own", "1": "on its own", "set": "to complete its group"}
    aim = role.get(str(level), f"to make {level} of its kind")
    return Markdown(f"buying {name(square)} {aim}")


def quickest(model: Model, rolls: int | None = None, start: Start = None) -> tuple[str, float]:
    """The step with the shortest payback, in words, and that payback."""
    steps = money.payback(model, rolls, start).stack()
    return step(model, *steps.idxmin()), steps.min()


def lacks(model: Model, what: str, cash: float = CASH) -> str:
    """Why the board has no "prices", "winners", "groups", "cards" or "ranking"; or "" if it has."""
    if choice("what", what, ["prices", "winners", "groups", "cards", "ranking"]) == "winners":
        return lacks(model, "prices") or _endless(model, cash)
    if what == "prices":
        try:
            money.check_prices(model.board)
            money.bank_income(model)
        except InputError as error:
            return str(error)
    limit = model.steady_state()
    reasons = {
        "groups": len(model.board.groups) < 2 and "has fewer than two groups to rank",
        "cards": not model.board.find("card") and "has no cards to shuffle",
        "ranking": len(tiers(limit[limit > 0])) == 1
        and "gives its squares equal shares in the long run, so there is no order to wait for",
    }
    return f"the board {model.board.name!r} {reasons[what]}" if reasons.get(what) else ""


def _endless(model: Model, cash: float) -> str:
    ended = Game(model, cash=cash).play(200, seed=1).winner.count()
    few = f"only {ended} of 200 games" if ended else "none of 200 games"
    board = f"on the board {model.board.name!r}"
    return f"{few} of four players {board} ended within 1,000 rounds" if ended < 10 else ""


def opponents() -> dict[str, Player]:
    """The three ways of trading that the chapters on whole games compare."""
    return {
        "trade freely": Player(),
        "trade dearly": Player(asks=3),
        "never trade": Player(asks=None),
    }


def rules_of_thumb() -> Player:
    """As bold as `Player.strong()`, but with fixed numbers where that one asks the chain."""
    return Player(reserve=0, bids=2, asks=5, jail="stay", borrows=1e6)


def wins(player: Entrant, others: Entrant, game: Game, games: int, seed: int) -> pd.Series:
    """For each game, 100 if the player beat three `others`, and 0 if not. It sits in each seat."""
    won = []
    for seat in range(4):
        seated = game.replace(players=[player if k == seat else others for k in range(4)])
        won.append(seated.play(max(games // 4, 2), seed + seat, rounds=500).winner.isin([seat]))
    return 100.0 * pd.concat(won, ignore_index=True)


def margin(batches: pd.DataFrame | pd.Series, claims: int = 1) -> pd.Series:
    """The 95% margin for means of independent rows, holding for so many `claims` at once."""
    return stdtrit(len(batches) - 1, 1 - 0.025 / claims) * batches.sem()


def pile_games(
    model: Model, rolls: Sequence[int], games: int, seed: int, dice_luck: bool = True
) -> pd.DataFrame:
    """About `games` games with real piles of cards, as mean visits by rolls and batch."""
    return model.simulate_games(rolls, max(games // BATCHES, 1), BATCHES, seed, "piles", dice_luck)


def pile_shares(model: Model, games: int, seed: int, dice_luck: bool = True) -> pd.DataFrame:
    """Long-run shares with real piles, by batch: a fifth of `games`, each long, less a warm-up."""
    visits = pile_games(model, [WARM_UP, RUN], games // 5, seed, dice_luck)
    return (visits.loc[RUN] - visits.loc[WARM_UP]) / (RUN - WARM_UP)


def shared_piles(model: Model, players: int, games: int, seed: int) -> pd.DataFrame:
    """Long-run shares by batch, for pieces that share real piles. A long game counts for ten."""
    each = max(games // 1000 // players, 1)
    marks = [WARM_UP, RUN]
    visits = model.simulate_games(marks, each, BATCHES, seed, "piles", False, players)
    return (visits.loc[RUN] - visits.loc[WARM_UP]) / (RUN - WARM_UP)


def pile_lead(
    model: Model, race: pd.Series, games: int, seed: int, players: int = 1
) -> pd.DataFrame:
    """The winner's lead in a race with real piles, by batch and rolls, to beyond its crossing."""
    spacing = 10 * int(min(race.roll, 2_000) // 160 + 1)
    marks = range(spacing, 21 * spacing, spacing)
    each = max(games // BATCHES // players, 1)
    visits = model.simulate_games(marks, each, BATCHES, seed, "piles", False, players)
    return (visits[race.winner] - visits[race.loser]).unstack("rolls")


def crossing(lead: pd.DataFrame) -> tuple[float, ...] | None:
    """The roll at which a `pile_lead` last rises through zero, and its 95% interval, if it does."""
    found = []
    for curve in (lead.mean(), lead.mean() + margin(lead), lead.mean() - margin(lead)):
        behind = np.flatnonzero(curve < 0)
        if not len(behind) or behind[-1] == len(curve) - 1:
            return None
        pair = curve.iloc[behind[-1] : behind[-1] + 2]
        found.append(float(np.interp(0, pair, pair.index)))
    return tuple(found)
