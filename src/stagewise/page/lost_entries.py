"""The screen that stands in for all others while the decisions file lacks entries."""

from contextlib import suppress
from typing import Any

from stagewise.output.decisions import drop_missing, merge_missing
from stagewise.output.entries_seen import lost_entries
from stagewise.output.fingerprint import digest
from stagewise.page.workspace import Workspace
from stagewise.problems import InputError
from stagewise.spec.decisions_file import decisions_path, read_log, spare_path

_MOST_LISTED = 30


def lost_view(workspace: Workspace) -> dict[str, Any] | None:
    """None where nothing is lost, or where the file cannot be read at all."""
    with suppress(InputError):
        if spec := workspace.spec:
            missing = read_log(spec.path).missing
            gone = lost_entries(spec, spec.folder / spec.output)
            lines = [*(entry.summary() for entry in missing), *gone.values()]
            copies = {entry.place().file for entry in missing} - {spare_path(spec.path).name}
            if lines:
                return {
                    "file": decisions_path(spec.path).name,
                    "copies": sorted(copies),
                    "lines": lines[:_MOST_LISTED],
                    "more": max(len(lines) - _MOST_LISTED, 0),
                    "can_merge": bool(missing),
                    "gone": list(gone),
                    "seen": digest(lines)[:16],
                }
    return None


def answer_lost(did: str, seen: str, workspace: Workspace, by: str) -> None:
    """The answer counts only for the entries that were shown."""
    if (view := lost_view(workspace)) and view["seen"] == seen:
        if did == "merge":
            merge_missing(workspace.path)
        elif did == "drop":
            drop_missing(workspace.path, view["gone"], by)
