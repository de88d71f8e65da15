"""Replaces a file so that a reader finds the whole old one or the whole new one."""

import os
import time
from contextlib import suppress
from pathlib import Path

# One name is enough: the build that holds the lock writes one file at a time.
_PART = ".stagewise-part"
_PAUSES_SECONDS = (0.02, 0.08, 0.2, 0.5, 1, 1.2)


def write_atomically(path: Path, content: bytes, part_name: str = _PART) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(part_name)
    remove_part(path.parent, part_name)
    try:
        with part.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(part, path)
    finally:
        remove_part(path.parent, part_name)


def _replace(part: Path, path: Path) -> None:
    """Windows refuses for as long as any reader, such as a virus scanner, has either file open."""
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            part.replace(path)
            return
        time.sleep(pause)
    part.replace(path)


def remove_part(folder: Path, part_name: str = _PART) -> None:
    with suppress(OSError):
        (folder / part_name).unlink()
