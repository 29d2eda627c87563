"""Ctrl-C during compiled code that calls back into Python."""

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE = 1.0  # seconds


@contextmanager
def stopping_gently(stop: Callable[[], None]) -> Iterator[None]:
    """Inside it, Ctrl-C calls `stop`, and KeyboardInterrupt is raised once the work has returned.

    numba can crash if that is raised while it passes values to Python. Work that does not stop,
    such as a strategy in an endless loop, is interrupted a moment later all the same.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    insist = threading.Timer(PATIENCE, _thread.interrupt_main)

    def on_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop()
        insist.start()

    signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        yield
    finally:
        was_pressed = signal.signal(signal.SIGINT, signal.default_int_handler) is not on_ctrl_c
        insist.cancel()
    if was_pressed:
        raise KeyboardInterrupt
