"""Appendix C's homework: each student's board, its key, and the marking of answers."""

import random
import zlib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from typing import Any, NamedTuple

import pandas as pd

from .. import classroom
from ..board import Board, Card, Square
from ..chain import Chain
from ..chain.entries import as_fraction
from ..errors import expect, unknown
from ..io.tables import parse_number
from ..model import Model

STATES = ["Go", "Jail", "Chance", "Park"]  # the order in which a row is written
EXAMPLE = "example"  # the student whose solutions stand in the report
RIGHT = "right"


class Version(NamedTuple):
    order: tuple[str, ...]  # of the squares after Go
    die: tuple[int, ...]
    target: str  # where the moving card leads
    cards: int  # in the deck


@cache
def versions() -> list[Version]:
    """All of them, shuffled in a fixed way."""
    orders = permutations(["Jail", "Go To Jail", "Chance", "Park"])
    dice = [(1, 2), (1, 1, 2), (1, 2, 2), (1, 2, 3)]
    every = [Version(*each) for each in product(orders, dice, ["Go", "Jail", "Park"], [2, 3])]
    shuffler = random.Random(2012)
    return sorted(every, key=lambda _: shuffler.random())


def version(student: int | str) -> Version:
    """By a number on the class list, or a name in any letter case."""
    text = " ".join(str(student).casefold().split())
    number = int(text) if text.isdecimal() else zlib.crc32(text.encode())
    return versions()[number % len(versions())]


def chain_for(student: int | str) -> Chain:
    order, die, target, cards = version(student)
    kinds = {"Go": "go", "Jail": "jail", "Go To Jail": "go_to_jail", "Park": "plain"}
    chance = Square("Chance", "card", deck="luck")
    ring = [Square(name, kinds[name]) if name in kinds else chance for name in ("Go", *order)]
    board = Board("Homework", ring, {"luck": [Card(to=target), Card(copies=cards - 1)]})
    matrix = classroom.chain(Model(board, dice=[die])).fractions()
    return Chain(matrix.loc[STATES, STATES])


def key(student: int | str) -> dict[str, list[Fraction]]:
    """The right answer to each question."""
    chain = chain_for(student)
    return {
        **{f"from {state}": list(row) for state, row in chain.fractions().iterrows()},
        "Jail at roll 2": [chain.after(2, "Go", exact=True)["Jail"]],
        "steady state": list(chain.steady_state(exact=True)),
        "rolls apart": [chain.passage_times(exact=True).loc["Go", "Go"]],
        "rolls to Park": [chain.hitting_time("Park", exact=True)["Go"]],
        "rolls from Jail": [chain.reward({"Jail": 1}, until="Park", exact=True)["Go"]],
    }


def check(student: int | str, answers: Mapping[str, Any]) -> pd.Series:
    """For each question, whether the answer is right. It does not say what would be."""
    expect("answers", answers, Mapping)
    right = key(student)
    for question in answers.keys() - right.keys():
        raise unknown("answers", question, right)
    verdicts = {question: _verdict(answers.get(question), right[question]) for question in right}
    return pd.Series(verdicts, name="your answer").rename_axis("question")


def _verdict(given: Any, right: list[Fraction]) -> str:
    if isinstance(given, str):
        given = given.replace(",", " ").replace(" /", "/").replace("/ ", "/").split()
    parts = list(given) if isinstance(given, list | tuple) else [given]
    if all(part is None or part == "?" for part in parts):
        return "not answered"
    numbers = [parse_number(str(part)) for part in parts]
    if None in numbers or len(numbers) != len(right):
        return f"needs {len(right)} fractions" if len(right) > 1 else "needs a fraction"
    exact = [  # Python turns a bare 1/3 into a float
        as_fraction(part) if isinstance(part, float) else number
        for part, number in zip(parts, numbers, strict=True)
    ]
    return RIGHT if exact == right else "wrong"
