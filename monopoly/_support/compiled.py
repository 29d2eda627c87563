"""Compiling with numba.

numba drops a cached function when its own file changes, but not when a function that it calls
does. So the cache goes in a folder named after the source of all that compiled code can see.

With NUMBA_DISABLE_JIT=1 in the environment, all runs as plain Python, for a debugger.
"""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.cpython.unsafe import numbers
from platformdirs import user_cache_dir

from .digest import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
# All that a module with compiled code imports, however indirectly. A test holds it to that.
SOURCES = (
    "errors.py",
    "limits.py",
    "_support",
    "io",
    "chain",
    "board",
    "rules",
    "simulate",
    "games/engine",
)
CACHE = Path(
    numba.config.CACHE_DIR or user_cache_dir("monopoly", appauthor=False), source_digest(*SOURCES)
)

# Inner functions allocate nothing, so need no reference counts, and Python never calls them.
# Without these three options, games run nine times slower. They are private to numba, as its cache
# is, so pyproject.toml bounds its version.
_INNER = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def _plain_trailing_zeros(bits: int) -> Any:
    """How many of a word's lowest bits are 0."""
    return np.uint64((int(bits) & -int(bits)).bit_length() - 1)


trailing_zeros = _plain_trailing_zeros if numba.config.DISABLE_JIT else numbers.trailing_zeros


class _ForgivingCache(FunctionCache):
    """If a file in it is damaged, we compile again. If it cannot be written, we do without."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(OSError):
            super().save_overload(*entry)


def compiled(**options: object) -> Callable[[Function], Function]:
    """Compile a function that Python calls. It releases the GIL, and is cached if it can be."""

    def decorate(function: Function) -> Function:
        if numba.config.DISABLE_JIT:
            return np.errstate(over="ignore")(function)  # random numbers rely on wrapping round
        dispatcher = numba.njit(function, nogil=True, **options)
        with suppress(OSError):
            CACHE.mkdir(parents=True, exist_ok=True)
        if os.access(CACHE, os.W_OK):
            before = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(CACHE)
            vars(dispatcher)["_cache"] = _ForgivingCache(function)  # where cache=True puts its own
            numba.config.CACHE_DIR = before
        return dispatcher

    return decorate


def step(function: Function) -> Function:
    """Compile a function that only compiled code calls. It cannot make lists or arrays."""
    return numba.njit(forceinline=True, error_model="numpy", **_INNER)(function)


def large_step(function: Function) -> Function:
    """Like `step`, but not copied into each caller, which would make compiling far slower."""
    return numba.njit(forceinline=False, error_model="numpy", **_INNER)(function)


def calls_python(function: Function) -> Function:
    """Compile an inner function that has a `with objmode()` block, in which plain Python runs."""
    return numba.njit(function)


def announcing(message: str, *functions: object) -> AbstractContextManager[None]:
    """Inside it, `message` is printed once if any of these functions is not cached."""
    watched = list(functions)

    class Notice(event.Listener):
        def on_start(self, started: event.Event) -> None:
            if started.data["dispatcher"] in watched:
                print(message, file=sys.stderr)
                watched.clear()

        def on_end(self, _: event.Event) -> None:
            pass

    return event.install_listener("numba:compile", Notice())
