"""Reading a homework notebook that a student has handed in, without running any of it.

We follow its assignments from top to bottom, as far as they are made of text, numbers, lists,
arithmetic, fractions and earlier variables. Anything else is `Unreadable`, and spoils only the
answer that it is part of.
"""

import ast
import json
import operator
import re
from contextlib import suppress
from fractions import Fraction
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError, text
from ...io.files import read_bytes
from ..chapters import Cell, source

ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
PLACEHOLDERS = r"# Your answer|\*Your (answer|working).*\*"  # what a student's copy starts with


class Unreadable(NamedTuple):
    """A value that only running the notebook could give."""

    code: str


class Returned(NamedTuple):
    student: str
    answers: dict[object, object]
    skipped: list[str]  # lines that may set answers, and that we could not follow
    has_working: bool  # whether anything is written under the exercises
    own_count: int | None  # the right answers in its own check, if that was saved


def read(path: Path) -> Returned:
    try:
        cells = json.loads(read_bytes(path))["cells"]
        code = [source(cell) for cell in cells if cell["cell_type"] == "code"]
        has_working = _has_working(cells)
        own_count = _own_count(cells)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("it is not a notebook") from None
    reader = _Reader()
    for cell in code:
        reader.follow(cell)
    student = reader.names.get("student")
    if not isinstance(student, int | str):
        raise InputError("no cell sets `student` to a number or a name")
    name = text("student", str(student))
    return Returned(name, reader.answers, reader.skipped, has_working, own_count)


def _has_working(cells: list[Cell]) -> bool:
    texts = dropwhile(lambda each: "### Exercise" not in each, map(source, cells))
    exercises = takewhile(lambda each: not each.startswith("## Your answers"), texts)
    written = (each for each in exercises if "### Exercise" not in each)
    return any(re.sub(PLACEHOLDERS, "", each).strip() for each in written)


def _own_count(cells: list[Cell]) -> int | None:
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    tables = ["".join(output.get("data", {}).get("text/html", "")) for output in outputs]
    checks = [table for table in tables if ">your answer<" in table]
    return checks[-1].count(">right<") if checks else None


class _Reader:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {"Fraction": Fraction}
        self.answers: dict[object, object] = {}
        self.skipped: list[str] = []

    def follow(self, cell: str) -> None:
        """In a cell that is not valid Python, such as one with %pip, each line stands alone."""
        statements = _parse(cell)
        if statements is None:
            statements = []
            for line in map(str.strip, cell.splitlines()):
                statements += _parse(line) or _parse(f"answers |= {{{line}\n}}") or []
            if re.search(r"(?m)^answers\b", cell) and not re.search(r"(?m)^[%!]", cell):
                self.skipped.append("a cell that sets `answers` is not valid Python")
        for statement in statements:
            self._follow(statement)

    def _follow(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign([ast.Name("answers")], value):
                self.answers = self._entries(value)
            case ast.AugAssign(ast.Name("answers"), ast.BitOr(), value) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name("answers"), "update"), [value])
            ):
                self.answers |= self._entries(value)
            case ast.Assign([ast.Subscript(ast.Name("answers"), ast.Constant(question))], value):
                self.answers[question] = self._value(value)
            case ast.Assign([ast.Name(name)], value):
                self.names[name] = self._value(value)
            case ast.ImportFrom("fractions", [ast.alias("Fraction", str(name))]):
                self.names[name] = Fraction
            case _:
                for node in ast.walk(statement):
                    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                        self.names[node.id] = Unreadable(node.id)
                if re.search(r"\banswers(\[.*\])? *[|]?=[^=]", ast.unparse(statement)):
                    self.skipped.append(ast.unparse(statement).splitlines()[0])

    def _entries(self, node: ast.expr) -> dict[object, object]:
        entries: dict[object, object] = {}
        pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else None
        for question, answer in pairs or [(None, node)]:
            if isinstance(question, ast.Constant):
                entries[question.value] = self._value(answer)
            else:
                self.skipped.append(ast.unparse(answer))
        return entries

    def _value(self, node: ast.expr) -> object:
        try:
            return self._evaluate(node)
        except (ValueError, TypeError, ArithmeticError, KeyError, RecursionError):
            return Unreadable(ast.unparse(node))

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if not isinstance(self.names[name], Unreadable):
                return self.names[name]
            case ast.Attribute(_, "Fraction"):
                return Fraction
            case ast.List(items) | ast.Tuple(items):
                return [_single(self._evaluate(item)) for item in items]
            case ast.BinOp(left, sign, right):
                a = _small(self._evaluate(left))
                b = _small(self._evaluate(right))
                return ARITHMETIC[type(sign)](a, b)
            case ast.Call(function, arguments, []) if self._evaluate(function) is Fraction:
                return Fraction(*(_single(self._evaluate(each)) for each in arguments))
        raise ValueError


def _parse(code: str) -> list[ast.stmt] | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(code).body
    return None


def _single(value: object) -> Any:
    """Refuse a list within a list, and a power of ten that would take for ever to write out."""
    if isinstance(value, list) or re.search(r"[eE][-+]?[\d_]{4}", str(value)):
        raise ValueError
    return value


def _small(number: object) -> object:
    """Refuse arithmetic that could fill the memory."""
    if not isinstance(number, int | float | Fraction) or len(str(number)) > 100:
        raise ValueError
    return number
