"""`monopoly key` and `monopoly mark`: the teacher's side of appendix C."""

import ast
import json
import re
import sys
from argparse import Namespace
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from .. import export
from ..errors import InputError, text, within
from ..io.files import read_bytes
from ..report import homework
from ..report.chapters import source
from .printing import print_rows

QUESTIONS = list(homework.key(homework.EXAMPLE))


def key(args: Namespace) -> None:
    rows: list[list[Any]] = [["student", *QUESTIONS]]
    for student in _roster(args.students):
        answers = homework.key(student).values()
        rows.append([student, *(", ".join(map(str, answer)) for answer in answers)])
    _deliver(rows, args)


def _roster(words: list[str]) -> list[str]:
    """Numbers, ranges of them and names; apart, or between commas."""
    for first, second in pairwise(words):
        if first[-1:].isalpha() and " " not in first and second[:1].isalpha() and " " not in second:
            raise InputError(
                f"students: is {first} {second} one student or two? Put the list in quotes, "
                "with commas between students"
            )
    students: list[str] = []
    for entry in (part.strip() for word in words for part in re.split("[,;\n]", word)):
        if span := re.fullmatch(r"(\d{1,12}) *- *(\d{1,12})", entry):
            within("students", int(span[2]) - int(span[1]) + 1, 10_000)
            students += map(str, range(int(span[1]), int(span[2]) + 1))
        elif entry:
            students.append(entry)
    if not students:
        raise InputError('students: none are listed; write 1-30, or "Maria Lopez, Tom"')
    return students


def mark(args: Namespace) -> None:
    if not args.folder.is_dir():
        raise InputError(f"{args.folder}: is not a folder")
    paths = {path.relative_to(args.folder): path for path in sorted(args.folder.rglob("*"))}
    files = {
        name.as_posix(): path
        for name, path in paths.items()
        if path.is_file() and not any(part.startswith(".") for part in name.parts)
    }
    if not files:
        raise InputError(f"{args.folder}: has no files to mark")
    marked = {}
    unread = []
    for name, path in files.items():
        try:
            student, answers = _returned(path)
            marked[name] = student, homework.check(student, answers).tolist()
        except InputError as error:
            print(f"Warning: {name} cannot be read: {error}", file=sys.stderr)
            unread.append([name, "", "", *[""] * len(QUESTIONS), f"cannot be read: {error}"])

    files_by_board = defaultdict(list)
    for name, (student, _) in marked.items():
        files_by_board[homework.version(student)].append(name)
    rows: list[list[Any]] = [["file", "student", f"mark, of {len(QUESTIONS)}", *QUESTIONS, "note"]]
    for name, (student, verdicts) in marked.items():
        others = [other for other in files_by_board[homework.version(student)] if other != name]
        note = f"shares a board with {', '.join(others)}" if others else ""
        if homework.version(student) == homework.version(homework.EXAMPLE):
            note = "has the board whose solutions are in the report"
        points = [int(verdict == homework.RIGHT) for verdict in verdicts]
        rows.append([name, student, sum(points), *points, note])
    _deliver(rows + unread, args)


def _returned(path: Path) -> tuple[str, Any]:
    """The `student` and the `answers` that a notebook sets. None of its code is run."""
    try:
        cells = json.loads(read_bytes(path))["cells"]
        code = [source(cell) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("it is not a notebook") from None
    return text("student", str(_last_value("student", code))), _last_value("answers", code)


def _last_value(name: str, code: list[str]) -> Any:
    cells = [cell for cell in code if re.search(rf"(?m)^{name} *=(?!=)", cell)]
    if not cells:
        raise InputError(f"no cell sets `{name}`")
    try:
        lines = [line for line in ast.parse(cells[-1]).body if isinstance(line, ast.Assign)]
        value = [line.value for line in lines if ast.unparse(line.targets[0]) == name][-1]
        return ast.literal_eval(_FractionsAsText().visit(value))
    except SyntaxError as error:
        raise InputError(f"the cell that sets `{name}`, line {error.lineno}: {error.msg}") from None
    except (ValueError, TypeError, IndexError, RecursionError, MemoryError):
        raise InputError(f"`{name}` is not written as plain numbers and text") from None


class _FractionsAsText(ast.NodeTransformer):
    """Reads a bare 1/3 as "1/3", and so too Fraction(1, 3)."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return ast.Constant(ast.unparse(node)) if isinstance(node.op, ast.Div) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) != "Fraction":
            return node
        return ast.Constant("/".join(str(ast.literal_eval(each)) for each in node.args))


def _deliver(rows: list[list[Any]], args: Namespace) -> None:
    if args.out is None:
        print_rows(rows)
    else:
        print(f"Wrote {export.write_rows(rows, args.out, args.force)}")
