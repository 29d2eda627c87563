"""The one-page edition, printed by a browser as one PDF."""

import io
import mimetypes
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from ...errors import InputError
from .page import ONE_PAGE

PDF = "report.pdf"
SITE = "http://report.invalid/"  # never asked for: each request is answered from memory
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
    with sync_playwright() as playwright:
        for choice in _choices():
            try:
                browser = playwright.chromium.launch(**choice)
            except Error:
                continue
            try:
                yield browser
            except Error as error:
                reason = error.message.splitlines()[0]
                raise InputError(f"the pages are written, but printing failed: {reason}") from None
            return
    raise InputError(NO_BROWSER)


def _choices() -> list[dict[str, Any]]:
    """The browsers to try: the user's choice; or those on the PATH, and then playwright's own."""
    if chosen := os.environ.get("CHROMIUM"):
        return [{"executable_path": chosen}]
    paths = (shutil.which(name, path=folder) for name in BROWSERS for folder in os.get_exec_path())
    on_the_path = [{"executable_path": path} for path in paths if path]
    return [*on_the_path, {}, {"channel": "chrome"}, {"channel": "msedge"}]


def check_browser() -> None:
    """Say that there is none, before any chapter has been run."""
    with _browser():
        pass


def printed(files: dict[str, bytes]) -> bytes:
    """From the report's files. It prints twice, since the first shows where each chapter starts.

    The browser is handed each file, since one that runs in a sandbox cannot see our folders.
    """

    def serve(route: Any) -> None:
        name = unquote(route.request.url.removeprefix(SITE))
        route.fulfill(body=files.get(name, b""), content_type=mimetypes.guess_type(name)[0])

    with _browser() as browser:
        page = browser.new_page()
        page.route(f"{SITE}**", serve)
        page.goto(SITE + ONE_PAGE)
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
