"""Tables for the report: their cells as text, and their HTML."""

import html
import re
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import pandas as pd

from .words import integer, interval, plus_minus, typeset

UNBROKEN = re.compile(r" ± |\([^\s()]+ to [^\s()]+\)")  # a margin or an interval, in a cell
Format = str | Callable[[float], str]


def with_margin(values: Any, margins: Any, form: str = "{:.1f}") -> Any:
    """A Series or DataFrame as text for a table, each value with its ± margin.

    The margin decides the digits. `form` says only whether to show a plus sign, and a percentage.
    """
    if isinstance(values, pd.DataFrame):
        return values.apply(lambda column: with_margin(column, margins[column.name], form))
    scale, unit = (100, "%") if "%" in form else (1, "")
    pairs = zip(scale * values, scale * margins.reindex(values.index), strict=True)
    texts = ["–" if pd.isna(v) else plus_minus(v, margin, unit, "+" in form) for v, margin in pairs]
    return pd.Series(texts, values.index, object, values.name)


def with_interval(shares: pd.DataFrame, form: str = "{:.1%}") -> pd.Series:
    """The same for a table of estimates, whose first column has a `low` and a `high`."""
    scale, unit = (100, "%") if "%" in form else (1, "")
    rows = scale * shares[[shares.columns[0], "low", "high"]].to_numpy(float)
    texts = [
        "–" if pd.isna(value) else interval(value, low, high, unit, "+" in form)
        for value, low, high in rows
    ]
    return pd.Series(texts, shares.index, object)


def as_html(rows: pd.DataFrame | pd.Series, formats: Format | Mapping[object, Format]) -> str:
    frame = pd.DataFrame(rows)
    columns = []
    for label in frame:
        form = formats.get(label, "{:,.4g}") if isinstance(formats, Mapping) else formats
        columns.append([_cell(value, form) for value in frame[label].tolist()])
    wordy = [any(isinstance(v, str | tuple) and not _numeric(v) for v in frame[c]) for c in frame]
    kinds = [' class="words"' * flag for flag in wordy]
    head = "".join(f"<th{kind}>{_text(c)}</th>" for c, kind in zip(frame, kinds, strict=True))
    body = "\n".join(
        f'<tr><th class="words">{_text(label)}</th>'
        + "".join(
            f"<td{k}>{_text(column[i])}</td>" for column, k in zip(columns, kinds, strict=True)
        )
        + "</tr>"
        for i, label in enumerate(frame.index)
    )
    corner = f'<th class="words">{_text(frame.index.name or "")}</th>'
    return f"<table><thead><tr>{corner}{head}</tr></thead>\n<tbody>{body}</tbody></table>"


def _numeric(value: object) -> bool:
    text = str(value).replace("∞", "0")
    return len(text) < 32 and sum(map(str.isalpha, text)) < sum(map(str.isdigit, text))


def _cell(value: Any, form: Format) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return integer(int(value))
    if pd.isna(value):
        return "–"
    if isinstance(value, str) and _numeric(value):
        return value.replace("-", "−") if value.startswith("-") else value
    if isinstance(value, Real) and not hasattr(value, "denominator"):
        return typeset((form.format if isinstance(form, str) else form)(float(value)))
    return str(value)


def _text(value: object) -> str:
    """Each dollar sign stands in an element of its own, where MathJax cannot pair it."""
    text = html.escape(str(value)).replace("$", "<span>$</span>")
    return UNBROKEN.sub(lambda found: found[0].replace(" ", "&nbsp;"), text)
