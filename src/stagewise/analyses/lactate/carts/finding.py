"""Looks for carts' exports in a lab's folder."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from stagewise.analyses.lactate.carts.files import read_recording
from stagewise.analyses.lactate.carts.recording import CartError, Recording
from stagewise.cache import Memory

ENDINGS = ("", ".xlsx", ".xls", ".xml", ".csv", ".tsv", ".txt", ".dat")
_DEPTH = 3


def possible_exports(folder: Path, skip: Collection[Path] = (), depth: int = _DEPTH) -> list[Path]:
    """The files in and below a folder that may be exports by their endings, without results."""
    found = []
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "~$")) or path in skip:
                continue
            if path.is_file() and path.suffix.lower() in ENDINGS:
                found.append(path)
            elif depth > 1 and path.is_dir() and not (path / ".stagewise").exists():
                found += possible_exports(path, skip, depth - 1)
    return found


def recording_in(path: Path, memory: Memory | None = None) -> Recording | None:
    with suppress(CartError):
        return read_recording(path, memory)
    return None
