"""The look that all figures share."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator

from ..errors import InputError, expect
from ..looks import ACCENT, CONTRAST, GREY, HEAT, INK, SPARE
from ..model import Model
from ..rules.naming import squares_of

WIDTH = 8.0
HEAT_MAP = LinearSegmentedColormap.from_list("heat", HEAT).with_extremes(bad="white")
OTHER_SCRIPTS = re.compile(  # fonts to fall back on, for letters that matplotlib's own lacks
    r"Noto Sans (CJK \w+|Thai|Devanagari|Bengali|Tamil|Ethiopic)|Droid Sans Fallback"
    r"|Microsoft YaHei|Yu Gothic|Malgun Gothic|Nirmala UI|Leelawadee UI|Arial Unicode MS"
)
FALLBACKS = sorted(
    {font.name for font in fontManager.ttflist if OTHER_SCRIPTS.fullmatch(font.name)}
)
logging.getLogger("matplotlib.font_manager").addFilter(  # a fallback need not have a bold face
    lambda record: not OTHER_SCRIPTS.search(record.getMessage())
)
STYLE: Any = {
    "font.family": ["sans-serif", *FALLBACKS],
    "figure.figsize": (WIDTH, 4.2),
    "figure.constrained_layout.use": True,
    "font.size": 11.5,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[ACCENT, CONTRAST, INK, *SPARE[2:]]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "lines.linewidth": 2,
}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
COMMAS = FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))


@contextmanager
def _style() -> Iterator[None]:
    """Puts back only what it set. A notebook's backend loads during the first plot, and
    matplotlib's own context would undo its settings too, so that no later plot showed."""
    before: Any = {key: plt.rcParams[key] for key in STYLE}
    plt.rcParams.update(STYLE)
    try:
        yield
    finally:
        plt.rcParams.update(before)


styled = _style()  # as a decorator: the style holds during one call


def percentages(axis: Axis) -> None:
    """Label an axis of shares in percent, with no more decimals than its ticks need."""

    def label(value: float, _: object) -> str:
        ticks = axis.get_majorticklocs() if axis.get_scale() == "linear" else [value]
        decimals = max(len(f"{100 * t:.8f}".rstrip("0").partition(".")[2]) for t in ticks)
        return f"{100 * value:z.{decimals}f}%".replace("-", "−")

    axis.set_major_formatter(FuncFormatter(label))
    axis.set_minor_formatter(NullFormatter())


def decades(axis: Axis) -> None:
    """On a long logarithmic axis, minor ticks only blur; and on y, powers need no formula."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log" and high > 5000 * low:
        axis.set_minor_locator(NullLocator())
        if axis.axes.yaxis is axis:
            axis.set_major_formatter(lambda y, _: "10" + f"{np.log10(y):z.0f}".translate(RAISED))


def log_ticks(ax: Axes) -> None:
    """On a logarithmic x axis, put ticks at 2 and 5 as well as at powers of ten, if they fit."""
    low, high = ax.get_xlim()
    if ax.get_xscale() == "log" and high < 200 * low:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_minor_formatter(NullFormatter())


def axes(ax: Axes | None, height: float = 4.2) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=(WIDTH, height))[1]


def plain(text: object) -> str:
    """Text that matplotlib will not take for a formula."""
    return str(text).replace("$", r"\$")


def darker(colour: str) -> tuple[float, ...]:
    """A colour dark enough for text on white."""
    rgb = np.array(to_rgb(colour))
    return tuple(rgb * min(1, 0.45 / max(rgb @ [0.3, 0.6, 0.1], 0.01)))


def answer(model: Model, series: Any) -> Any:
    """What to plot: `series`, or else the steady state."""
    expect("model", model, Model)
    return model.steady_state() if series is None else series


def by_square(model: Model, series: Any) -> np.ndarray:
    """One float for each square, in board order."""
    labels = list(model.board.labels)
    if isinstance(series, pd.Series) and series.index.isin(labels).all():
        series = series.reindex(labels)
    elif isinstance(series, pd.Series) and series.index.isin(list(squares_of(model.moves))).all():
        series = model.by_square(series)
    values = np.asarray(series, dtype=float)
    if values.shape != (len(labels),):
        raise InputError(f"series: {values.size} values do not fit {len(labels)} squares")
    return values


def are_shares(values: Any) -> bool:
    """Shares of one step add up to about 1. Visits and rents add up to more."""
    return bool(np.nansum(np.abs(values)) <= 2)


def subject(series: Any) -> str:
    """What a model's answer says that it counts, without the rules."""
    words = str(getattr(series, "name", None) or "").partition(" (")[0]
    return words[:1].upper() + words[1:]


def label_ends(ax: Axes, ends: list[tuple[float, float, str, str]]) -> None:
    """Write each (x, y, text, colour) to the right of its point, moved just clear of the others."""
    ax.autoscale_view()
    figure: Any = ax.get_figure(root=True)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    points = 72 / figure.dpi
    heights = [ax.transData.transform((x, y))[1] * points for x, y, *_ in ends]
    order = np.argsort(heights, kind="stable")
    spacing = 13 * np.arange(len(ends))
    wanted = np.array(heights)[order] - spacing  # halfway between pushing up and pushing down
    placed = (
        np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]
    ) / 2 + spacing
    for k, height in zip(order, placed, strict=True):
        x, y, text, colour = ends[k]
        ax.annotate(
            plain(text),
            (x, y),
            (5, height - heights[k]),
            textcoords="offset points",
            va="center",
            color=darker(colour),
            fontsize=10.5,
            annotation_clip=False,
        )


def mark(ax: Axes, marks: dict[str, float]) -> None:
    """Dotted vertical lines, named above the plot. Names that would collide are stacked."""
    ax.autoscale_view()
    figure: Any = ax.get_figure(root=True)
    placed: list[tuple[float, float, int]] = []
    for text, x in sorted(marks.items(), key=lambda item: item[1]):
        ax.axvline(x, color=GREY, linewidth=1, linestyle=":", zorder=0)
        middle = ax.transData.transform((x, 1))[0] * 72 / figure.dpi
        half = 3.6 * len(text)
        taken = {line for other, reach, line in placed if abs(other - middle) < reach + half}
        line = min(set(range(len(marks))) - taken)
        placed.append((middle, half, line))
        place: Any = {"xycoords": ax.get_xaxis_transform(), "textcoords": "offset points"}
        ax.annotate(plain(text), (x, 1), (0, 4 + 13 * line), ha="center", size=10, **place)
    if placed and (title := ax.get_title("left")):
        ax.set_title(title, loc="left", pad=21 + 13 * max(line for *_, line in placed))


@styled
def panels(*titles: str, columns: int = 1, height: float = 4.2, **shared: Any) -> list[Axes]:
    """The Axes of one new figure, one for each title. `shared` goes to `pyplot.subplots`.

    >>> left, right = mp.plots.panels("Before", "After", columns=2, sharey=True)
    """
    rows = -(-len(titles) // columns)
    grid = plt.subplots(rows, columns, figsize=(WIDTH, height), squeeze=False, **shared)[1]
    for ax, title in zip(grid.flat, titles, strict=False):
        ax.set_title(plain(title))
    return list(grid.flat[: len(titles)])


def written(ax: Axes, values: pd.DataFrame, texts: pd.DataFrame, **colours: Any) -> None:
    """A heat map with its entries written in. A missing value is left white."""
    import seaborn  # which takes a second

    room = 0.75 * 72 * ax.bbox.width / ax.figure.dpi / len(values.columns)  # points for one entry
    longest = max(map(len, texts.to_numpy()[values.notna().to_numpy()]), default=1)
    seaborn.heatmap(
        values.astype(float),
        annot=texts.to_numpy(),
        fmt="",
        annot_kws={"size": min(11, room / (0.62 * longest))},
        xticklabels=list(map(plain, values.columns)),
        yticklabels=list(map(plain, values.index)),
        linewidths=0.5,
        linecolor="#e6e9ed",
        cbar=False,
        ax=ax,
        **colours,
    )
    ax.set(xlabel="", ylabel="")
    ax.tick_params(length=0)
    ax.tick_params(axis="y", rotation=0)
