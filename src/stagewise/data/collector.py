"""Keeps the garbage collector from walking objects that are all still in use."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For a process of our own. Imports, results and layout make many objects that last."""
    gc.set_threshold(100_000, 3, 3)
    # Or Python would walk them all once more on its way out.
    atexit.register(gc.freeze)


@contextmanager
def without_collector() -> Iterator[None]:
    """For work that makes many objects and frees none, such as reading cells or results."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Moves the new objects among the old ones without walking them.
        gc.freeze()
        gc.unfreeze()
        if was_on:
            gc.enable()
