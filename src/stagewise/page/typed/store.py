"""Changes one typed test on disk, whole or not at all, and one writer at a time."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stagewise.analyses.lactate.reading.entered_file import (
    EnteredFile,
    TypedTest,
    read_entered,
    remember,
)
from stagewise.analyses.lactate.reading.entered_journal import (
    journal_content,
    journal_line,
    latest_revision,
    read_journal,
)
from stagewise.output.decisions import locked, replace_file
from stagewise.page.chosen import RefusedError
from stagewise.spec.entered import entered_path, journal_path
from stagewise.text.language import Language

_PATIENCE_SECONDS = 10


def typed_test(file: EnteredFile, entry: str, say: Language) -> TypedTest:
    if entry not in file.indices:
        raise RefusedError(say("The data no longer hold this test."))
    return file.test(entry)


def write_test(
    spec: Path, entry: str, make: Callable[[EnteredFile], TypedTest | None], say: Language
) -> EnteredFile:
    """`make` sees the file as it stands under the lock. Where it gives None, the test goes."""
    path = entered_path(spec)
    cannot = say(
        "{file} cannot be written. Close it in the spreadsheet, and check that the disk has room.",
        file=path.name,
    )
    with locked(spec, path.stem, _PATIENCE_SECONDS, cannot):
        file = read_entered(path)
        if not path.exists():
            # Where numbers have a decimal comma, spreadsheets expect semicolons.
            file = replace(file, has_semicolons="," in say.number(0.5, 1))
        rows, journal = test.rows if (test := make(file)) else (), read_journal(journal_path(path))
        # A new file counts on, in case a backup of the lost one is put in its place.
        revision = max(file.revision or 0, latest_revision(journal)) + 1
        journal.append(journal_line(revision, entry, file.rows_of(entry), rows))
        file = file.with_test(entry, rows, revision)
        content = file.content()
        try:
            replace_file(path.resolve(), content, like=path)
        except OSError:
            raise NotSavedError(cannot) from None
        with suppress(OSError):
            replace_file(journal_path(path), journal_content(journal, file.indices), like=path)
        return remember(path, content, file)


class NotSavedError(RefusedError):
    """Trying again may succeed."""
