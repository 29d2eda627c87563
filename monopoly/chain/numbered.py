"""The mathematics of a chain, on states numbered from 0 and plain arrays.

A distribution is a row vector x, and one step takes it to x P. Every chain, periodic or
reducible, has a long-run average `limit(x)` and a `head_start(x)` h, for which

    x P + x P^2 + ... + x P^n  =  n limit  +  h  -  h P^n.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..errors import within
from ..limits import MAX_EXACT_STATES, MAX_STORED
from . import solve
from .entries import ExactRows
from .solve import Transient


class NumberedChain:
    """A valid transition matrix. `exact` gives its rows as fractions, when they are wanted."""

    def __init__(self, matrix: sparse.csr_array, exact: Callable[[], ExactRows]) -> None:
        self.sparse = matrix
        self.matrix = solve.fastest(matrix)
        self.size: int = matrix.shape[0]
        self.exact = cache(exact)

    def __reduce__(self) -> tuple[Any, ...]:
        return NumberedChain, (self.sparse, self.exact().copy)  # a function made here cannot pickle

    def point(self, state: int) -> np.ndarray:
        """The distribution that is sure of one state."""
        x = np.zeros(self.size)
        x[state] = 1
        return x

    @cached_property
    def _transposed(self) -> solve.Matrix:
        return self.matrix.T

    def step(self, x: np.ndarray) -> np.ndarray:
        """x P, in floats or in fractions."""
        if x.dtype != object:
            return self._transposed @ x
        result = np.full(self.size, Fraction(0))
        for i in np.flatnonzero(x):
            for j, p in self.exact()[i].items():
                result[j] += x[i] * p
        return result

    @cached_property
    def classes(self) -> list[tuple[np.ndarray, bool]]:
        """Each communicating class, in order of first state, and whether it is closed."""
        count, label = csgraph.connected_components(self.sparse, connection="strong")
        source = np.repeat(label, np.diff(self.sparse.indptr))
        leaks = np.bincount(source[source != label[self.sparse.indices]], minlength=count)
        members = np.split(np.argsort(label, kind="stable"), np.bincount(label).cumsum()[:-1])
        return sorted(zip(members, (leaks == 0).tolist(), strict=True), key=lambda c: c[0][0])

    @cached_property
    def closed(self) -> list[np.ndarray]:
        return [members for members, closed in self.classes if closed]

    @cached_property
    def closed_class(self) -> np.ndarray:
        """For each state, the number of its closed class; -1 if it is transient."""
        return self._numbers(self.closed)

    @cached_property
    def transient(self) -> np.ndarray:
        return np.flatnonzero(self.closed_class < 0)

    def _numbers(self, sets: list[np.ndarray]) -> np.ndarray:
        numbers = np.full(self.size, -1)
        numbers[np.concatenate(sets)] = np.repeat(range(len(sets)), [len(s) for s in sets])
        return numbers

    @cached_property
    def periods(self) -> list[int]:
        """For each class, the greatest common divisor of its cycles' lengths; 0 with no cycle."""
        label = self._numbers([members for members, _ in self.classes])
        a, b = self.sparse.nonzero()
        same_class = label[a] == label[b]
        a = a[same_class]
        b = b[same_class]
        inside = sparse.csr_array((np.ones(len(a)), (a, b)), self.sparse.shape)
        roots = [members[0] for members, _ in self.classes]
        depth = csgraph.dijkstra(inside, indices=roots, unweighted=True, min_only=True).astype(int)
        periods = np.zeros(len(roots), int)
        np.gcd.at(periods, label[a], depth[a] + 1 - depth[b])
        return periods.tolist()

    @cached_property
    def period(self) -> int:
        return math.lcm(
            *(p for p, (_, shut) in zip(self.periods, self.classes, strict=True) if shut)
        )

    def reachable(self, sources: np.ndarray, moves: sparse.sparray | None = None) -> np.ndarray:
        """A mask of the states that `moves`, or else the chain, can reach from `sources`."""
        graph = self.sparse if moves is None else moves
        if not len(sources):
            return np.zeros(self.size, dtype=bool)
        return np.isfinite(csgraph.dijkstra(graph, indices=sources, unweighted=True, min_only=True))

    def closed_from(self, x: np.ndarray) -> list[np.ndarray]:
        """The closed classes in which the chain can end up, from the distribution x."""
        if len(self.closed) == 1:
            return self.closed
        reached = self.reachable(np.flatnonzero(x))
        return [members for members in self.closed if reached[members[0]]]

    def _busiest(self, weights: np.ndarray) -> np.ndarray:
        """The state of each closed class that has the most weight."""
        return np.array([members[weights[members].argmax()] for members in self.closed])

    @cached_property
    def shares(self) -> np.ndarray:
        """Each state's share of its closed class's steady state.

        That is its visits between two returns to an anchor. The anchor must be busy, or the
        visits overflow. If two steps do not find one, a run of half a million steps does.
        """
        recurrent = np.flatnonzero(self.closed_class >= 0)
        weights = self.step(self.step((self.closed_class >= 0).astype(float)))
        anchors = self._busiest(weights)
        others = np.setdiff1d(recurrent, anchors, assume_unique=True)
        system = Transient(self.matrix, others)
        if not system.quick:
            run = Transient(self.matrix, recurrent, stopping=2 / solve.TRUSTED_STAY)
            weights[recurrent] = run.left(np.ones(len(recurrent)))
            anchors = self._busiest(weights)
            others = np.setdiff1d(recurrent, anchors, assume_unique=True)
            system = Transient(self.matrix, others)
        visits = np.zeros(self.size)
        visits[anchors] = 1
        visits[others] = system.left(self.step(visits)[others])
        visits /= max(visits.max() / 1e150, 1)  # so that their sum is finite
        visits[recurrent] /= self._by_class(visits)[self.closed_class[recurrent]]
        return visits

    def exact_shares(self, members: np.ndarray) -> np.ndarray:
        """The steady state of one closed class, in fractions."""
        within("exact=True: states", len(members), MAX_EXACT_STATES)
        visits = np.full(self.size, Fraction(0))
        others = members[1:]
        visits[members[0]] += 1
        visits[others] = solve.exactly(self.exact, others, self.step(visits)[others], left=True)
        return visits / visits.sum()

    def _by_class(self, x: np.ndarray) -> np.ndarray:
        return np.bincount(self.closed_class + 1, x)[1:]

    @cached_property
    def membership(self) -> np.ndarray:
        """[state, closed class]: whether the one is in the other."""
        within("states × closed classes", self.size * len(self.closed), MAX_STORED)
        return self.closed_class[:, None] == np.arange(len(self.closed))

    @cached_property
    def until_closed(self) -> Transient:
        return Transient(self.matrix, self.transient)

    def limit(self, x: np.ndarray) -> np.ndarray:
        """The long-run share of time in each state, starting from x."""
        if len(self.closed) == 1:
            return self.shares * x.sum()
        visits = np.zeros(self.size)
        visits[self.transient] = self.until_closed.left(x[self.transient])
        return self.shares * self._by_class(x + self.step(visits))[self.closed_class]

    @cached_property
    def _until_anchor(self) -> tuple[np.ndarray, Transient]:
        others = np.setdiff1d(np.arange(self.size), self._busiest(self.shares))
        return others, Transient(self.matrix, others)

    def head_start(self, x: np.ndarray) -> np.ndarray:
        """The h with h (I - P) = x P - limit whose own limit is zero."""
        (others, system) = self._until_anchor
        h = np.zeros(self.size)
        h[others] = system.left((self.step(x) - self.limit(x))[others])
        return h - self.limit(h)

    def excess(self, values: np.ndarray, limit: np.ndarray) -> np.ndarray:
        """By start, the endless sum of `values` less their `limit` mean, up to a constant."""
        (others, system) = self._until_anchor
        total = np.zeros(values.shape)
        total[others] = system.right((values - limit @ values)[others])
        return total

    def backward_until(self, ends: np.ndarray) -> sparse.csr_array:
        """The moves, each turned round, without those that leave one of the states `ends`."""
        moving = np.ones(self.size)
        moving[ends] = 0
        backward = sparse.csr_array((sparse.diags_array(moving) @ self.sparse).T)
        backward.eliminate_zeros()
        return backward

    def before(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The other states that are sure to reach `targets`, and a mask of those that are not."""
        backward = self.backward_until(targets)
        unsure = self.reachable(np.flatnonzero(~self.reachable(targets, backward)), backward)
        return np.setdiff1d(np.flatnonzero(~unsure), targets), unsure
