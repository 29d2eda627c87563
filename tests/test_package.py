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
import numpy as np

import monopoly as mp
from monopoly._support import compiled
from monopoly.chain import walk

PACKAGE = Path(mp.__file__).parent
LAYERS = "errors _support io chain board rules simulate model money classroom games _moved"
LAYERS += " looks plots interactive export report cli __main__"


def run_time_nodes(node):
    """Its syntax, without the imports that only a type checker makes."""
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from run_time_nodes(child)


def imports():
    """For each module, the package's modules that it imports, even inside a function."""
    paths = {
        ".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p
        for p in PACKAGE.rglob("*.py")
    }
    graph = {name.removesuffix(".__init__"): set() for name in paths}
    for name, path in paths.items():
        for node in run_time_nodes(ast.parse(path.read_text("utf-8"))):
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
            assert ".builder" not in other or ".builder" in name or name == "monopoly.cli"


def test_no_part_reaches_into_another():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and re.match("_(?!_|asdict|replace)", node.attr):
                own = ast.unparse(node.value) in ("self", "cls", "super()")
                assert own or f"self.{node.attr}" in path.read_text("utf-8"), (path, node.attr)


def test_parts_load_on_first_use():
    code = """if True:
        import sys, monopoly.cli, monopoly as mp
        assert "numpy" not in sys.modules and not hasattr(mp, "nothing")
        assert mp.model.Model is mp.Model and callable(mp.explorer)
        assert "numba" not in sys.modules and "matplotlib" not in sys.modules
        from monopoly import *
        assert set(mp.__all__) <= set(dir()) & set(dir(mp))
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_compiling_is_announced_once(capsys):
    add = numba.njit(lambda a: a + 1)
    with compiled.announcing(add, "wait"):
        assert [add(1), add(2), numba.njit(lambda: 4)()] == [2, 3, 4]
    assert capsys.readouterr().err == "wait\n"


def test_our_random_numbers_are_numpys():
    rng, chain = np.random.default_rng(7), mp.Chain(np.full((4096, 4096), 1 / 4096))
    path = walk.walk(chain.numbered.sparse, 0, 1000, rng)  # which leaves `rng` where it was
    assert path.tolist() == ((rng.random(1000) * 2**53).astype(np.int64) % 4096).tolist()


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
    assert simulated(tmp_path) == usual
    (before,) = copy.glob("__pycache__/numba-*")
    assert list(before.rglob("*.nbc"))
    with open(copy / "simulate/roll.py", "a", encoding="utf-8") as file:
        file.write("# an edit\n")
    code = "import monopoly._support.compiled as c; print(c.cache_folder().name)"
    after = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True)
    assert after.strip() != before.name and not before.exists()

    shutil.rmtree(copy / "__pycache__")
    for folder in (copy, copy / "chain", copy / "simulate"):  # a file in the way stops even root
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()
    nowhere = str(copy / "__pycache__")
    assert simulated(tmp_path, HOME=nowhere, USERPROFILE=nowhere) == usual
