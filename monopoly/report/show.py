"""A notebook's output: sentences, tables and figures that read well in Jupyter and in HTML."""

import html
import io
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display

from ..plots.style import STYLE
from .words import interval, plus_minus, typeset

DPI = 160
UNBROKEN = re.compile(r" ± |\([^\s()]+ to [^\s()]+\)")  # a margin or an interval, in a cell
Format = str | Callable[[Any], str]
plt.style.use(STYLE)


def say(*paragraphs: str | bool | None) -> None:
    """Show paragraphs of Markdown. A false one, as from `case and "..."`, is left out."""
    text = "\n\n".join(_unwrap(p) for p in paragraphs if isinstance(p, str) and p)
    if text:
        display({"text/markdown": text}, raw=True)


def figure(name: str, caption: str, alt: str) -> None:
    """Show the current figure. `name` names its file; `alt` describes it for a screen reader."""
    drawn = plt.gcf()
    png = io.BytesIO()
    drawn.set_dpi(DPI)
    if engine := drawn.get_layout_engine():
        engine.execute(drawn)
    with plt.rc_context({"figure.constrained_layout.use": False}):
        drawn.set_layout_engine(None)  # with one, saving would draw the whole figure twice
    drawn.savefig(png, dpi=DPI, metadata={"Software": None})
    plt.close(drawn)
    about: dict[str, Any] = {
        "figure": name,
        "image/png": {"width": round(drawn.get_figwidth() * 90)},
    }
    if any(map(_is_dense, drawn.axes)):
        about["dense"] = True  # too fine to shrink onto a phone
    data = {"image/png": b64encode(png.getvalue()).decode(), "text/plain": _unwrap(alt)}
    display(data, metadata=about, raw=True)
    display({"text/markdown": _unwrap(caption)}, metadata={"caption": True}, raw=True)


def table(
    rows: pd.DataFrame | pd.Series, caption: str, formats: Format | Mapping[Any, Format] = "{:,.4g}"
) -> None:
    """Show a table under a Markdown caption. `formats` is for floats: one, or one per column."""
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
    markup = f"<table><thead><tr>{corner}{head}</tr></thead>\n<tbody>{body}</tbody></table>"
    display({"text/markdown": _unwrap(caption)}, metadata={"caption": True}, raw=True)
    display({"text/html": markup}, metadata={"table": True}, raw=True)


def _is_dense(ax: Any) -> bool:
    """Whether a plot is read by its small print: labels within it, or a great many ticks."""
    return len(ax.texts) > 3 or len(ax.get_xticks()) + len(ax.get_yticks()) > 30


def _unwrap(text: str) -> str:
    return " ".join(text.split())


def _numeric(value: object) -> bool:
    text = str(value).replace("∞", "0")
    return len(text) < 32 and sum(map(str.isalpha, text)) < sum(map(str.isdigit, text))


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


def _cell(value: Any, form: Format) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}" if abs(int(value)) > 9999 else str(value)
    if pd.isna(value):
        return "–"
    if isinstance(value, str) and _numeric(value):
        return value.replace("-", "−") if value.startswith("-") else value
    if isinstance(value, Real) and not hasattr(value, "denominator"):
        return typeset((form.format if isinstance(form, str) else form)(value))
    return str(value)


def _text(value: object) -> str:
    """Each dollar sign stands in an element of its own, where MathJax cannot pair it."""
    text = html.escape(str(value)).replace("$", "<span>$</span>")
    return UNBROKEN.sub(lambda found: found[0].replace(" ", "&nbsp;"), text)
