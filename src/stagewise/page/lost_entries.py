"""The screen that stands in for all others while the decisions file lacks entries."""

from contextlib import suppress
from typing import Any

from stagewise.messages import translatable
from stagewise.output.decisions import drop_missing, merge_missing
from stagewise.output.entries_seen import OF_THE_LAST_BUILD, lost_entries
from stagewise.output.fingerprint import digest
from stagewise.page.names import MAILS
from stagewise.page.workspace import Workspace
from stagewise.problems import InputError
from stagewise.spec.decisions_file import decisions_path, read_log, spare_path
from stagewise.text.language import Language, language

_MOST_LISTED = 30
_OTHER = translatable("A note in the record")
_WHAT = MAILS | {
    "leave_out": translatable("Left out a sample"),
    "restore": translatable("Restored a sample"),
    "leave_out_test": translatable("Left out the whole test"),
    "accept": translatable("Accepted the test"),
    "comment": translatable("Wrote the comment"),
    "heart_rate_limit": translatable("Set the heart rate limit"),
    "stop_reason": translatable("Gave the reason for stopping"),
    "cart": translatable("Chose the cart's file"),
    "cart_start": translatable("Set the first stage's start"),
    "approve": translatable("Approved"),
    "confirm_address": translatable("Confirmed an address"),
    "undo": translatable("Undid an entry"),
}


def in_words(summary: str, say: Language) -> str:
    """From an entry's summary, which is all that the output folder remembers of it."""
    if summary == OF_THE_LAST_BUILD:
        return say(summary)
    did, _, about = summary.partition(" ")
    if did in ("lt1", "lt2", "vt1", "vt2"):
        what = say("Set {threshold}", threshold=did.upper())
    else:
        what = say(_WHAT.get(did, _OTHER))
    return f"{what}: {about}" if about else what


def lost_view(workspace: Workspace, say: Language) -> dict[str, Any] | None:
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
                    "lines": [in_words(line, say) for line in lines[:_MOST_LISTED]],
                    "more": max(len(lines) - _MOST_LISTED, 0),
                    "can_merge": bool(missing),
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
