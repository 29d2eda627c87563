"""`monopoly lesson`, and the copies of notebooks that go with it."""

import json
import tomllib

import pytest
from pypdf import PdfReader

import monopoly as mp
from monopoly.cli import main
from monopoly.report.chapters import folder, source
from monopoly.report.teaching import lessons

PLANS = {p.stem: tomllib.loads(p.read_text("utf-8")) for p in folder().glob("lessons/*.toml")}
SPILLS = """() => [...document.querySelectorAll('.shown :is(h1, .content > *)')].some(e => {
    const r = e.getBoundingClientRect();
    return r.top < 0 || r.left < 0 || r.bottom > innerHeight || r.right > innerWidth;
})"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    out = tmp_path_factory.mktemp("lessons")
    for name in PLANS:
        assert main(["lesson", name, str(out / name)]) == 0
    return out


@pytest.mark.parametrize("name", sorted(PLANS))
def test_a_deck_on_a_projector(name, written, page):
    slides = PLANS[name]["slides"]
    assert sum(slide["minutes"] for slide in slides) == 50 and 12 <= len(slides) <= 16
    page.goto((written / name / f"lesson-{name}-slides.html").as_uri())
    for width, height in ((1024, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        page.keyboard.press("Home")
        for number, slide in enumerate(slides, 1):
            shown = page.locator("section:visible")
            assert shown.get_attribute("id") == str(number) and shown.locator("h1").inner_text()
            assert not page.evaluate(SPILLS), number
            assert "table" in slide or len(shown.inner_text().split()) < 45
            page.keyboard.press("ArrowRight")
    page.pdf(path=written / "deck.pdf", prefer_css_page_size=True)
    assert len(PdfReader(written / "deck.pdf").pages) == len(slides)


def test_lesson_3_spoils_no_guess(written, page):
    students = written / "3/students"
    books = {path.name: json.loads(path.read_bytes()) for path in students.glob("*.ipynb")}
    assert sorted(name[:2] for name in books) == ["04", "05", "15"]
    cells = [cell for book in books.values() for cell in book["cells"]]
    assert not any(cell.get("outputs") for cell in cells)
    page.goto((students / "lesson-3-worksheet.html").as_uri())
    for text in (page.inner_text("body"), " ".join(map(source, cells))):
        assert not any(word in text for word in ("590", "19,157", "19157", "Solution"))
    page.goto((written / "3/lesson-3-lecturer.html").as_uri())
    assert "every head start would be zero" in page.inner_text("body")
    page.goto((written / "3/lesson-3-slides.html").as_uri())
    slides = page.locator("section").all_text_contents()
    assert ["590" in text for text in slides[:5]] == [False] * 4 + [True]


def test_the_live_board_on_a_slide(written, page):
    page.goto((written / "3/lesson-3-slides.html").as_uri() + "#10")
    board = page.frame_locator("iframe")
    board.locator("#more").click(click_count=2)
    assert board.locator("#settles-top").inner_text() == "roll 19,157"
    page.keyboard.press("PageDown")
    page.wait_for_selector("[id='11'].shown")
    page.keyboard.press("ArrowLeft")
    board.locator("#more").click()
    assert board.locator("#settles-top").inner_text() == "roll 26"


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("figure = ", "figur = ", "slides, entry .*'figur' is not known; did you mean 'figure'"),
        ('board = "expected"', 'board = "expcted"', "board: 'expcted'.*did you mean 'expected'"),
        ("by_hand", "byhand", "did you mean 'by_hand'"),
        ("minutes = 3", 'minutes = "3"', "minutes: '3' is not a whole number"),
        ("minutes = 3\n", "", "minutes: is missing"),
        ('["1", "ring"]', '"ring"', "figure: needs a list"),
        ('["1", "ring"]', '["1", "ring"]\nboard = "next"', "figure and board"),
        ('["1", "ring"]', '["1", "rign"]', "no stored figure 'rign'"),
        ('["1", 2]', '["1", 9]', "no exercise 9"),
        ('"board.html"', '"bord.html"', "did you mean 'board.html'"),
    ],
)
def test_a_slip_in_a_plan_is_named(old, new, words, tmp_path, monkeypatch):
    text = (lessons.LESSONS / "1.toml").read_text("utf-8")
    (tmp_path / "1.toml").write_text(text.replace(old, new), "utf-8")
    monkeypatch.setattr(lessons, "LESSONS", tmp_path)
    with pytest.raises(mp.InputError, match=words):
        lessons.files("1", None, None)


def test_edits_stay_and_the_wheel_comes_along(tmp_path, capsys):
    wheel = tmp_path / "ours-1-py3-none-any.whl"
    wheel.write_bytes(b"a wheel")
    (tmp_path / "lesson-2-slides.html").write_text("my slides", "utf-8")
    assert main(["lesson", "2", str(tmp_path), "--install", str(wheel), "--exercises", "2,3"]) == 0
    assert (tmp_path / "lesson-2-slides.html").read_text("utf-8") == "my slides"
    assert "other content: lesson-2-slides.html\n" in capsys.readouterr().out
    assert (tmp_path / "students" / wheel.name).read_bytes() == b"a wheel"
    assert mp.Chain.read(tmp_path / "students/classroom.xlsx") == mp.classroom.chain()
    cells = json.loads((tmp_path / "students/C_homework.ipynb").read_bytes())["cells"]
    text = " ".join(map(source, cells))
    assert f"'{wheel.name}'" in text and "Exercise 3" in text and "The board for student" in text
    assert not any(words in text for words in ("teachers", "Exercise 4", "from Go", "to Park"))


def test_only_some_notebooks_and_exercises(tmp_path, capsys):
    assert main(["notebooks", str(tmp_path), "--only", "5,C", "--only", "pirates"]) == 0
    assert sorted(path.name[:2] for path in tmp_path.iterdir()) == ["05", "B_", "C_"]
    capsys.readouterr()
    assert main(["key", "1", "--exercises", "2"]) == 0
    assert capsys.readouterr().out.splitlines()[0] == "student  Jail at roll 2"
    returned = folder().parent / "tests/released/homework-1"
    assert main(["mark", str(returned), "--exercises", "1,2,3"]) == 0
    marks = capsys.readouterr().out
    assert "mark, of 7" in marks and "rolls to Park" not in marks
    for bad in (["key", "1", "--exercises", "5"], ["lesson", "6", str(tmp_path)]):
        assert main(bad) == 2
