"""Tells tests apart by their file or sheet, once a lab that has no dates tests someone again."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from stagewise.page.offers.folder import table_of
from stagewise.page.offers.spec_file import SpecFile
from stagewise.problems import InputError
from stagewise.spec.editing import Edits

_COLUMN = "origin"


def with_labels(file: SpecFile, edits: Edits, name_of: str) -> Edits:
    """Adds to edits that have a further "file" or "sheet" read, which then comes last."""
    more: dict[tuple[str, ...], Any] = {}
    for name, settings in file.step_tests.items():
        if settings.test or not (origin := file.origin(name)):
            continue
        with suppress(InputError):
            table = table_of(file.with_edits(edits), name)
            labels = [
                PurePosixPath(place.file).stem if name_of == "file" else str(place.sheet)
                for place in map(table.row_place, range(table.row_count))
            ]
            ids = table.column(settings.subject, settings.place("subject")).ids()
            tests = {(who, label) for who, label in zip(ids, labels, strict=True) if who}
            if len(tests) > len({who for who, _ in tests}):
                more["data", origin, "fields", _COLUMN] = {"name_of": name_of}
                more["analyses", name, "test"] = _COLUMN
                more["analyses", name, "order"] = list(dict.fromkeys(labels))
    return {**edits, **more}
