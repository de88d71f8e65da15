"""Finds a data set's files. A run with nothing to do gets no further, so imports stay light."""

import fnmatch
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.data import DataSettings
from stagewise.spec.entered import ENDING

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TEXT_FILES = (".csv", ".tsv", ".txt")


def input_files(settings: DataSettings, folder: Path, skip: Path | None = None) -> list[Path]:
    """The files that `file` names, sorted. A glob never matches inside the folder `skip`."""
    named = (_files_of(pattern, settings, folder, skip) for pattern in settings.file)
    return list(dict.fromkeys(path for files in named for path in files))


def _files_of(pattern: str, settings: DataSettings, folder: Path, skip: Path | None) -> list[Path]:
    try:
        files = matching_files(pattern, folder, skip)
        if files:
            return files
        message = _why_none(pattern, folder)
    except OSError as error:
        message = (
            f"'{pattern}' cannot be reached: {error.strerror}. "
            "Check that the drive is connected and that you may read the folder."
        )
    raise InputError(Problem(settings.place("file"), message))


def matching_files(pattern: str, folder: Path, skip: Path | None = None) -> list[Path]:
    wanted = Path(pattern.replace("\\", "/"))
    if (folder / wanted).is_file():
        return [folder / wanted]
    parts = (*wanted.parts, "*") if (folder / wanted).is_dir() else wanted.parts
    any_ending = parts[-1].endswith("*")
    # An output folder that holds the spec itself also holds the data.
    skipped = (
        skip.resolve() if skip and not folder.resolve().is_relative_to(skip.resolve()) else None
    )
    return sorted(
        {
            path
            for path in _walk(folder, parts)
            if not path.is_dir()
            and not (any_ending and path.suffix.lower() not in WORKBOOKS + TEXT_FILES)
            and not (skipped and path.resolve().is_relative_to(skipped))
        },
        key=Path.as_posix,
    )


def shown_name(path: Path, folder: Path) -> str:
    """A file as messages and reports name it: relative to the spec where a relative path exists."""
    same_drive = path.absolute().anchor == folder.absolute().anchor
    return Path(os.path.relpath(path, folder) if same_drive else path).as_posix()


def _walk(at: Path, parts: tuple[str, ...]) -> Iterator[Path]:
    """Unlike glob, takes an existing name literally, and fails on a folder that it cannot read."""
    if not parts:
        yield at
    elif not at.is_dir():
        return
    elif parts[0] == "**":
        yield from _walk(at, parts[1:] or ("*",))
        for child in _children(at):
            if child.is_dir() and not child.is_symlink():
                yield from _walk(child, parts)
    elif (at / parts[0]).exists():
        yield from _walk(at / parts[0], parts[1:])
    else:
        children = _children(at)
        for pattern in (parts[0].replace("[", "[[]"), parts[0]):
            if found := [c for c in children if _fits(c.name, pattern)]:
                break
        for child in found:
            yield from _walk(child, parts[1:])


def _fits(name: str, pattern: str) -> bool:
    """macOS may store the å of a name as an a and a ring. Only a glob ignores case."""
    name, pattern = (unicodedata.normalize("NFC", text) for text in (name, pattern))
    is_glob = set(pattern) & set("*?[")
    return fnmatch.fnmatch(name.lower(), pattern.lower()) if is_glob else name == pattern


def _children(folder: Path) -> list[Path]:
    """Without hidden and lock files, typed tests and the results of an earlier run."""
    results = ("results", "results.xlsx") if (folder / ".stagewise").is_dir() else ()
    paths = (path for path in folder.iterdir() if path.name not in results)
    return [
        path
        for path in paths
        if not path.name.startswith((".", "~$")) and not path.name.lower().endswith(ENDING)
    ]


def _why_none(pattern: str, folder: Path) -> str:
    path = folder / pattern.replace("\\", "/")
    if path.is_dir() or set(pattern) & set("*?"):
        return (
            f"No data file matches '{pattern}'. Check the path, which starts from the spec's "
            "folder, and that the drive is connected."
        )
    beside = _children(path.parent) if path.parent.is_dir() else []
    names = sorted(p.name for p in beside if p.suffix.lower() in WORKBOOKS + TEXT_FILES)
    remedy = suggest(path.name, names) if names else "Paths start from the spec's folder."
    return f"There is no file '{pattern}'. {remedy}"
