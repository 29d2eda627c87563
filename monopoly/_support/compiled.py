"""numba, with a cache that is never stale and never needs a place to write.

numba drops a cached function when its own file changes, but not when a function that it calls
does. So the cache goes in a folder named after the source of the whole computing part.
"""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import numba
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])
PACKAGE = Path(__file__).parents[1]
SOURCES = ["_support", "chain", "rules", "simulate", "games/engine"]  # what compiled code may call
LONGEST_NAME = 120  # that numba adds to the folder's path, which Windows limits to 260 characters


@cache
def cache_folder() -> Path | None:
    """The first that can be written: under NUMBA_CACHE_DIR, the package, or the user's cache."""
    files = [path for part in SOURCES for path in sorted((PACKAGE / part).glob("*.py"))]
    name = "numba-" + hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]
    own = PACKAGE / "__pycache__"
    users = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "monopoly")
    bases = [own, users] if users.is_absolute() else [own]
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        bases.insert(0, Path(chosen))
    for base in bases:
        try:
            (base / name).mkdir(parents=True, exist_ok=True)
            trial = base / name / uuid4().hex.ljust(LONGEST_NAME, "_")
            trial.touch()
            trial.unlink()
        except OSError:
            continue
        for stale in set(own.glob("numba-*")) - {own / name}:
            shutil.rmtree(stale, ignore_errors=True)
        return base / name
    return None


class _OptionalCache(FunctionCache):
    """A cache is only a convenience. If its files are damaged or its disk is full, we go on."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)


def compiled(**options: Any) -> Callable[[Function], Function]:
    """Compile a function that Python calls. It releases the GIL, and is cached where it can be."""

    def decorate(function: Function) -> Function:
        dispatcher = numba.njit(nogil=True, **options)(function)
        if folder := cache_folder():
            before = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(folder)
            with suppress(RuntimeError):  # numba cannot write there after all
                vars(dispatcher).update(_cache=_OptionalCache(function))  # as cache=True would
            numba.config.CACHE_DIR = before
        return dispatcher

    return decorate


# Inner functions allocate nothing, so need no reference counts, and Python never calls them.
_INNER = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def step(function: Function) -> Function:
    """Compile a function that only compiled code calls. It cannot make lists or arrays."""
    return numba.njit(forceinline=True, error_model="numpy", **_INNER)(function)


def large_step(function: Function) -> Function:
    """Like `step`, but not copied into each caller, which would make compiling slow."""
    return numba.njit(forceinline=False, error_model="numpy", **_INNER)(function)


def calls_python(function: Function) -> Function:
    """Compile an inner function that has a `with objmode()` block, in which plain Python runs."""
    return numba.njit(function)


def announcing(function: Any, message: str) -> AbstractContextManager[None]:
    """Inside it, `message` is printed once if a function, or one of several, is not cached."""
    watched = list(function) if isinstance(function, tuple) else [function]

    class Notice(event.Listener):
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] in watched:
                print(message, file=sys.stderr)
                watched.clear()

        def on_end(self, _: Any) -> None:
            pass

    return event.install_listener("numba:compile", Notice())
