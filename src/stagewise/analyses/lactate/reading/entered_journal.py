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
"""By stage and heading, a cell's text before and after. No cell: the empty stage was removed."""
# A test takes about a hundred.
_MOST_KEPT = 10_000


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
    for stage, cells in change.items():
        row = by_stage.get(stage, {})
        if not cells:
            if not is_done(row):
                by_stage.pop(stage, None)
        # Only a new row has its stage among the changes.
        elif row or "stage" in cells:
            new = {key: new for key, (old, new) in cells.items() if row.get(key, "") == old}
            by_stage[stage] = {**row, **new}
    return tuple(by_stage.values())


def journal_line(revision: int, entry: str, before: Sequence[Row], after: Sequence[Row]) -> bytes:
    earlier = {row["stage"]: row for row in before}
    change: Change = {stage: {} for stage in sorted(earlier.keys() - {r["stage"] for r in after})}
    for row in after:
        for key, new in row.items():
            if (old := earlier.get(row["stage"], {}).get(key, "")) != new:
                change.setdefault(row["stage"], {})[key] = [old, new]
    return f"{revision}\t{json.dumps(entry)}\t{json.dumps(change)}".encode()


def journal_content(journal: Sequence[bytes], entries: Collection[str]) -> bytes:
    """Nothing stays of a test that has been deleted."""
    kept = {json.dumps(entry).encode() for entry in entries}
    return b"\n".join(x for x in journal[-_MOST_KEPT:] if kept.intersection(x.split(b"\t")[1:2]))
