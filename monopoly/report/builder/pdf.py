"""The one-page edition, printed by a browser as one PDF."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import InputError
from .page import ONE_PAGE

PDF = "report.pdf"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
NO_BROWSER = (
    "a PDF needs Chromium or Chrome. Install one (on Debian, `apt install chromium`; anywhere, "
    "`python -m playwright install chromium`), or set CHROMIUM to its path"
)
FOOTER = '<p style="width: 100%; font: 9pt sans-serif; text-align: center" class="pageNumber"></p>'
NUMBER_THE_CONTENTS = """pages => document.querySelectorAll(".listing a").forEach(
    link => link.dataset.page = pages[link.hash.slice(1)])"""


@contextmanager
def _browser() -> Iterator[Any]:
    try:
        import pypdf  # noqa: F401
        from playwright.sync_api import Error, sync_playwright
    except ModuleNotFoundError as error:
        raise InputError(
            f"a PDF needs {error.name}: install the package with [report,pdf]"
        ) from None
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    choices: list[dict[str, Any]] = (
        [{"executable_path": path}] if path else [{}, {"channel": "chrome"}, {"channel": "msedge"}]
    )
    with sync_playwright() as playwright:
        for choice in choices:
            try:
                browser = playwright.chromium.launch(**choice)
            except Error:
                continue
            yield browser
            return
    raise InputError(NO_BROWSER)


def check_browser() -> None:
    """Say that there is none, before any chapter has been run."""
    with _browser():
        pass


def printed(files: dict[str, bytes]) -> bytes:
    """From the report's files. It prints twice, since the first shows where each chapter starts."""
    with _browser() as browser, TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, data in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        page = browser.new_page()
        page.goto(Path(folder, ONE_PAGE).as_uri())
        page.evaluate(NUMBER_THE_CONTENTS, _pages_of_anchors(page.pdf(format="A4")))
        return page.pdf(
            format="A4",
            outline=True,
            tagged=True,
            print_background=True,
            display_header_footer=True,
            header_template="<p></p>",
            footer_template=FOOTER,
        )


def _pages_of_anchors(pdf: bytes) -> dict[str, int]:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.lstrip("/"): (reader.get_destination_page_number(place) or 0) + 1
        for name, place in reader.named_destinations.items()
    }
