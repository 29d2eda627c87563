"""The report's parameters, checked before anything runs: from `--set`, or in a notebook."""

import ast
import dataclasses
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from .._support.text import parse_number
from ..errors import InputError, all_at_once, unknown, whole, within
from ..games.settings import HOUSE_RULES
from ..limits import MAX_EXACT_STATES
from ..model import Model
from ..rules.naming import find_square
from .chapters import chapters

RULES = [field.name for field in dataclasses.fields(Model)]
WORDS = {"none": None, "true": True, "false": False}


def parse(assignments: Iterable[str], known: Iterable[str]) -> dict[str, Any]:
    """Each NAME=VALUE as a Python value, not yet checked."""
    settings = {}
    names = list(known)
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals or not text:
            raise InputError(f"--set: {assignment!r} is not NAME=VALUE, such as jail=stay")
        if name not in names:
            raise unknown("--set", name, names)
        settings[name] = text if name in ("board", "rules", "fraction") else _literal(text)
    if settings.get("rules", "").casefold() == "none":
        settings["rules"] = None
    return settings


def _literal(text: str) -> Any:
    """A shell strips quotes, so a word among a die's faces needs none."""
    quoted = re.sub(r"(?<=[\[,]) *([^\W\d][^,\]]*)", r"'\1'", text) if "[" in text else text
    try:
        return ast.literal_eval(quoted)
    except (ValueError, SyntaxError, TypeError):
        return WORDS.get(text.casefold(), text)


def model(settings: Mapping[str, Any]) -> Model:
    """The model with the rules among `settings`."""
    return Model(**{name: value for name, value in settings.items() if name in RULES})


def check(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with numbers in one form. Refuses what the chapters could not be run with."""
    checked = dict(settings)
    rules = model(settings)
    for chapter in chapters():
        for name in chapter.declared.keys() & settings.keys():
            checked[name] = _in_range(name, settings[name], chapter.declared[name])
    if "fraction" in settings:
        checked["fraction"] = str(_fraction(settings["fraction"]))
    for name in settings.keys() & HOUSE_RULES:
        checked[name] = HOUSE_RULES[name](name, settings[name])
    if "top" in settings:
        whole("top", settings["top"], 1, len(rules.board.squares))
    if "start" in settings:
        rules.after(0, settings["start"])
    if settings.get("log") is not None:
        checked["log"] = _log(rules, settings["log"])
    if type(settings.get("student", 1)) not in (int, str):
        raise InputError(f"student: {settings['student']!r} is neither a whole number nor a name")
    _check_game(rules)
    return checked


def _in_range(name: str, value: Any, declared: Mapping[str, Any]) -> Any:
    """Hold a whole number to the range in a chapter's metadata."""
    if "range" not in declared or (value is None and "none" in declared):
        return value
    return whole(name, value, *declared["range"])


def names() -> set[str]:
    """The parameters of all chapters."""
    return {name for chapter in chapters() for name in chapter.parameters}


def _fraction(value: object) -> Fraction:
    """What its author meant: the float 0.8 is a little over 4/5, and 2/3 a little under."""
    number = parse_number(str(value))
    if number is not None and isinstance(value, float):
        number = number.limit_denominator(10**6)
    if number is None or not 0 < number <= 1:
        raise InputError(f"fraction: {value!r} is not above 0 and at most 1, such as 2/3")
    return number


def _log(rules: Model, log: Any) -> list[str]:
    """The labels of squares that were typed by name or number, in a list or between commas."""
    if isinstance(log, str):
        log = re.split(r"[\s,;]+" if re.fullmatch(r"[\d\s,;]+", log) else r"[,;\n]", log)
    words = [str(word).strip() for word in log] if isinstance(log, list | tuple) else []
    names = list(filter(None, words))
    if len(names) < 2:
        raise InputError(f'log: {log!r} is not two or more squares, such as "Go, 7, Jail"')
    board = rules.board
    with all_at_once() as attempt:
        squares = [
            attempt(find_square, board, s, f"log, entry {k}") for k, s in enumerate(names, 1)
        ]
    return [board.labels[square] for square in squares]


def _check_game(rules: Model) -> None:
    within("the report solves the chain in fractions; states", len(rules.states), MAX_EXACT_STATES)
    if (rules.steady_state() > 0).sum() < 3:
        raise InputError("the report ranks squares, so rolls must end on at least three")
    for policy in ("leave", "stay"):
        chain = rules.replace(jail=policy).chain()
        if len(chain.steady_states()) > 1 or chain.period > 1:
            raise InputError(
                f"dice: the report needs a game that forgets its start, but with {rules.dice} on "
                "this board the chain is periodic or falls into separate parts"
            )
