"""Pauses the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collector() -> Iterator[None]:
    """Reading makes a few objects for each cell and frees none, so collecting only costs time."""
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
