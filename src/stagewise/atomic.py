"""Replaces a file so that a reader finds the whole old one or the whole new one."""

import os
from contextlib import suppress
from pathlib import Path

# One name is enough: the build that holds the lock writes one file at a time.
_PART = ".stagewise-part"


def write_atomically(path: Path, content: bytes, part_name: str = _PART) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(part_name)
    remove_part(path.parent, part_name)
    try:
        with part.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        remove_part(path.parent, part_name)


def remove_part(folder: Path, part_name: str = _PART) -> None:
    with suppress(OSError):
        (folder / part_name).unlink()
