"""The report as one page and one PDF; as slides; and as homework to mark."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

import monopoly as mp
from conftest import program
from monopoly.cli import main
from monopoly.report import homework
from monopoly.report.builder import execute
from monopoly.report.builder.handouts import for_students
from monopoly.report.chapters import chapters, folder

CHAPTERS = {chapter.number: chapter for chapter in chapters()}


@pytest.fixture(autouse=True)
def stored_outputs(monkeypatch):
    monkeypatch.setattr(execute, "run", lambda chapter, *_: chapter.notebook)


def test_one_page_hides_nothing_and_its_links_stay_on_it(tmp_path):
    assert main(["report", str(tmp_path)]) == 0
    text = (tmp_path / "one-page.html").read_text("utf-8")
    ids = re.findall(r' id="([^"]+)"', text)
    assert len(ids) == len(set(ids)) and not re.findall(r"<details(?![^>]* open)", text)
    links = {link for link in re.findall(r'<a href="([^"]+)"', text) if not link.startswith("http")}
    assert links - {f"#{each}" for each in ids} == {"index.html"}
    assert 'href="one-page.html"' in (tmp_path / "index.html").read_text("utf-8")


def test_the_pdf(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMIUM", program("chromium", "chromium-browser", "google-chrome"))
    command = ["report", str(tmp_path), "--only", "summary,5,B"]
    assert main([*command, "--pdf"]) == 0 and main(command) == 0
    pdf = PdfReader(tmp_path / "report.pdf")
    assert f"Version {mp.__version__}" in pdf.pages[0].extract_text()
    marks = {
        m.title: pdf.get_destination_page_number(m) for m in pdf.outline if not isinstance(m, list)
    }
    first = marks["B. The pirate puzzle"]
    assert re.search(rf"The pirate puzzle\s*{first + 1}\b", pdf.pages[1].extract_text())
    assert pdf.pages[first].extract_text().rstrip().endswith(str(first + 1))
    links = [each.get_object() for page in pdf.pages for each in page.get("/Annots", [])]
    assert sum(link.get("/Dest") in pdf.named_destinations for link in links) > 5
    assert all("/Dest" in link or link["/A"]["/URI"].startswith("http") for link in links)
    assert main(["report", str(tmp_path), "--only", "1"]) == 0
    assert not (tmp_path / "report.pdf").exists()  # it would be out of date


def test_without_a_browser_the_pdf_says_how_to_get_one(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CHROMIUM", str(tmp_path / "none"))
    assert main(["report", str(tmp_path), "--pdf"]) == 2
    assert "install chromium" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_citation_has_this_version():
    text = (Path(mp.__file__).parents[1] / "CITATION.cff").read_text("utf-8")
    assert f"\nversion: {mp.__version__}\n" in text


def test_a_chapter_makes_a_deck():
    command = [sys.executable, "-m", "nbconvert", "--to", "slides", "--stdout"]
    deck = subprocess.check_output([*command, folder() / "05_convergence.ipynb"]).decode()
    assert deck.count("<section") > 20 and "A head start divided by a gap" in deck
    assert not re.findall("Solution|%%say|check_parameters", deck[deck.index("<body") :])


def test_answers_are_judged_without_being_shown():
    right = {question: ", ".join(map(str, answer)) for question, answer in homework.key(7).items()}
    assert set(homework.check(7, right)) == {"right"}
    apart = homework.key(7)["rolls apart"][0]
    typed = {"from Go": "?, ?, ?, ?", "from Jail": "1/2", "rolls apart": float(apart)}
    verdicts = homework.check(7, right | typed | {"rolls to Park": "99"})
    assert verdicts[[*typed, "rolls to Park"]].tolist() == [
        "not answered",
        "needs 4 fractions",
        "right",
        "wrong",
    ]


def returned(path, student, answers):
    book = json.loads(json.dumps(for_students(CHAPTERS["C"].notebook)))
    for cell in book["cells"]:
        text = "".join(cell["source"]).replace('student = "example"', f"student = {student!r}")
        cell["source"] = f"answers = {answers}" if text.startswith("answers =") else text
    path.write_text(json.dumps(book), "utf-8")


def test_marking(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (work := Path("work")).mkdir()
    key = homework.key("=Zoë")
    bare = "{" + ", ".join(f"{q!r}: [{', '.join(map(str, a))}]" for q, a in key.items()) + "}"
    returned(work / "a.ipynb", "=Zoë", bare)
    returned(work / "b.ipynb", 2, {"rolls apart": str(homework.key(2)["rolls apart"][0])})
    returned(work / "c.ipynb", 3, "{'from Go': open('ran', 'w')}")
    (work / "d.pdf").write_bytes(b"%PDF\xff")
    assert main(["mark", "work", "--out", "marks.csv"]) == 0
    assert re.findall(r"(\S+) cannot be read", capsys.readouterr().err) == ["c.ipynb", "d.pdf"]
    rows = list(csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row[1:3] for row in rows[1:]] == [["'=Zoë", "9"], ["2", "1"], ["", ""], ["", ""]]
    assert not Path("ran").exists()
    assert main(["mark", "work", "--out", "marks.xlsx"]) == 0
    name = load_workbook("marks.xlsx").active["B2"]
    assert (name.value, name.data_type) == ("=Zoë", "s")


def test_marking_names_a_twin_and_the_line_of_a_slip(tmp_path, capsys):
    returned(tmp_path / "a.ipynb", "Tom", {})
    returned(tmp_path / "b.ipynb", "tom", {})
    returned(tmp_path / "c.ipynb", 3, "{\n'from Go': '1'\n'from Jail': '1'}")
    assert main(["mark", str(tmp_path)]) == 0
    _, a, b, c = capsys.readouterr().out.splitlines()
    assert "shares a board with b.ipynb" in a and "shares a board with a.ipynb" in b
    assert "the cell that sets `answers`, line 3" in c


def test_the_key_is_the_teachers(capsys):
    assert main(["key", "Maria", "Lopez"]) == 2
    assert "is Maria Lopez one student or two?" in capsys.readouterr().err
    assert main(["key", "Maria Lopez, Tom", "1-2"]) == 0
    heading, *lines = capsys.readouterr().out.splitlines()
    assert [line.split("  ")[0] for line in lines] == ["Maria Lopez", "Tom", "1", "2"]
    assert "from Go" in heading and "rolls apart" in heading
    numbered = [homework.version(k) for k in range(1, 101)]
    assert homework.version(CHAPTERS["C"].parameters["student"]) not in numbered
