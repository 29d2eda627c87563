"""Tables drawn at random, and written as people write them. Nothing here uses the readers."""

import csv
import io
from fractions import Fraction

import openpyxl
from hypothesis import strategies as st

AWKWARD = [
    *["Ödön", "Łódź", "東京", "α", "Привет", "😀", "Ã©", "Tower™", "60 €", "é", "e\u0301"],
    *["O'Hare", "King's Cross", 'say "hi"', "'quoted'", '"', "'", "'=x", "a\\b"],
    *["H/H", "H/T", "1/2", "a;b", "a|b", "a,b", "a\tb", "# 1", "#", "[1,]", "sep=;", "a.b"],
    *["+1", "-1", "-", "=1+1", "@x", "25%", "0", "1", "2", "01", "1.0", "1,200", "1e3"],
    *["Total", "Sum", "All", "total", "from", "to", "from a", "to a", "p", "n", "None", "nan"],
    *["2026-01-02", "V1", "from \\ to", "TRUE"],
]
SEPARATORS = [",", ";", "\t", "|", " "]
TITLES = ["Exercise 1", "Table 2: weather", "Weather, 2019", "My own Markov chain of this week"]
NOTES = [
    "Source: Smith, 2019",
    "Counted on 500 days; see page 12",
    "# by hand, 3 times",
    "Note: ok",
]

awkward = st.one_of(st.sampled_from(AWKWARD), st.text(st.characters(codec="utf-8"), max_size=4))


@st.composite
def weights(draw, size, total=None):
    """Rows of whole numbers, none of them all zeros; each adding up to any `total`."""
    if total is None:
        row = st.lists(st.integers(0, 40), min_size=size, max_size=size).filter(any)
        return [draw(row) for _ in range(size)]
    rows = []
    for _ in range(size):
        cuts = sorted(draw(st.lists(st.integers(0, total), min_size=size - 1, max_size=size - 1)))
        rows.append([b - a for a, b in zip([0, *cuts], [*cuts, total], strict=True)])
    return rows


def chances(rows):
    return [[Fraction(weight, sum(row)) for weight in row] for row in rows]


@st.composite
def saved(draw, rows, folder, separator, with_prose=True):
    """The path of a file with these rows of cells. A `separator` of None makes a workbook."""
    above = below = []
    if with_prose:
        gap = st.sampled_from([[], [""]])
        above = draw(st.just([]) | st.tuples(st.sampled_from(TITLES)).map(list))
        below = draw(st.just([]) | st.tuples(st.sampled_from(NOTES)).map(list))
        above = above + draw(gap) if above else []
        below = draw(gap) + below
    if separator is None:
        book = openpyxl.Workbook()
        margin = [None] * draw(st.integers(0, 1)) if all(map(any, zip(*rows, strict=True))) else []
        for row in [*([line] for line in above), *rows, *([line] for line in below)]:
            book.active.append(margin + [cell or None for cell in row])
        book.save(folder / "table.xlsx")
        return folder / "table.xlsx"
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    if separator == " " and any("," in cell for row in rows for cell in row):
        quoting = csv.QUOTE_ALL  # docs/files.md says that commas between spaces may be refused
    text = io.StringIO(newline="")
    text.writelines(line + end for line in above)
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    text.writelines(line + end for line in below)
    encodings = ["utf-8", "utf-8-sig", "utf-16"]
    if text.getvalue().encode("cp1252", "ignore").decode("cp1252") == text.getvalue():
        encodings.append("cp1252")
    (folder / "table.csv").write_bytes(text.getvalue().encode(draw(st.sampled_from(encodings))))
    return folder / "table.csv"
