"""Monopoly as a Markov chain. Start with `Model`; `Chain` takes any matrix."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import classroom, export, games, looks, money, plots
    from ._moved import game
    from .board import EDITIONS, Board, Card, Square
    from .chain import Chain
    from .errors import InputError, NeverSettles
    from .games.game import Game
    from .games.player import Player
    from .games.position import Position
    from .games.seat import Seat
    from .games.strategy import Strategy
    from .games.tournament import tournament
    from .interactive import explorer
    from .model import Model
    from .rules.questions import Rules
    from .rules.state import State

__version__ = "1.2.0"
__all__ = [
    "EDITIONS",
    "Board",
    "Card",
    "Chain",
    "Game",
    "InputError",
    "Model",
    "NeverSettles",
    "Player",
    "Position",
    "Rules",
    "Seat",
    "Square",
    "State",
    "Strategy",
    "classroom",
    "explorer",
    "export",
    "game",
    "games",
    "looks",
    "money",
    "plots",
    "tournament",
]
_HOMES = {
    "EDITIONS": "board",
    "Board": "board",
    "Card": "board",
    "Chain": "chain",
    "Game": "games.game",
    "InputError": "errors",
    "Model": "model",
    "NeverSettles": "errors",
    "Player": "games.player",
    "Position": "games.position",
    "Rules": "rules.questions",
    "Seat": "games.seat",
    "Square": "board",
    "State": "rules.state",
    "Strategy": "games.strategy",
    "explorer": "interactive",
    "tournament": "games.tournament",
}

# Released import paths, such as `monopoly.player`, whose code now lives elsewhere.
__path__.append(str(Path(__file__).parent / "_moved"))


def __getattr__(name: str) -> Any:
    """Import each part on first use: its libraries take longer to load than a model to solve."""
    if name in _HOMES:
        home = import_module(f".{_HOMES[name]}", __name__)
        return globals().setdefault(name, getattr(home, name))
    if name.isidentifier() and not name.startswith("_") and find_spec(f".{name}", __name__):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
