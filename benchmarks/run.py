"""Our speed beside a peer's, in one run. `make bench` prints what docs/performance.md records."""

import dataclasses
import json
import os
import platform
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import quantecon

import monopoly as mp

PYDTMC = Path(".venv-pydtmc/bin/python").absolute()
Work = Callable[[], Any]


def seconds(repeats: int, *works: Work) -> list[tuple[float, Any]]:
    """The median time of each work, and its answer. They take turns, to share any noise."""
    times = np.zeros((repeats, len(works)))
    answers = {}
    for k, j in np.ndindex(times.shape):
        start = time.perf_counter()
        answers[j] = works[j]()
        times[k, j] = time.perf_counter() - start
    return list(zip(np.median(times, axis=0), answers.values(), strict=True))


def peak(work: Work) -> str:
    """The most memory that Python and numpy hold at once. Compiled libraries add to it unseen."""
    tracemalloc.start()
    work()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / 1e6:,.1f} MB"


def show(time: float) -> str:
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.3g} ms"


def long_board(size: int) -> mp.Board:
    """The US board repeated, with one each of Go, Jail and Go To Jail."""
    us = mp.Board.read("us")
    squares = [*us.squares]
    for i in range(40, size):
        square = us.squares[i % 40]
        kind = "plain" if square.kind in ("go", "jail", "go_to_jail") else square.kind
        squares.append(dataclasses.replace(square, name=f"Square {i}", kind=kind))
    return dataclasses.replace(us, squares=squares)


class SpeedDie(mp.Rules):
    """As in chapter 8, with the Bus's move chosen at random, and triples to any property."""

    def is_double(self, faces: tuple[Any, ...]) -> bool:
        return faces[0] == faces[1] != faces[2]

    def move(self, state: mp.State, faces: tuple[Any, ...]) -> Any:
        a, b, speed = faces
        if a == b == speed:
            return {mp.Card(to=i): 1 / len(self.board.properties) for i in self.board.properties}
        if speed == "bus":
            return {mp.Card(by=k): n / 3 for k, n in Counter([a, b, a + b]).items()}
        if speed == "mr":
            return [mp.Card(by=a + b), mp.Card(nearest="property")]
        return super().move(state, faces)


class Buyer(mp.Strategy):
    """The default player's buying and bidding, in Python."""

    def buys(self, view: Any, square: str) -> bool:
        return view.cash - 200 >= view.price(square)

    def bid(self, view: Any, square: str) -> float:
        return min(view.price(square), view.cash - 200)


def python(code: str) -> list[float]:
    """What a new process prints."""
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def plain_settling_time(matrix: np.ndarray, squares: np.ndarray, final: np.ndarray) -> int:
    x = np.eye(len(matrix))[0]
    total = np.zeros(len(matrix))
    last = 0
    for n in range(1, 3144):
        x = x @ matrix
        total += x
        if (np.argsort(np.bincount(squares, total)) != final).any():
            last = n
    return last + 1


def contests(folder: Path) -> Iterator[tuple[str, Work, Work, int, float]]:
    """Each gives a name, our way, the other way, repeats and a tolerance."""
    m = mp.Model()
    rolls = 10**7
    matrix, large = (np.array(x.chain().matrix) for x in (m, mp.Model(long_board(1200))))
    squares = np.array([state.square for state in m.states])
    final = np.argsort(m.steady_state().to_numpy())
    peer = quantecon.MarkovChain(matrix)
    paths = []

    def peer_simulation() -> float:
        paths[:] = [peer.simulate(rolls, 0, random_state=1)]
        return paths[0][-1]

    peer_simulation()
    shares = np.bincount(squares[paths[0]]) / rolls
    yield (
        "`simulate`, 10⁷ rolls | QuantEcon",
        lambda: m.simulate(rolls, seed=1) / rolls,
        lambda: (peer_simulation(), shares)[1],
        5,
        5e-4,
    )
    for array, repeats in ((matrix, 200), (large, 1)):
        yield (
            f"`Chain(P).steady_state()`, {len(array):,} states | QuantEcon",
            lambda array=array: mp.Chain(array).steady_state(),
            lambda array=array: quantecon.MarkovChain(array).stationary_distributions[0],
            repeats,
            1e-12,
        )
    np.save(saved := folder / "matrix.npy", matrix)
    ours = "import monopoly; print(monopoly.Model().chain().steady_state().tolist())"
    theirs = (
        f"import numpy, quantecon; chain = quantecon.MarkovChain(numpy.load({str(saved)!r}));"
        "print(chain.stationary_distributions[0].tolist())"
    )
    yield (
        "a new process: import, build, solve | QuantEcon",
        lambda: python(ours),
        lambda: python(theirs),
        5,
        1e-12,
    )
    yield (
        "`settling_time()` | a loop that ranks each roll",
        m.settling_time,
        lambda: plain_settling_time(matrix, squares, final),
        30,
        0,
    )
    yield (
        "`visits(10**9)` | `visits(10**3)`",
        lambda: m.visits(10**9) / 10**9,
        lambda: m.visits(10**3) / 10**3,
        100,
        1e-4,
    )
    piles = {"rolls": 16_000, "games": 50, "seed": 1, "decks": "piles"}
    yield (
        "`simulate_games(..., dice_luck=False)`, 8 × 10⁷ rolls | the same with its luck",
        lambda: m.simulate_games(**piles, dice_luck=False).mean() / 16_000,
        lambda: m.simulate_games(**piles).mean() / 16_000,
        5,
        2e-4,
    )
    m.expected_cover_time("orange")
    yield (
        "`expected_cover_time()` | one thread",
        lambda: m.expected_cover_time(progress=False),
        lambda: m.expected_cover_time(threads=1, progress=False),
        3,
        0,
    )


def against_pydtmc(folder: Path) -> Iterator[str]:
    """PyDTMC needs numpy 1, so it times itself, in the environment that `make bench` gives it."""
    matrix = mp.Model(jail="stay").chain().matrix.to_numpy()  # it needs an irreducible chain
    names = [f"s{k}" for k in range(len(matrix))]
    steps = mp.Chain(matrix, names).simulate(10**6, "s0", seed=1).tolist()
    np.savez(folder / "given.npz", matrix=matrix, names=names, steps=steps)
    subprocess.run([PYDTMC, Path(__file__).with_name("pydtmc_side.py"), folder], check=True)
    theirs = np.load(folder / "answers.npz")
    works: dict[str, Work] = {
        "all passage times, 120 states": lambda: mp.Chain(matrix, names).passage_times().to_numpy(),
        "`Chain.fit`, 10⁶ steps": lambda: mp.Chain.fit(steps, names).matrix.to_numpy(),
    }
    for k, (name, work) in enumerate(works.items()):
        memory = peak(work)
        ((a, answer),) = seconds(7, work)
        b = theirs["times"][k]
        apart = ~np.eye(len(matrix), dtype=bool)  # its diagonal of passage times is zero
        if not np.allclose(answer[apart], theirs[f"arr_{k}"][apart]):
            sys.exit(f"The answers differ: {name}")
        yield row(f"{name} | PyDTMC", a, b, [memory, "–"])


def whole_games() -> Iterator[str]:
    game = mp.Game()
    games = 100_000
    rolls = 10**8
    played = game.play(games, seed=1).rolls.sum()
    (one, _), (two, _), (bare, _) = seconds(
        5,
        lambda: game.play(games, seed=1, threads=1),
        lambda: game.play(games, seed=1, threads=2),
        lambda: game.model.simulate(rolls, seed=1),
    )
    memory = [peak(lambda: game.play(games, seed=1)), "–"]
    name = f"10⁵ games of four, {played:,} rolls | `simulate`, as many rolls"
    yield row(name, one, bare * played / rolls, memory)
    yield row("the same on two threads | one thread", two, one, memory)

    mixed = game.replace(players=[Buyer(), *game.players[1:]])
    (python_seat, theirs), (compiled, ours) = seconds(
        5, lambda: mixed.play(10_000, seed=1), lambda: game.play(10_000, seed=1, threads=1)
    )
    if not ours.equals(theirs):
        sys.exit("The answers differ: a strategy in Python")
    name = "10⁴ games, one seat buying and bidding in Python | all compiled, one thread"
    yield row(name, python_seat, compiled, ["–", "–"])


def row(name: str, ours: float, theirs: float, memory: list[str]) -> str:
    cells = [name, show(ours), show(theirs), f"{theirs / ours:.3g}×", *memory]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    print(
        f"{os.cpu_count()} cores, Python {platform.python_version()}, numpy {np.__version__},",
        end=" ",
    )
    print(f"QuantEcon {quantecon.__version__}\n")
    print("| work | baseline | ours | theirs | ratio | our peak | their peak |")
    print("|---|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        for name, ours, theirs, repeats, tolerance in contests(Path(folder)):
            memory = [peak(ours), peak(theirs)]  # which also warms both up
            memory = ["–", "–"] if "process" in name else [peak(ours), memory[1]]
            (a, answer), (b, other) = seconds(repeats, ours, theirs)
            if not np.allclose(answer, other, rtol=0, atol=tolerance):
                sys.exit(f"The answers differ: {name}")
            print(row(name, a, b, memory), flush=True)
        print(*against_pydtmc(Path(folder)), *whole_games(), sep="\n")

    m = mp.Model()
    print("\n| work | time | peak |\n|---|--:|--:|")
    guides: dict[str, Work] = {
        "change a rule and solve": lambda: m.replace(jail="stay").steady_state()
    }
    guides["sweep 100 decks"] = lambda: mp.sweep(
        {
            k: mp.Model(m.board.with_deck("chance", [*m.board.decks["chance"], mp.Card(copies=k)]))
            for k in range(1, 101)
        }
    )
    three_dice = (6, 6, [1, 2, 3, "bus", "mr", "mr"])
    guides["build and solve with the Speed Die"] = lambda: mp.Model(
        dice=three_dice, rules=SpeedDie()
    ).steady_state()
    for size in (200, 500, 1000, 2000):
        board = long_board(size)
        guides[f"build and solve {size:,} squares"] = lambda b=board: mp.Model(b).steady_state()
    for rolls in (10**6, 10**8):
        guides[f"simulate {rolls:,} rolls"] = lambda n=rolls: m.simulate(n, seed=1)
    for name, work in guides.items():
        print(f"| {name} | {show(seconds(7, work)[0][0])} | {peak(work)} |")


if __name__ == "__main__":
    main()
