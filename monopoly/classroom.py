"""The classroom shortcut: one state for each square, and a flat chance of jail for doubles.

It follows "Procedures", a spreadsheet method. A prisoner leaves at once, like a visitor, whatever
the model's jail policy. Three doubles in a row become a chance of 1/216 on every roll.
"""

from fractions import Fraction

from .chain import Chain
from .chain.entries import ExactRows, SparseRows
from .errors import InputError, expect
from .model import Model
from .rules.landings import BY_SQUARE
from .rules.moves import Moves


def factors(model: Model | None = None, redraw: bool = True) -> dict[str, Chain]:
    """The steps of one roll, each a chain on the squares, in the order in which they act.

    With `redraw`, a card that leads to another card square draws again there.

    >>> list(mp.classroom.factors())
    ['dice', 'cards', 'go to jail', 'doubles']
    """
    moves = _moves(model)
    steps = _factors(moves, redraw)
    return {name: Chain(SparseRows(steps[name]), moves.board.labels) for name in steps}


def chain(model: Model | None = None, redraw: bool = True, correction: bool = True) -> Chain:
    """The product of the `factors`; without `correction`, the last one is left out.

    >>> float(mp.classroom.chain().steady_state()["Jail"].round(6))
    0.063089
    """
    moves = _moves(model)
    product, *others = _factors(moves, redraw).values()
    for factor in others if correction else others[:-1]:
        product = [
            _sum([(k, p * q) for j, p in row.items() for k, q in factor[j].items()])
            for row in product
        ]
    return Chain(SparseRows(product), moves.board.labels)


def _moves(model: Model | None) -> Moves:
    model = Model() if model is None else model
    expect("model", model, Model)
    if model.rules is not None:
        raise InputError(
            f"the classroom shortcut cannot follow the rules {type(model.rules).__name__}, since "
            "it knows only totals and squares; model.chain() follows them exactly"
        )
    return model.moves


def _factors(moves: Moves, redraw: bool) -> dict[str, ExactRows]:
    squares = range(moves.size)
    jail = moves.board.jail
    one = Fraction(1)
    cards: list[list[tuple[int, Fraction]]] = [[] for _ in squares]
    for square, landings in enumerate(moves.after_throw[0].on):
        for landing in landings:
            path = landing.path[:-1] if landing.cause == BY_SQUARE else landing.path
            cards[square].append(((path if redraw else path[:2])[-1], landing.chance))
    double = sum((throw.chance for throw in moves.throws if throw.double), Fraction(0))
    risk = double**moves.max_doubles if moves.max_doubles and jail is not None else Fraction(0)
    return {
        "dice": [
            _sum([((i + t.total) % moves.size, t.chance) for t in moves.throws]) for i in squares
        ],
        "cards": [_sum(ways) for ways in cards],
        "go to jail": [{i if moves.free_state[i] >= 0 else jail or 0: one} for i in squares],
        "doubles": [_sum([(i, 1 - risk), (jail or 0, risk)]) for i in squares],
    }


def _sum(ways: list[tuple[int, Fraction]]) -> dict[int, Fraction]:
    row: dict[int, Fraction] = {}
    for square, chance in ways:
        if chance:
            row[square] = chance + row.get(square, 0)
    return row
