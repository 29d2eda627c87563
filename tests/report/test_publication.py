"""The report as one page and one PDF, and as slides."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

import monopoly as mp
from conftest import program, stored
from monopoly.cli import main
from monopoly.report.builder import execute, pdf
from monopoly.report.chapters import chapters, folder

CHAPTERS = {chapter.number: chapter for chapter in chapters()}


@pytest.fixture(autouse=True)
def stored_outputs(monkeypatch):
    monkeypatch.setattr(execute, "run", stored())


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
    deck = subprocess.check_output(
        [*command, "notebooks/05_convergence.ipynb"], cwd=folder().parent
    ).decode()
    assert deck.count("<section") > 20 and "A head start divided by a gap" in deck
    assert not re.findall("Solution|%%say|check_parameters", deck[deck.index("<body") :])


def test_a_failure_to_print_keeps_the_chapters(tmp_path, monkeypatch):
    monkeypatch.setenv("CHROMIUM", program("chromium", "chromium-browser", "google-chrome"))
    monkeypatch.setattr(pdf, "NUMBER_THE_CONTENTS", "not a script")
    assert main(["report", str(tmp_path), "--only", "B", "--pdf"]) == 2
    assert (tmp_path / "B_pirates.html").exists() and not (tmp_path / "report.pdf").exists()


def test_a_broken_browser_does_not_hide_a_sound_one(tmp_path, monkeypatch):
    program("chromium", "chromium-browser", "google-chrome")
    (tmp_path / "chromium").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "chromium").chmod(0o755)
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert main(["report", str(tmp_path / "out"), "--only", "B", "--pdf"]) == 0
    assert any(page.images for page in PdfReader(tmp_path / "out/report.pdf").pages)
