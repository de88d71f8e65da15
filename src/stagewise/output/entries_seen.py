"""The output folder's memory of the decisions file, for when the file and its spare both go."""

import json
from contextlib import suppress
from pathlib import Path

from stagewise.atomic import write_atomically
from stagewise.messages import translatable
from stagewise.output.folder import cache_file
from stagewise.output.record import RECORD
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.decisions_file import decisions_path, named, read_log
from stagewise.spec.study import Spec

OF_THE_LAST_BUILD = translatable("the decisions of the last build")


def note_entries(spec: Spec, root: Path) -> None:
    """Does nothing before the first build, which makes the folder."""
    file = _file(spec, root)
    with suppress(OSError, InputError):
        before = _seen(file)
        new = {e.id: e.summary() for e in read_log(spec.path).entries if e.id not in before}
        if new and file.parent.is_dir():
            write_atomically(file, json.dumps(before | new).encode(), f"{file.name}.part")


def lost_entries(spec: Spec, root: Path) -> dict[str, str]:
    """What each entry was that neither the file nor a copy holds any more, by its id."""
    seen, path = _seen(_file(spec, root)), decisions_path(spec.path)
    log = read_log(spec.path)  # After the memory, to which a `send` may be adding.
    if not (seen or log.entries):
        # Of a build by version 0.2, only run.json tells that there were decisions.
        with suppress(OSError, ValueError, LookupError, TypeError):
            if path.name in json.loads((root / RECORD).read_bytes())["inputs"]:
                return {"all": OF_THE_LAST_BUILD}
    return {key: summary for key, summary in seen.items() if key not in log.known_ids}


def check_none_lost(spec: Spec, root: Path) -> None:
    if lost := lost_entries(spec, root):
        message = (
            "This file has shrunk or gone. The output folder remembers entries that it has lost: "
            f"{named(list(lost.values()))}. Put back a later copy. Or go on without them, on the "
            f"page or with `stagewise record {spec.path.name} --drop`; their mails may then go "
            "again."
        )
        raise InputError(Problem(Place(decisions_path(spec.path).name), message))


def _file(spec: Spec, root: Path) -> Path:
    return cache_file(root, f"{spec.path.stem}.entries")


def _seen(file: Path) -> dict[str, str]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
