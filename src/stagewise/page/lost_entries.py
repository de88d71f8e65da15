"""The screen that stands in for all others while the decisions file lacks entries."""

from contextlib import suppress
from typing import Any

from stagewise.messages import translatable
from stagewise.output.decisions import drop_missing, merge_missing
from stagewise.output.entries_seen import OF_THE_LAST_BUILD, lost_entries
from stagewise.output.fingerprint import digest
from stagewise.page.names import DID
from stagewise.page.workspace import Workspace
from stagewise.problems import InputError
from stagewise.spec.decisions_file import copies_with_missing, decisions_path, read_log
from stagewise.text.language import Language, language

_MOST_LISTED = 30
_OTHER = translatable("A note in the record")


def in_words(summary: str, say: Language) -> str:
    """From an entry's summary, which is all that the output folder remembers of it."""
    if summary == OF_THE_LAST_BUILD:
        return say(summary)
    did, _, about = summary.partition(" ")
    if did in ("lt1", "lt2", "vt1", "vt2"):
        what = say("Set {threshold}", threshold=did.upper())
    else:
        what = say(DID.get(did, _OTHER))
    return f"{what}: {about}" if about else what


def lost_view(workspace: Workspace, say: Language) -> dict[str, Any] | None:
    """None where nothing is lost, or where the file cannot be read at all."""
    with suppress(InputError):
        if spec := workspace.spec:
            log = read_log(spec.path)
            gone = lost_entries(spec, spec.folder / spec.output)
            lines = [*(entry.summary() for entry in log.missing), *gone.values()]
            if lines:
                return {
                    "file": decisions_path(spec.path).name,
                    "copies": copies_with_missing(spec.path, log),
                    "lines": [in_words(line, say) for line in lines[:_MOST_LISTED]],
                    "more": max(len(lines) - _MOST_LISTED, 0),
                    "can_merge": bool(log.missing),
                    "gone": list(gone),
                    "seen": digest(lines)[:16],
                }
    return None


def answer_lost(did: str, seen: str, workspace: Workspace, by: str) -> None:
    """The answer counts only for the entries that were shown."""
    if (view := lost_view(workspace, language())) and view["seen"] == seen:
        if did == "merge":
            merge_missing(workspace.path)
        elif did == "drop":
            drop_missing(workspace.path, view["gone"], by)
