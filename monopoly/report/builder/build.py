"""Building the report: run what has changed, render every page, then publish all at once."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ... import export
from ...board import EDITIONS, Board
from ...interactive import explorer
from ...io.files import PathLike
from ...model import Model
from .. import settings
from ..chapters import PACKAGE, Chapter, chapters, select, serialise, source
from . import execute, page, pdf
from .folder import Folder, digest, reserved

PRESENTATION = {
    "page.py",
    "markup.py",
    "page.html",
    "one_page.html",
    "report.css",
    "build.py",
    "pdf.py",
}


class Download(NamedTuple):
    """A file that a notebook's metadata may ask for."""

    title: str
    write: Callable[[Model, Path], Path]


def _matrix(policy: str) -> Callable[[Model, Path], Path]:
    return lambda m, path: export.write_matrix(m.replace(jail=policy).chain(), path, exact=True)


DOWNLOADS = {
    "board.html": Download("The interactive board, full screen", lambda m, p: explorer(m).save(p)),
    "classroom.xlsx": Download("The classroom workbook, in live formulas", export.write_classroom),
    "matrix-leave.xlsx": Download("The exact matrix, leaving jail at once", _matrix("leave")),
    "matrix-leave.csv": Download("The same as CSV", _matrix("leave")),
    "matrix-stay.xlsx": Download("The exact matrix, staying in jail", _matrix("stay")),
    "matrix-stay.csv": Download("The same as CSV", _matrix("stay")),
}


def build(out: PathLike, assignments: list[str], only: list[str], with_pdf: bool = False) -> Path:
    """Write the report into the folder `out`, and return its first page.

    Chapters that `only` leaves out keep the pages that they have there, if any.
    """
    with reserved(Path(out).expanduser().resolve()) as folder:
        _build(folder, assignments, only, with_pdf)
    return folder.path / "index.html"


def _build(folder: Folder, assignments: list[str], only: list[str], with_pdf: bool) -> None:
    every = chapters()
    chosen = select(every, only)
    values = settings.check(settings.parse(assignments, {n for c in every for n in c.parameters}))
    model = settings.model(values)
    if with_pdf:
        folder.check([pdf.PDF])
        pdf.check_browser()
    folder.check(
        [
            "index.html",
            page.ONE_PAGE,
            "report.css",
            *(n for c in chosen for n in [c.page, *_names(c)]),
        ]
    )
    for name in values.keys() - {name for chapter in chosen for name in chapter.parameters}:
        print(f"Note: none of the chosen chapters uses {name}.", file=sys.stderr)
    values, boards = _portable(values, model)

    runs = dict(folder.runs)
    code = _code_digest()
    files = {name: data for name in folder.digests if (data := folder.ours(name)) is not None}
    jobs = []
    for chapter in sorted(chosen, key=lambda chapter: chapter.queue):
        used = {name: value for name, value in values.items() if name in chapter.parameters}
        key = _key(chapter, used, code)
        if runs.get(chapter.stem, {}).get("key") != key or set(_names(chapter)) - files.keys():
            jobs.append(partial(_run, chapter, used, model, boards))
            runs[chapter.stem] = {
                "key": key,
                "board": model.board.name,
                "versions": execute.versions(),
            }
    for made in execute.side_by_side(jobs):
        files |= made

    done = [
        Chapter(
            chapter.stem,
            json.loads(files[_names(chapter)[0]]) | {"metadata": chapter.notebook["metadata"]},
        )
        for chapter in every
        if set(_names(chapter)) <= files.keys()
    ]
    for chapter in done:  # a record may have lost its runs
        runs.setdefault(chapter.stem, {"board": chapter.parameters.get("board"), "versions": {}})
    files |= {f"notebooks/{name}": data for name, data in boards.items()}
    needed = {n for c in done for n in [*_names(c), f"notebooks/{c.parameters.get('board')}"]}
    titles = {name: download.title for name, download in DOWNLOADS.items()}
    pages = page.render(done, runs, titles, files)
    if all(files.get(name) == data for name, data in pages.items()):
        needed.add(pdf.PDF)  # an earlier one is still true
    published = {name: files[name] for name in needed & files.keys()} | pages
    folder.publish(published, runs)
    if with_pdf:  # afterwards, so that a failure to print does not lose the chapters
        folder.publish(published | {pdf.PDF: pdf.printed(pages)}, runs)


def _portable(values: dict[str, Any], model: Model) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Parameters for notebooks that rerun anywhere, and the board file to keep beside them."""
    values = values | {name: getattr(model, name) for name in values if name in settings.RULES}
    boards: dict[str, bytes] = {}
    if "board" in values:
        name = next((name for name in EDITIONS if Board.read(name) == model.board), "")
        if not name:
            text = model.board.to_toml().encode()
            name = f"board-{digest(text)[:8]}.toml"
            boards[name] = text
        values["board"] = name
    return values, boards


async def _run(
    chapter: Chapter,
    used: dict[str, Any],
    model: Model,
    boards: dict[str, bytes],
) -> dict[str, bytes]:
    """The files that `_names` lists. On Windows, a killed kernel may still hold its folder."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, data in boards.items():
            Path(scratch, name).write_bytes(data)
        made = [serialise(await execute.run(chapter, used, Path(scratch)))]
        for name in chapter.downloads:
            made.append(DOWNLOADS[name].write(model, Path(scratch, name)).read_bytes())
    return dict(zip(_names(chapter), made, strict=True))


def _names(chapter: Chapter) -> list[str]:
    """Where a chapter's executed notebook and its downloads go."""
    return [f"notebooks/{chapter.stem}.ipynb", *(f"downloads/{n}" for n in chapter.downloads)]


def _code_digest() -> str:
    """Of everything in the package that a chapter's results can depend on."""
    kinds = (".py", ".toml", ".js", ".css", ".html")
    paths = [path for path in sorted(PACKAGE.rglob("*")) if path.suffix in kinds]
    paths = [p for p in paths if p.name not in PRESENTATION or p.parent.name == "interactive"]
    return digest(b"".join(path.read_bytes() for path in paths))


def _key(chapter: Chapter, parameters: dict[str, Any], code: str) -> str:
    cells = [(source(cell), cell["metadata"]) for cell in chapter.notebook["cells"]]
    parts = [cells, chapter.downloads, parameters, code, execute.versions()]
    return digest(json.dumps(parts, sort_keys=True).encode())
