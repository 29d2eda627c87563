"""The `monopoly` command. Each of its commands imports what it needs, and no more."""

import argparse
import io
import re
import sys
import warnings
from pathlib import Path
from typing import Any, NoReturn

import monopoly as mp

from ..errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


def _parser() -> Parser:
    parser = Parser(prog="monopoly", description="Monopoly as a Markov chain.")
    parser.add_argument("--version", action="version", version=mp.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    made = {}
    for run, target, summary in [
        (_report, "OUT", "run the notebooks and write the report into the folder OUT"),
        (_notebooks, "DIR", "copy the notebooks into DIR, leaving any that are there"),
        (_lesson, "DIR", "write a lesson's slides, worksheets and student notebooks into DIR"),
        (_mark, "FOLDER", "mark the copies of appendix C in FOLDER, without running them"),
        (_key, None, "give the answers to appendix C's homework, for each student"),
        (_export, "OUT", "write the transition matrix to OUT, a .csv or .xlsx file"),
        (_explore, "OUT", "write the interactive board to OUT, an .html file"),
        (_odds, "POSITION", "give each player's chance from POSITION, a .toml file"),
    ]:
        name = run.__name__.removeprefix("_")
        command = made[run] = commands.add_parser(name, help=summary, description=summary)
        if run is _lesson:
            command.add_argument("number", metavar="N", help="1 to 5, or lab")
        if target:
            command.add_argument("path", metavar=target, type=Path)
        command.set_defaults(run=run)
    for run in (_report, _export, _explore, _odds):
        example = "a parameter, such as jail=stay, dice=4,4 or board=my.toml"
        made[run].add_argument(
            "--set", action="extend", nargs="+", default=[], metavar="NAME=VALUE", help=example
        )
    for run in (_export, _explore, _key, _mark):
        made[run].add_argument("--force", action="store_true", help="replace OUT if it exists")
    for run in (_report, _notebooks):
        meaning = "such as convergence, or 05; or several, between commas"
        made[run].add_argument(
            "--only", action="extend", type=_commas, default=[], metavar="CHAPTER", help=meaning
        )
    for run in (_notebooks, _lesson):
        meaning = "what the notebooks' first cell has pip install; a wheel is copied beside them"
        made[run].add_argument("--install", metavar="SOURCE", help=meaning)
    for run in (_notebooks, _lesson, _key, _mark):
        meaning = "those of appendix C that count, such as 1,2,3"
        made[run].add_argument("--exercises", type=numbers, metavar="LIST", help=meaning)
    for run in (_key, _mark):
        made[run].add_argument("--out", type=Path, help="write the table to a .csv or .xlsx file")
    made[_key].add_argument("students", nargs="+", help='such as 1-30, or "Maria Lopez, Tom"')
    made[_report].add_argument("--pdf", action="store_true", help="also print it as report.pdf")
    made[_notebooks].add_argument("--student", action="store_true", help="remove the solutions")
    _add_odds_options(made[_odds])
    _add_export_options(made[_export])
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
    option(
        "--by",
        choices=["rows", "columns"],
        help="which sum to 1: rows, or with --classroom, columns",
    )
    option("--per", choices=["roll", "turn"], default="roll", help="the step (default: roll)")
    option(
        "--classroom",
        action="store_true",
        help="the one-state-a-square shortcut, with live formulas",
    )


def _commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def numbers(text: str) -> list[int]:
    """argparse shows this function's name in its message."""
    return sorted(map(int, _commas(text)))


def _model(args: argparse.Namespace) -> "mp.Model":
    from ..report import settings

    return settings.model(settings.parse(args.set, settings.RULES))


def _report(args: argparse.Namespace) -> None:
    from ..report.builder.build import build
    from ..report.builder.execute import ChapterFailed

    try:
        index = build(args.path, args.set, args.only, args.pdf)
    except ChapterFailed as error:
        sys.exit(f"monopoly: {args.path} is unchanged, because a chapter failed.\n{error}")
    print(f"The report is at {index}")
    if args.pdf:
        print(f"The PDF is at {index.with_name('report.pdf')}")


def _notebooks(args: argparse.Namespace) -> None:
    from ..report.builder import handouts
    from ..report.chapters import chapters, select, serialise

    install, files = handouts.wheel(args.install)
    notebooks = handouts.copies(
        select(chapters(), args.only), args.student, install, args.exercises
    )
    _hand_out(args.path, files | {name: serialise(each) for name, each in notebooks.items()})


def _lesson(args: argparse.Namespace) -> None:
    from ..report.builder import lessons

    _hand_out(args.path, lessons.files(args.number, args.install, args.exercises))
    if args.install is None:
        print(f"Students also need {lessons.WHEEL}: `make wheel` makes it, and --install adds it.")


def _hand_out(folder: Path, files: dict[str, bytes]) -> None:
    from ..report.builder import handouts

    kept = handouts.hand_out(folder, files)
    print(f"{len(files) - len(kept)} files are ready in {folder}")
    if kept:
        print(f"Left as they are, since they exist with other content: {', '.join(kept)}")


def _export(args: argparse.Namespace) -> None:
    model = _model(args)
    form = {"exact": args.exact, "overwrite": args.force}
    if not args.classroom:
        path = mp.export.write_matrix(
            model.chain(args.per), args.path, by=args.by or "rows", **form
        )
    elif args.per == "turn" or model.jail == "stay":
        raise InputError("--classroom: the shortcut counts rolls, and leaves jail at once")
    else:
        path = mp.export.write_classroom(model, args.path, by=args.by or "columns", **form)
    print(f"Wrote {path}")


def _explore(args: argparse.Namespace) -> None:
    print(f"Wrote {mp.explorer(_model(args)).save(args.path, args.force)}")


def _odds(args: argparse.Namespace) -> None:
    from . import odds

    odds.run(args)


def _key(args: argparse.Namespace) -> None:
    from . import marking

    marking.key(args)


def _mark(args: argparse.Namespace) -> None:
    from . import marking

    marking.mark(args)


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
    """Run a command. Bad input gives one line on standard error, and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose encoding may lack a letter of some name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: print(f"Warning: {text}", file=sys.stderr)
            args = _parser().parse_args(_one_by_one(sys.argv[1:] if argv is None else argv))
            args.run(args)
    except (InputError, OSError) as error:
        print("monopoly:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"monopoly: needs {error.name}: install the package with [report]", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("monopoly: interrupted", file=sys.stderr)
        return 130
    return 0
