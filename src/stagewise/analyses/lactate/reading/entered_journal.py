"""The latest typed values in a hidden file, for when a spreadsheet saves an older copy over them.

Each line is one revision: its number, the test's entry, and for each stage the cells that changed.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

READINGS = ("lactate", "heart_rate", "rpe")
Row = Mapping[str, str]
Change = dict[str, dict[str, list[str]]]
"""By stage and heading, a cell's text before and after. A removed row loses its stage."""
# A test takes about a hundred.
_MOST_KEPT = 10_000
_DISCARDED = b'"stage": ["0", ""]'


def is_done(row: Row) -> bool:
    return any(map(row.get, READINGS))


def read_journal(path: Path) -> list[bytes]:
    try:
        return path.read_bytes().splitlines()
    except OSError:
        return []


def changes_since(revision: int, journal: Sequence[bytes]) -> Iterator[tuple[int, str, Change]]:
    """From first to latest."""
    later: list[tuple[int, str, Change]] = []
    with suppress(ValueError):
        for line in reversed(journal):
            number, entry, change = line.split(b"\t")
            if int(number) <= revision:
                break
            later.append((int(number), json.loads(entry), json.loads(change)))
    return reversed(later)


def with_change(rows: Sequence[Row], change: Change) -> tuple[Row, ...]:
    """A cell that the spreadsheet has changed too stays as it was saved there."""
    by_stage = {row["stage"]: row for row in rows}
    # Every test begins with its stage 0. Later rows alone would be a piece of a deleted one.
    for stage, cells in change.items() if rows or "stage" in change.get("0", ()) else ():
        saved = by_stage.get(stage, {})
        new = {key: new for key, (old, new) in cells.items() if saved.get(key, "") == old}
        row = {**saved, **new}
        # Only a new row gains its stage. A removed one stays for a reading from the spreadsheet.
        if row.get("stage") or (saved and is_done(row)):
            by_stage[stage] = row | {"stage": stage}
        else:
            by_stage.pop(stage, None)
    return tuple(by_stage.values())


def journal_line(revision: int, entry: str, before: Sequence[Row], after: Sequence[Row]) -> bytes:
    earlier = {row["stage"]: row for row in before}
    change: Change = {
        stage: {key: [earlier[stage].get(key, ""), ""] for key in ("stage", *READINGS)}
        for stage in sorted(earlier.keys() - {row["stage"] for row in after})
    }
    for row in after:
        for key, new in row.items():
            if (old := earlier.get(row["stage"], {}).get(key, "")) != new:
                change.setdefault(row["stage"], {})[key] = [old, new]
    return f"{revision}\t{json.dumps(entry)}\t{json.dumps(change)}".encode()


def journal_content(journal: Sequence[bytes], entries: Collection[str]) -> bytes:
    """Of a test that is gone, only the removal stays, which names nobody."""
    kept = {json.dumps(entry).encode() for entry in entries}
    return b"\n".join(
        line
        for line in journal[-_MOST_KEPT:]
        if kept.intersection(line.split(b"\t")[1:2]) or _DISCARDED in line
    )


def latest_revision(journal: Sequence[bytes]) -> int:
    return next((number for number, _, _ in changes_since(-1, journal[-1:])), 0)
