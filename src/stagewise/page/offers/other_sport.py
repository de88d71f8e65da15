"""The edits that read a file as `init` would, for sports that have no files yet."""

from contextlib import suppress
from typing import Any

from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.page.offers.spec_file import SpecFile, reports_for_new
from stagewise.problems import InputError
from stagewise.spec.editing import Edits
from stagewise.spec.entered import TYPED_COLUMNS
from stagewise.spec.yaml_text import SpecText


def drafted_edits(file: SpecFile, source: str) -> tuple[list[str], Edits] | None:
    """The sports and the edits. None where such tests are read from files, or `init` would ask."""
    with suppress(InputError):
        draft = draft_spec(file.spec.folder / source, file.spec.folder)
        # The settings can answer this one, and until then the tests are held.
        if not any(q.required and not q.key.endswith("date_order") for q in draft.questions):
            is_guessed = any(q.is_open and q.key.endswith("sport") for q in draft.questions)
            return _adding(file, SpecText(draft.text, "").value, is_guessed)
    return None


def _adding(
    file: SpecFile, drafted: dict[str, Any], is_guessed: bool
) -> tuple[list[str], Edits] | None:
    taken = {*file.spec.analyses, *file.spec.data}

    def free(name: str) -> str:
        while name in taken:
            name += "_2"
        taken.add(name)
        return name

    edits: dict[tuple[str, ...], Any] = {}
    data_sets = {name: free(name) for name in drafted["data"]}
    for name, keys in drafted["data"].items():
        if "join" in keys:
            keys["join"]["data"] = data_sets[keys["join"]["data"]]
        edits |= {("data", data_sets[name], key): value for key, value in keys.items()}
    for keys in drafted["analyses"].values():
        alike = [
            name
            for name, each in file.step_tests.items()
            if each.unit == keys["unit"] and (is_guessed or each.sport == keys["sport"])
        ]
        if any(name in file.with_data or ("analyses", name, "data") in edits for name in alike):
            return None
        if alike:
            # So far its tests were all typed. They go on in it, with its methods and zones.
            name, keys["sport"] = alike[0], file.step_tests[alike[0]].sport
            edits |= {("analyses", name, key): None for key in TYPED_COLUMNS}
        else:
            name = free(keys["sport"])
            edits |= reports_for_new(file.spec, name)
        keys["data"] = data_sets[keys["data"]]
        edits |= {("analyses", name, key): value for key, value in keys.items()}
    return [keys["sport"] for keys in drafted["analyses"].values()], edits
