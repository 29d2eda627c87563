"""The `monopoly` command. Each of its commands imports what it needs, and no more."""

import argparse
import io
import re
import sys
import warnings
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn

from .. import __version__
from ..errors import InputError

COMMANDS = {  # for each: the module with a function of that name, what it is given, and its help
    "report": ("writing", "OUT", "run the notebooks and write the report into the folder OUT"),
    "notebooks": ("writing", "DIR", "copy the notebooks into DIR, leaving any that are there"),
    "lesson": ("writing", "DIR", "write a lesson's slides, worksheets and notebooks into DIR"),
    "mark": ("marking", "FOLDER", "mark the copies of appendix C in FOLDER, without running them"),
    "key": ("marking", None, "give the answers to appendix C's homework, for each student"),
    "export": ("writing", "OUT", "write the transition matrix to OUT, a .csv or .xlsx file"),
    "explore": ("writing", "OUT", "write the interactive board to OUT, an .html file"),
    "odds": ("odds", "POSITION", "give each player's chance from POSITION, a .toml file"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


def _parser() -> Parser:
    parser = Parser(prog="monopoly", description="Monopoly as a Markov chain.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    made = {}
    for name, (module, target, summary) in COMMANDS.items():
        command = made[name] = commands.add_parser(name, help=summary, description=summary)
        if name == "lesson":
            command.add_argument("number", metavar="N", help="1 to 5, or lab")
        if target:
            command.add_argument("path", metavar=target, type=Path)
        command.set_defaults(run=f"{__name__}.{module}:{name}")

    def option(names: str, *flags: str, **how: Any) -> None:
        for name in names.split():
            made[name].add_argument(*flags, **how)

    meaning = "a parameter, such as jail=stay, dice=4,4 or board=my.toml"
    several = {"action": "extend", "default": []}
    takers = "report export explore odds"
    option(takers, "--set", nargs="+", metavar="NAME=VALUE", help=meaning, **several)
    meaning = "such as convergence, or 05; or several, between commas"
    option("report notebooks", "--only", type=_commas, metavar="CHAPTER", help=meaning, **several)
    meaning = "what the notebooks' first cell has pip install; a wheel is copied beside them"
    option("notebooks lesson", "--install", metavar="SOURCE", help=meaning)
    meaning = "those of appendix C that count, such as 1,2,3"
    option("notebooks lesson key mark", "--exercises", type=numbers, metavar="LIST", help=meaning)
    option("export explore key mark", "--force", action="store_true", help="replace OUT")
    option("key mark", "--out", type=Path, help="write the table to a .csv or .xlsx file")
    option("key", "students", nargs="+", help='such as 1-30, or "Maria Lopez, Tom"')
    option("report", "--pdf", action="store_true", help="also print it as report.pdf")
    option("notebooks", "--student", action="store_true", help="remove the solutions")
    _add_odds_options(made["odds"])
    _add_export_options(made["export"])
    return parser


def _add_odds_options(command: argparse.ArgumentParser) -> None:
    option = command.add_argument
    option("--games", type=int, default=20_000, help="games to play (default: 20000)")
    option("--seed", type=int, default=1)
    option("--rounds", type=int, help="when to give a game up (default: 1000; for advice, 500)")
    option("--players", metavar="KIND", help="who plays on: default, never-trading or strong")
    question = command.add_mutually_exclusive_group().add_argument
    question("--trade", nargs=2, metavar=("A", "B"), help="two seats, by name or from 0")
    question("--advise", action="store_true", help="rank what a seat can do now")
    question("--bid", metavar="STREET", help="the most that a seat should pay for it")
    option("--seat", help="whom to advise, by name or from 0 (default: the one to move)")
    for name, who in (("--gives", "A"), ("--takes", "B")):
        meaning = f"one that {who} hands over; repeat it for more"
        option(name, action="append", default=[], metavar="DEED", help=meaning)
    option("--pays", type=float, default=0, metavar="SUM", help="from A to B; negative for B to A")


def _add_export_options(command: argparse.ArgumentParser) -> None:
    option = command.add_argument
    option("--exact", action="store_true", help="fractions instead of decimals")
    meaning = "which sum to 1: rows, or with --classroom, columns"
    option("--by", choices=["rows", "columns"], help=meaning)
    option("--per", choices=["roll", "turn"], default="roll", help="the step (default: roll)")
    option("--classroom", action="store_true", help="the 40 by 40 shortcut, with live formulas")


def _commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def numbers(text: str) -> list[int]:
    """argparse shows this function's name in its message."""
    return sorted(map(int, _commas(text)))


def _one_by_one(words: list[str]) -> list[str]:
    """Give each NAME=VALUE a --set of its own, so that --set does not swallow what follows."""
    result: list[str] = []
    for word in words:
        if result[-1:] == ["--set"] and not word.startswith("-"):
            result[-1] += f"={word}"
        elif result and result[-1].startswith("--set=") and re.match(r"\s*\w+\s*=", word):
            result.append(f"--set={word}")
        else:
            result.append(word)
    return result


def main(argv: list[str] | None = None) -> int:
    """Run a command. Bad input gives a message on standard error, and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose encoding may lack a letter of some name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: print(f"Warning: {text}", file=sys.stderr)
            args = _parser().parse_args(_one_by_one(sys.argv[1:] if argv is None else argv))
            resolve_name(args.run)(args)
    except (InputError, OSError) as error:
        print(f"monopoly: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"monopoly: needs {error.name}: install the package with [report]", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("monopoly: interrupted", file=sys.stderr)
        return 130
    return 0
