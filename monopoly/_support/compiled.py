"""Compiling with numba.

numba drops a cached function when its own file changes, but not when a function that it calls
does. So the cache goes in a folder named after the source of all that compiled code may call.
"""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from platformdirs import user_cache_dir

from .digest import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
CACHE = Path(
    numba.config.CACHE_DIR or user_cache_dir("monopoly", appauthor=False),
    source_digest("_support", "chain", "rules", "simulate", "games/engine"),
)

# Inner functions allocate nothing, so need no reference counts, and Python never calls them.
# Without these three options, games run nine times slower.
_INNER = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def compiled(**options: object) -> Callable[[Function], Function]:
    """Compile a function that Python calls. It releases the GIL, and is cached if it can be."""

    def decorate(function: Function) -> Function:
        with suppress(OSError):
            CACHE.mkdir(parents=True, exist_ok=True)
        before = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(CACHE)
        dispatcher = numba.njit(function, nogil=True, cache=os.access(CACHE, os.W_OK), **options)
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
