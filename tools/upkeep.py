"""For the Makefile: `refresh` the checkout's stored outputs and figures, or `clean` its reports."""

import sys
from functools import partial
from pathlib import Path

from monopoly.io.files import write_bytes
from monopoly.report.builder.folder import MANIFEST, Folder
from monopoly.report.chapters import Chapter, chapters, folder, select, serialise


def refresh(only: list[str]) -> None:
    from monopoly.report.builder import execute, page

    from . import slides

    async def one(chapter: Chapter, before: bytes) -> None:
        path = folder() / f"{chapter.stem}.ipynb"
        notebook = await execute.run(chapter, {}, folder())
        slides.mark_slides(notebook)
        if path.read_bytes() != before:
            sys.exit(f"{path} was edited while it ran, and is left as it is")
        write_bytes(path, serialise(notebook), overwrite=True)
        for name, data in page.figures(Chapter(chapter.stem, notebook)).items():
            write_bytes(folder().parent / name, data, overwrite=True)

    chosen = sorted(select(chapters(), only), key=lambda chapter: chapter.queue)
    jobs = [partial(one, c, (folder() / f"{c.stem}.ipynb").read_bytes()) for c in chosen]
    execute.side_by_side(jobs)


def remove(report: Path) -> None:
    """Delete what builds wrote there, and the folders that this leaves empty."""
    Folder(report).publish({}, {})
    (report / MANIFEST).unlink()
    for each in [*report.iterdir(), report]:
        if each.is_dir() and not any(each.iterdir()):
            each.rmdir()


def clean() -> None:
    for manifest in Path().glob(f"report*/{MANIFEST}"):
        remove(manifest.parent)


if __name__ == "__main__":
    clean() if sys.argv[1] == "clean" else refresh(sys.argv[2:])
