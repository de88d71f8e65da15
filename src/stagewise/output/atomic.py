"""Replaces a file so that a reader finds the whole old one or the whole new one."""

import os
from contextlib import suppress
from pathlib import Path

# One name is enough: the build that holds the lock writes one file at a time.
_PART = ".stagewise-part"


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(_PART)
    try:
        with part.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        remove_part(path.parent)


def remove_part(folder: Path) -> None:
    with suppress(OSError):
        (folder / _PART).unlink()
