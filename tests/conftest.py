import os
import pickle
import shutil
import signal
from hashlib import sha256
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from monopoly.chain import cover
from monopoly.report import notebook

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job would ignore


@pytest.fixture
def one_cover_time(monkeypatch, tmp_path_factory):
    """The longest calculation, which several tests need, is made once in a run of them."""
    solve, folder = cover.expected_cover_time, tmp_path_factory.getbasetemp()
    folder = folder.parent if os.environ.get("PYTEST_XDIST_WORKER") else folder

    def remembered(chain, start, squares, *how):
        problem = chain.sparse.toarray().tolist(), start, [each.tolist() for each in squares]
        path = folder / sha256(repr(problem).encode()).hexdigest()
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_bytes(pickle.dumps(solve(chain, start, squares, *how)))
        return pickle.loads(path.read_bytes())

    monkeypatch.setattr(cover, "expected_cover_time", remembered)


@pytest.fixture
def run(monkeypatch):
    """Runs a cell in this process, without saving its figure, and returns what it showed."""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.register_magic_function(notebook._say, "cell", "say")
    monkeypatch.setattr(notebook, "_png", lambda figure: "")

    def shown(text):
        with capture_output() as output:
            shell.run_cell(text, store_history=True).raise_error()
        return [each.data for each in output.outputs], output.stdout

    yield shown
    shell.reset()
    InteractiveShell.clear_instance()


def stored(note=lambda chapter: None):
    """In place of running a chapter: its stored outputs, which nbval checks to be current."""

    async def run(chapter, *_):
        note(chapter)
        return chapter.notebook

    return run


def program(*names):
    """The first of these programs that is installed. Without one, skip; in CI, fail."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        stop = pytest.fail if os.environ.get("MONOPOLY_NO_SKIPS") else pytest.skip
        stop(f"needs {names[0]} on the PATH")
    return found


@pytest.fixture(scope="session")
def soffice():
    return program("soffice", "libreoffice")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome", os.environ.get("CHROMIUM", ""))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that fails its test on any console error, and on any request for the network."""
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.emulate_media(reduced_motion="reduce")  # painting transitions is most of a test's time
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("console", lambda note: note.type == "error" and trouble.append(note.text))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    yield page
    page.close()
    assert trouble == []


@pytest.fixture(scope="session")
def odd_board(tmp_path_factory):
    """A user's 24-square board with no prices, and names that look like markup."""
    kinds = {0: "go", 6: "jail", 18: "go_to_jail", 3: "railroad", 15: "railroad", 12: "plain"}
    lines = ["name = '<i>Odd</i> $town$'", "squares = ["]
    for i in range(24):
        name = "</script><b>x" if i == 1 else f"<b>*{i}*</b> $a_{i}$"
        rest = f'"street", group = "<u>$g{i // 6}$</u>"'
        rest = f'"{kinds[i]}"' if i in kinds else '"card", deck = "luck"' if i in (9, 21) else rest
        lines.append(f"  {{ name = '{name}', kind = {rest} }},")
    lines += ["]", "[decks]", "luck = [{ to = 0 }, { jail = true }, { by = -2 }, { copies = 5 }]"]
    path = tmp_path_factory.mktemp("a folder") / "odd board.toml"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture
def file(tmp_path):
    """A case by its name, or a file of this text."""

    def path(text, encoding="utf-8"):
        if "\n" not in text:
            return Path(__file__).parent / "cases" / text
        (tmp_path / "f.csv").write_bytes(text.encode(encoding))
        return tmp_path / "f.csv"

    return path
