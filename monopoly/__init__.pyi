from . import classroom as classroom
from . import export as export
from . import looks as looks
from . import money as money
from . import plots as plots
from . import stats as stats
from .board import EDITIONS as EDITIONS
from .board import Board as Board
from .board import Card as Card
from .board import Square as Square
from .chain import Chain as Chain
from .errors import InputError as InputError
from .errors import NeverSettles as NeverSettles
from .games.game import Game as Game
from .games.player import Player as Player
from .games.position import Position as Position
from .games.seat import Seat as Seat
from .games.strategy import Strategy as Strategy
from .games.tournament import tournament as tournament
from .interactive import explorer as explorer
from .model import Model as Model
from .rules.questions import Rules as Rules
from .rules.state import State as State
from .sweeps import sweep as sweep

__version__: str
