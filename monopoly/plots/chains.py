"""Pictures of any chain."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.patches import Circle, FancyArrowPatch

from .. import looks
from ..chain import Chain
from ..errors import choice, expect, within
from .labels import written
from .style import HEAT_MAP, axes, panels, plain, styled

FEW = 12  # states that can each be named
LINE = 21  # or so many, in a row


def _short(chance: Fraction) -> str:
    return str(chance) if chance.denominator < 1000 else f"{float(chance):.2g}"


@styled
def matrix(
    chain: Chain,
    by: str = "rows",
    key: bool = True,
    ax: Axes | None = None,
    marks: Collection[Any] = (),
) -> Axes:
    """The matrix as a picture; impossible moves are white. `key` adds the colour scale.

    On a chain too large to name every state, those among `marks` are named.

    >>> ax = mp.plots.matrix(m.chain())
    """
    expect("chain", chain, Chain)
    by = choice("by", by, ["rows", "columns"])
    few = len(chain.states) <= FEW
    ax = axes(ax, 4.2 if few else 6.6)
    flip = np.transpose if by == "columns" else np.asarray
    values = flip(chain.matrix.to_numpy())
    if few:
        table = pd.DataFrame(values, chain.states, chain.states)
        texts = pd.DataFrame(flip(chain.fractions().map(_short).to_numpy()))
        written(ax, table[table > 0], texts, cmap=HEAT_MAP, vmin=0)
    else:
        shown = np.ma.masked_equal(values, 0)
        image = ax.imshow(shown, cmap=HEAT_MAP, norm=LogNorm(1e-4, 1), interpolation="nearest")
        ax.spines[:].set_visible(True)
        if named := {k: plain(s) for k, s in enumerate(chain.states) if s in marks}:
            ax.secondary_xaxis("top").set_xticks(list(named), named.values())
            ax.secondary_yaxis("right").set_yticks(list(named), named.values())
        if key:
            ax.figure.colorbar(image, ax=ax, shrink=0.7, label="Chance of the move")
    sides = ("To", "From") if by == "rows" else ("From", "To")
    ax.set(xlabel=f"{sides[0]} state", ylabel=f"{sides[1]} state")
    return ax


@styled
def matrices(chains: Mapping[str, Chain], by: str = "rows") -> list[Axes]:
    """Several matrices on one colour scale, each under its title.

    >>> axes = mp.plots.matrices(mp.classroom.factors(m))
    """
    axs = panels(*chains, columns=2, height=3.6 * -(-len(chains) // 2), sharex=True, sharey=True)
    for ax, chain in zip(axs, chains.values(), strict=True):
        matrix(chain, by, key=False, ax=ax).label_outer()
    if axs[0].images:
        axs[0].figure.colorbar(axs[0].images[0], ax=axs, shrink=0.5, label="Chance of the move")
    return axs


@styled
def diagram(chain: Chain, ax: Axes | None = None) -> Axes:
    """An arrow for each move, with its chance. A walk on a line is a line; other chains, a circle.

    >>> ax = mp.plots.diagram(weather)
    """
    expect("chain", chain, Chain)
    size = len(chain.states)
    within("diagram: states (try plots.matrix)", size, LINE)
    chances = chain.fractions().to_numpy()
    numeric = pd.api.types.is_numeric_dtype(chain.states)
    order = np.argsort(chain.states) if numeric else np.arange(size)
    if line := _line(chances != 0, order):
        places = np.column_stack([1.3 * np.argsort(line), np.zeros(size)])
        outward = np.tile([0.0, 1.0], (size, 1))
        radius = 0.32
        bow = 0.45
        outward[line[0]] = (-1, 0)
        outward[line[-1]] = (1, 0)
        ax = axes(ax, 2.4)
        font = min(10.5, 120 / size)
    else:
        within("diagram: states (try plots.matrix)", size, FEW)
        angles = np.pi / 2 + np.pi / size * (size % 2 == 0) - np.argsort(order) * 2 * np.pi / size
        places = outward = np.column_stack([np.cos(angles), np.sin(angles)])
        ax = axes(ax)
        font = 10.5
        radius = min(0.32, 1.5 / size)
        bow = 0.2
    nodes = [Circle(tuple(p), radius, fc=looks.HEAT[0], ec=looks.INK, zorder=3) for p in places]
    centred: Any = {"ha": "center", "va": "center", "size": font}
    for node, (x, y), state in zip(nodes, places, chain.states, strict=True):
        ax.add_patch(node)
        ax.text(x, y, plain(state).replace(" ", "\n"), zorder=4, **centred)
    arrow: Any = {"arrowstyle": "-|>", "mutation_scale": 1.3 * font, "color": looks.GREY, "lw": 1.2}
    spots = [*places]
    for i, j in np.argwhere(chances != 0):
        a = places[i]
        b = places[j]
        out = outward[i]
        bend = bow if chances[j, i] else 0
        along = 0.27 if np.hypot(*(a - b)) > 1.8 else 0.5
        if i == j:
            side = radius * 0.55 * np.array([out[1], -out[0]])
            bend = 1.5
            b = a + 0.8 * radius * out + side
            a = a + 0.8 * radius * out - side
        control = (a + b) / 2 + bend * np.array([a[1] - b[1], b[0] - a[0]])
        ends: Any = {} if i == j else {"patchA": nodes[i], "patchB": nodes[j]}
        curve = f"arc3,rad={-bend}"
        ax.add_patch(FancyArrowPatch(tuple(a), tuple(b), connectionstyle=curve, **ends, **arrow))
        spot = (1 - along) ** 2 * a + 2 * along * (1 - along) * control + along**2 * b
        aside = (0, 0.2 if b[0] > a[0] or not bend else -0.2) if line else (0, 0)
        spots.append(spot + (0.2 * out if i == j else aside))
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        ax.text(spots[-1][0], spots[-1][1], _short(chances[i, j]), bbox=backing, **centred)
    low = np.minimum(np.min(spots, axis=0) - 0.15, places.min(axis=0) - radius - 0.08)
    high = np.maximum(np.max(spots, axis=0) + 0.15, places.max(axis=0) + radius + 0.08)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    return ax


def _line(moves: np.ndarray, order: np.ndarray) -> list[int]:
    """The states from end to end, if each is linked only to its neighbours; otherwise nothing."""
    links = (moves | moves.T) & ~np.eye(len(moves), dtype=bool)
    line = [i for i in order if links[i].sum() <= 1][:1]
    while line and len(onward := np.setdiff1d(np.flatnonzero(links[line[-1]]), line)) == 1:
        line.append(onward[0])
    return line if len(line) == len(moves) and links.sum() == 2 * len(line) - 2 else []
