"""Slide metadata, so that `jupyter nbconvert --to slides` makes a deck of a chapter."""

from typing import Any

from monopoly.report.chapters import Notebook, source, speaks, tags

LEFT_OUT = {"parameters", "setup", "check", "solution", "next"}
HIDE_INPUT = "hide-input"  # jupyter_nbconvert_config.json has slides, and only slides, obey it
LINES = 17  # that fit on one slide
WIDTH = 80  # characters of prose in a line


def mark_slides(notebook: Notebook) -> None:
    """Each section starts a slide, and so does whatever would not fit. Only `open` code shows."""
    used = 0
    for cell in notebook["cells"]:
        lines = _lines(cell)
        if not lines or LEFT_OUT & set(tags(cell)):
            kind = "skip"
        elif cell["cell_type"] == "markdown" and source(cell).startswith("#"):
            kind = "slide"
        else:
            kind = "subslide" if used + lines > LINES else "-"
        used = lines if kind in ("slide", "subslide") else used + lines * (kind == "-")
        cell["metadata"]["slideshow"] = {"slide_type": kind}
        marks = [tag for tag in tags(cell) if tag != HIDE_INPUT]
        if cell["cell_type"] == "code" and kind != "skip" and "open" not in marks:
            marks.append(HIDE_INPUT)
        cell["metadata"].pop("tags", None)
        if marks:
            cell["metadata"]["tags"] = marks


def _lines(cell: dict[str, Any]) -> int:
    """About how much of a slide a cell takes."""
    if cell["cell_type"] == "markdown":
        return _prose(source(cell))
    lines = len(source(cell).splitlines()) if "open" in tags(cell) and not speaks(cell) else 0
    for output in cell["outputs"]:
        data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
        if "image/png" in data:
            lines += LINES
        elif "text/html" in data:
            lines += 2 + data["text/html"].count("<tr>")
        else:
            lines += _prose(data.get("text/markdown", "one line"))
    return lines


def _prose(text: str) -> int:
    return sum(2 + len(line) // WIDTH for line in text.splitlines() if line)
