"""Drafts a lactate analysis for a table of one sport."""

from dataclasses import replace
from typing import Any

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    groups_of,
    lactate_columns,
    lactate_rank,
    sizes,
)
from stagewise.analyses.lactate.draft.extras import (
    duration_keys,
    per_test_keys,
    rest_keys,
    role_keys,
    stage_keys,
)
from stagewise.analyses.lactate.draft.layouts import holds_curves
from stagewise.analyses.lactate.draft.loads import draft_load, draft_unit
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys
from stagewise.analyses.lactate.draft.sports import draft_sport, hinted_sport, stated_sport
from stagewise.analyses.lactate.draft.visits import draft_tests
from stagewise.data.cells import split_unit, unit_named
from stagewise.data.meanings import names_lactate
from stagewise.data.table import Column

_MG_PER_MMOL = "9.008"


def _draft_lactate(columns: Columns, interview: Interview) -> tuple[SpecKey, Column]:
    best, *others = lactate_columns(columns)
    is_named = (
        names_lactate(best.name) or unit_named(best.name) or columns.meaning(best) == "reading"
    )
    is_likely = is_named or columns.is_wide or holds_curves(best.values)
    rivals = [
        c for c in others if lactate_rank(c) == lactate_rank(best) and sizes(c) != sizes(best)
    ]
    check = "" if is_named and not others else "this holds the lactate readings"
    able = {
        c.name: c for c in [best, *others, *columns.of_stages(None)] if c is best or given_sizes(c)
    }
    question = "Which column holds the lactate readings?"
    key = interview.choose(
        "lactate", question, list(able), best.name if is_likely and not rivals else None, check
    )
    return key, able[key.value]


def draft_analysis(
    columns: Columns, subject: SpecKey, names: list[str], interview: Interview
) -> tuple[SpecKeys, dict[str, Any]]:
    """The analysis's keys, and the columns to derive for it. `names` may name the sport."""
    table = columns.table
    readings, lactate = _draft_lactate(columns, interview)
    hint = stated_sport(columns) or hinted_sport(columns, names)
    where, loads = draft_load(columns, lactate, hint, interview)
    unit = draft_unit(columns, loads, hint, " ".join(names), interview)
    ids = table.columns[subject.value]
    keys = {"subject": subject} | draft_tests(columns, ids, lactate, loads, interview)
    keys["sport"] = draft_sport(columns, unit["unit"], loads, hint, interview)
    keys |= unit | where | {"lactate": readings} | role_keys(columns, loads)
    if keys["unit"].value == "%" and (speeds := columns.of_stages("intensity")):
        keys["speed"] = SpecKey(speeds[0].name)
    if keys.get("role") == SpecKey("role") and (clocks := columns.of_stages("clock")):
        keys["recovery_time"] = SpecKey(
            clocks[0].name, "in recovery, the time since the test ended"
        )
    used = {key.value for key in keys.values() if isinstance(key.value, str)}
    labels = [table.columns[keys["test"].value]] if "test" in keys else []
    tests = groups_of([ids, *labels], table.row_count)
    per_test, derived = per_test_keys(columns, used, tests)
    keys |= rest_keys(columns, lactate.name) | stage_keys(columns, used, "mass" in per_test)
    keys |= duration_keys(columns, used, loads, tests, interview) | per_test
    if lactate.unit == "mg/dL" and not columns.is_wide:
        derived["lactate_mmol"] = {"ratio": [lactate.name, _MG_PER_MMOL]}
        keys["lactate"] = replace(readings, value="lactate_mmol")
    if columns.is_wide and where:
        keys = {name: replace(key, value=_by_stage(key.value)) for name, key in keys.items()}
    return keys, derived


def _by_stage(value: Any) -> Any:
    """Where the headings hold the stages' numbers, and not their loads."""
    if isinstance(value, list):
        return list(map(_by_stage, value))
    if isinstance(value, str) and "{intensity}" in value:
        return split_unit(value)[0].replace("{intensity}", "{stage}")
    return value
