"""Measurements that more than one chapter quotes, so that all quote the same."""

from typing import Any

from .. import money
from ..errors import InputError, choice
from ..games.game import Game
from ..games.player import Player
from ..games.settings import CASH
from ..model import Model
from ..rules.deeds import check_prices
from .ranks import tiers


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


def lacks(model: Model, what: str, cash: float = CASH, **house_rules: Any) -> str:
    """Why the board has no "prices", "winners", "groups", "cards" or "ranking"; or "" if it has."""
    if choice("what", what, ["prices", "winners", "groups", "cards", "ranking"]) == "winners":
        return lacks(model, "prices") or _endless(model, cash, house_rules)
    if what == "prices":
        try:
            check_prices(model.board)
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


def _endless(model: Model, cash: float, house_rules: dict[str, Any]) -> str:
    ended = (Game(model, cash=cash, **house_rules).play(200, seed=1).left == 1).sum()
    few = f"only {ended} of 200 games" if ended else "none of 200 games"
    board = f"on the board {model.board.name!r}"
    return f"{few} of four players {board} ended within 1,000 rounds" if ended < 10 else ""


def without_rules(model: Model) -> Model:
    """The nearest game that the classroom shortcut can follow: no rules, and no dice with words."""
    if model.rules is None:
        return model
    dice = [faces for faces in model.faces if not any(isinstance(face, str) for face in faces)]
    return model.replace(rules=None, dice=dice or (6, 6))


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
