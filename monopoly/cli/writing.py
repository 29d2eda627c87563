"""The commands that write files: the report, handouts, a matrix and the interactive board."""

import sys
from argparse import Namespace
from pathlib import Path

import monopoly as mp

from ..errors import InputError
from ..report import settings
from ..report.chapters import chapters, select, serialise
from ..report.teaching import handouts


def _model(args: Namespace) -> mp.Model:
    return settings.model(settings.parse(args.set, settings.RULES))


def report(args: Namespace) -> None:
    from ..report.builder.build import build
    from ..report.builder.execute import ChapterFailed

    try:
        index = build(args.path, args.set, args.only, args.pdf)
    except ChapterFailed as error:
        sys.exit(f"monopoly: {args.path} is unchanged, because a chapter failed.\n{error}")
    print(f"The report is at {index}")
    if args.pdf:
        print(f"The PDF is at {index.with_name('report.pdf')}")


def notebooks(args: Namespace) -> None:
    install, files = handouts.wheel(args.install)
    notebooks = handouts.copies(
        select(chapters(), args.only), args.student, install, args.exercises
    )
    _hand_out(args.path, files | {name: serialise(each) for name, each in notebooks.items()})


def lesson(args: Namespace) -> None:
    from ..report.teaching import lessons

    _hand_out(args.path, lessons.files(args.number, args.install, args.exercises))
    if args.install is None:
        print(f"Students also need {lessons.WHEEL}: `make wheel` makes it, and --install adds it.")


def _hand_out(folder: Path, files: dict[str, bytes]) -> None:
    kept = handouts.hand_out(folder, files)
    print(f"{len(files) - len(kept)} files are ready in {folder}")
    if kept:
        print(f"Left as they are, since they exist with other content: {', '.join(kept)}")


def export(args: Namespace) -> None:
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


def explore(args: Namespace) -> None:
    print(f"Wrote {mp.explorer(_model(args)).save(args.path, args.force)}")
