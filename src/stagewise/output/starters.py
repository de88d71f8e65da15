"""Files for the user to edit: a first spec, an example study, the templates."""

import os
from collections.abc import Mapping
from pathlib import Path

from stagewise.problems import InputError, Problem, Problems


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(folder.glob("[!.]*")) if path.is_file()}


def write_new(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes the files, or none where any of them exists."""
    problems = Problems()
    for name in files:
        if os.path.lexists(folder / name):
            problems.add(None, f"{folder / name} exists. Move it away, or use an empty folder.")
    problems.raise_any()
    created = []
    try:
        for name, content in files.items():
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                created.append(folder / name)
                file.write(content)
    except OSError as error:
        for path in created:
            path.unlink()
        message = f"{folder / name} cannot be written: {error.strerror}. Use another folder."
        raise InputError(Problem(None, message)) from None
