"""The package's layers, and its compiled code away from a writable checkout."""

import ast
import os
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import numba

import monopoly as mp
from monopoly._support import compiled
from monopoly._support.digest import source_digest

PACKAGE = Path(mp.__file__).parent
LAYERS = "errors limits _support stats io chain board rules simulate model sweeps money classroom"
LAYERS += " games looks plots interactive export report cli __main__"


def imports():
    """For each module, the package's modules that it imports, even in a function or for a type."""
    paths = {
        ".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p
        for p in PACKAGE.rglob("*.py")
    }
    graph = {name.removesuffix(".__init__"): set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name("." * node.level + (node.module or ""), name.rpartition(".")[0])
                found = {f"{base}.{each.name}" for each in node.names}
                graph[name.removesuffix(".__init__")] |= {f if f in graph else base for f in found}
    return {name: used - {"monopoly"} for name, used in graph.items() if name != "monopoly"}


def test_a_part_imports_only_from_those_above_it():
    graph, order = imports(), LAYERS.split()
    assert len(list(TopologicalSorter(graph).static_order())) > 40  # which refuses a cycle
    for name, used in graph.items():
        for other in used:
            assert order.index(other.split(".")[1]) <= order.index(name.split(".")[1]), (
                name,
                other,
            )
            if ".builder" in other or ".teaching" in other:  # which no notebook needs
                assert re.search(r"\.(builder|teaching|cli)\b", name), (name, other)


def test_no_part_reaches_into_another():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and re.match(
                "_(?!_|asdict|replace|fields)", node.attr
            ):
                own = ast.unparse(node.value) in ("self", "cls", "super()")
                assert own or f"self.{node.attr}" in path.read_text("utf-8"), (path, node.attr)


def test_parts_load_on_first_use():
    code = """if True:
        import sys, monopoly.cli, monopoly as mp
        assert "numpy" not in sys.modules and not hasattr(mp, "nothing")
        assert mp.Model().steady_state().size == 40 and callable(mp.Chain.read)
        assert not {"numba", "matplotlib", "bs4", "monopoly.io.tables"} & set(sys.modules)
        from monopoly import *
        assert set(mp.__all__) <= set(dir()) & set(dir(mp))
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_chapter_on_the_chain_loads_no_engine():
    code = """if True:
        import sys, monopoly.report.study
        assert not [name for name in sys.modules if name.startswith(("numba", "monopoly.games"))]
        import monopoly.report.notebook
        assert not {"numba", "monopoly.games.engine"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_compiling_is_announced_once(capsys):
    add = numba.njit(lambda a: a + 1)
    with compiled.announcing("wait", add):
        assert [add(1), add(2), numba.njit(lambda: 4)()] == [2, 3, 4]
    assert capsys.readouterr().err == "wait\n"


def test_the_cache_is_keyed_by_all_that_compiled_code_can_see():
    graph = imports()
    seen = {name for name, used in graph.items() if "monopoly._support.compiled" in used}
    seen -= {"monopoly.games.session"}  # which only announces the compiling
    while more := set().union(*(graph[name] for name in seen)) - seen:
        seen |= more
    covered = tuple(
        "monopoly." + part.removesuffix(".py").replace("/", ".") for part in compiled.SOURCES
    )
    assert "monopoly.limits" in seen and not [name for name in seen if not name.startswith(covered)]
    assert source_digest("limits.py") != source_digest("errors.py")


def test_a_game_in_plain_python_tells_the_same_story():
    code = """if True:
        import monopoly as mp

        class Eager(mp.Strategy):
            def bid(self, view, square):
                return super().bid(view, square) + 1

        players = [mp.Player(), mp.Player.strong(), mp.Player(caution=1), Eager()]
        for game in mp.Game(players=players), mp.Game(jackpot=True, decks="reshuffled", cash=400):
            print(game.story(seed=2, rounds=60).to_csv(), game.play(3, seed=1, rounds=40))
        print(mp.Model().simulate_games(20, batches=2, seed=1, dice_luck=False).round(9).to_csv())
        print(mp.Model().simulate(50, seed=1).tolist(), mp.Model().cover_times(2, 2, seed=1))
    """
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    plain = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert plain == subprocess.check_output(command) and b"bankrupt" in plain and b"hotel" in plain


def simulated(folder, **environment):
    code = "import monopoly as mp; print(mp.Model().simulate(1000, seed=1).max())"
    environment = {k: v for k, v in os.environ.items() if "CACHE" not in k} | environment
    return int(
        subprocess.check_output([sys.executable, "-B", "-c", code], cwd=folder, env=environment)
    )


def test_the_cache_notices_an_edit_elsewhere_and_can_be_done_without(tmp_path):
    copy = shutil.copytree(
        PACKAGE, tmp_path / "monopoly", ignore=shutil.ignore_patterns("__pycache__")
    )
    usual = mp.Model().simulate(1000, seed=1).max()
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert simulated(tmp_path, **cache) == usual and list(tmp_path.rglob("*.nbc"))
    for kind, damage in (("*.nbc", b"not a pickle"), ("*.nbi", b"")):
        for path in tmp_path.rglob(kind):
            path.write_bytes(damage)
        assert simulated(tmp_path, **cache) == usual
    alias = copy / "chain/alias.py"  # which the cached function, in another file, calls
    alias.write_text(
        alias.read_text("utf-8").replace("return chosen.outcomes[", "return 0 * chosen.outcomes["),
        "utf-8",
    )
    assert simulated(tmp_path, **cache) == 1000
    assert simulated(tmp_path, NUMBA_CACHE_DIR=str(alias)) == 1000  # a file stops even root
