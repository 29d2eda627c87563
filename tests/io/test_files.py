"""Encodings and workbooks."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.worksheet.formula import ArrayFormula

import monopoly as mp

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", ["é", "£5", "Łódź", "東京", "Ölweg", "Ã©", "😀", "α", "™", "Ödön"])
def test_utf_8_is_never_taken_for_another_encoding(file, name):
    assert mp.Board.read(file(f"name,kind\n{name},go\n")).labels == (name,)
    assert list(mp.Chain.read(file(f",{name},b\n{name},0,1\nb,1,0\n")).states) == [name, "b"]


@pytest.mark.parametrize(
    "encoding, name",
    [("mac_roman", "Café"), ("cp1250", "Łódź"), ("utf-8-sig", "é"), ("utf-16-be", "é")],
)
def test_an_encoding_that_is_named(file, encoding, name):
    for read, text in (
        (mp.Board.read, f"name,kind\n{name},go\n"),
        (mp.Chain.read, f",{name}\n{name},1\n"),
    ):
        found = read(file(text, encoding), encoding=encoding)
        assert name in (found.labels if isinstance(found, mp.Board) else found.states)
    with pytest.raises(mp.InputError, match="not text in klingon"):
        read(file(text, encoding), encoding="klingon")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "shift_jis"])
def test_other_encodings_are_refused(file, encoding):
    with pytest.raises(mp.InputError, match="save it as UTF-8"):
        mp.Board.read(file("name,kind\n東京、大阪,go\n", encoding))


def test_workbooks_that_cannot_be_read(tmp_path):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = ArrayFormula("A1:B2", "=MMULT(D1:E2,D1:E2)")
    book.save(data)
    (tmp_path / "array.xlsx").write_bytes(data.getvalue())
    with pytest.raises(mp.InputError, match="formula with no saved value"):
        mp.Chain.read(tmp_path / "array.xlsx")
    usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    with zipfile.ZipFile(data) as old, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(usual, b"purl.oclc.org/ooxml/spreadsheetml/main")
            )
    with pytest.raises(mp.InputError, match="Strict Open XML"):
        mp.Chain.read(tmp_path / "strict.xlsx")
