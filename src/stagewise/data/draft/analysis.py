"""Drafts a lactate analysis for a table, and tries it on that table."""

import re
from collections.abc import Iterator

from stagewise.data.cells import as_text, fold, is_missing, natural_key, split_unit
from stagewise.data.dates import as_month, looks_like_date
from stagewise.data.files.header import is_reading, is_word
from stagewise.data.files.recognise import Key, Keys, families, guess_unit, wide_keys
from stagewise.data.meanings import meaning_of
from stagewise.data.steptests.collect import read_step_tests
from stagewise.data.steptests.recorded import StepTests
from stagewise.data.table import Column, Table, label_key
from stagewise.data.vocabulary import SPORTS, sample_class
from stagewise.measures import MEASURES
from stagewise.problems import InputError, Problem
from stagewise.spec.layout import SPORTS_BY_UNIT, Layout

_OPTIONAL = {
    **dict.fromkeys(MEASURES, ""),
    "rest": "",
    "mass": "",
    "max_heart_rate": "",
    "date": "",
    "group": "",
    "name": "",
    "stage_duration": "this is the length of one stage",
    "last_stage_duration": "",
    "private_note": "for staff only; as `comment`, the athlete sees it",
}
FULL_NAME = "full_name"
_WARM_UP = re.compile("warm|aufwärm|einfahr|einlauf|oppvarm")


def columns_by_meaning(table: Table) -> dict[str, Column]:
    staged = {pattern.replace("{intensity}", "") for pattern in families(table.columns)}
    found: dict[str, Column] = {}
    for name, column in table.columns.items():
        meaning = name if name in _OPTIONAL else meaning_of(name)
        in_family = re.sub(r"\d[\d.,:]*", "", name) in staged - {name}
        if meaning and not in_family and not column.twins and _texts(column):
            # Of "Stage" and "Power (W)", or "Belastung" as a class and "Watt", numbers win.
            better = meaning == "intensity" and meaning in found and not found[meaning].is_numeric()
            usable = column.unit in SPORTS_BY_UNIT if meaning == "intensity" else column.unit
            better = better or name == FULL_NAME
            if meaning not in found or better or (usable and not found[meaning].unit):
                found[meaning] = column
    return found


def _texts(column: Column) -> list[str]:
    return [as_text(value) for value in dict.fromkeys(column.values) if not is_missing(value)]


def try_keys(table: Table, keys: Keys) -> StepTests | tuple[Problem, ...]:
    values = {name: key.value for name, key in keys.items()}
    try:
        return read_step_tests(
            table, Layout.model_validate({"kind": "lactate", "data": "", **values})
        )
    except InputError as error:
        return error.problems


def _faults(table: Table, keys: Keys) -> int:
    outcome = try_keys(table, keys)
    if isinstance(outcome, StepTests):
        return len(outcome.unreadable) - len(table.unreadable)
    return len(outcome)


def draft_analysis(table: Table) -> Keys:
    columns = columns_by_meaning(table)
    samples = wide_keys(table.columns) or _long_keys(table, columns)
    subject = columns.get("subject") or columns.get("name") or next(iter(table.columns.values()))
    certain = subject in (columns.get("subject"), columns.get("name"))
    who = {"subject": Key(subject.name, "" if certain else "this column holds the athletes' ids")}
    what = _sport_and_unit(table, columns, samples) | samples
    attempts = []
    for when in _ways_to_tell_tests_apart(table, columns, subject):
        keys = who | when | {name: key for name, key in what.items() if name not in MEASURES}
        attempts.append((_faults(table, keys), keys))
        if not attempts[-1][0]:
            break
    faults, keys = attempts[-1] if not attempts[-1][0] else attempts[0]
    used = {key.value for key in keys.values() if isinstance(key.value, str)}
    # The pattern reads "La rest" itself, together with its heart rate.
    at_rest = fold(samples["lactate"].value.replace("{intensity}", "rest"))
    used |= {name for name in table.columns if fold(split_unit(name)[0]) == at_rest}
    extras = {name: what[name] for name in MEASURES if name in what}
    extras |= {
        name: Key(columns[name].name, guess)
        for name, guess in _OPTIONAL.items()
        if name in columns
        and columns[name].name not in used
        and not (name in MEASURES and "{" in samples["lactate"].value)
    }
    if _faults(table, keys | extras) <= faults:
        return keys | extras
    for name, key in extras.items():
        if _faults(table, keys | {name: key}) <= faults:
            keys[name] = key
    return keys


def _long_keys(table: Table, columns: dict[str, Column]) -> Keys:
    lactate = columns.get("lactate") or columns.get("reading")
    numeric = [c for c in table.columns.values() if _texts(c) and is_reading(_texts(c)[-1])]
    unknown = [c for c in numeric if meaning_of(c.name) in (None, "role")]
    loads = columns.get("intensity") or next((c for c in numeric if c.unit in SPORTS_BY_UNIT), None)
    if lactate is None or not (loads or unknown):
        message = (
            "No columns of lactate and loads were recognised. Head them 'Lactate' and 'Load', "
            "or start from the example that `stagewise init` writes without a file."
        )
        raise InputError(Problem(table.header, message))
    others = [c.name for c in numeric if c is not lactate and meaning_of(c.name) == "lactate"]
    keys = {
        "intensity": Key(loads.name) if loads else Key(unknown[-1].name, "these are the loads"),
        "lactate": Key(lactate.name, f"'{others[0]}' is not read" if others else ""),
    }
    role = next((c for c in table.columns.values() if c is not loads and _gives_roles(c)), None)
    texts = [text for column in (role, loads) if column for text in _texts(column)]
    unknown_words = [text for text in texts if is_word(text) and not sample_class(text)]
    if role:
        keys["role"] = Key(role.name)
    if warm_ups := [text for text in unknown_words if _WARM_UP.match(fold(text))]:
        keys["roles"] = Key(dict.fromkeys(warm_ups, "skip"), "the warm-up is no stage")
    return keys


def _gives_roles(column: Column) -> bool:
    """A column of only "pre" and "post" names tests, not classes of sample."""
    classes = {sample_class(text) for text in _texts(column)[:100] if is_word(text)}
    numbered = meaning_of(column.name) == "role" and not all(map(is_word, column.values))
    warms_up = any(_WARM_UP.match(fold(text)) for text in _texts(column)[:100])
    return bool(warms_up or classes & {"rest", "recovery"}) and ("stage" in classes or numbered)


def _sport_and_unit(table: Table, columns: dict[str, Column], samples: Keys) -> Keys:
    stated = _texts(columns["unit"])[0] if "unit" in columns else None
    if "intensity" not in samples:
        headed = families(table.columns)[samples["lactate"].value]
        if headed[:3] in (["1", "2", "3"], ["0", "1", "2"]):
            message = (
                "These headings number the stages, and no loads were recognised. Put the loads in "
                "the headings ('Lactate 100'), or add columns 'Load 1', 'Load 2' and so on."
            )
            raise InputError(Problem(table.header, message))
        unit = guess_unit("", stated, headed)
    else:
        stem = samples["intensity"].value.partition("{")[0]
        alike = (column for name, column in table.columns.items() if name.startswith(stem))
        loads = table.columns.get(stem) or [*alike][-1]
        unit = guess_unit(stem, loads.unit or stated, set(loads.values))
    sports = SPORTS_BY_UNIT[unit.value]
    named = SPORTS.get(fold(_texts(columns["sport"])[0])) if "sport" in columns else None
    named = named or (SPORTS.get(fold(columns["subject"].name)) if "subject" in columns else None)
    sport = Key(named) if named in sports else Key(sports[0], "from the unit" * (len(sports) > 1))
    return {"sport": sport, "unit": unit}


def _ways_to_tell_tests_apart(
    table: Table, columns: dict[str, Column], subject: Column
) -> Iterator[Keys]:
    """The likeliest first."""
    clock = columns.get("date") or columns.get("day")
    if "test" in columns:
        yield _ordered(columns["test"], clock, subject, "")
    if clock:
        yield {"test": Key(clock.name)}
    yield {}
    others = [
        c for c in table.columns.values() if meaning_of(c.name) in (None, "role") and not c.twins
    ]
    others.sort(key=lambda column: (column.is_numeric(), len(_texts(column))))
    for column in [c for c in others if 1 < len(_texts(c)) <= table.row_count / 2][:4]:
        yield _ordered(column, clock, subject, "this column tells an athlete's tests apart")


def _ordered(tests: Column, clock: Column | None, subject: Column, guess: str) -> Keys:
    keys = {"test": Key(tests.name, guess)}
    labels = list({label_key(text): text for text in _texts(tests)}.values())
    if (
        len(labels) < 2
        or tests.is_numeric()
        or all(map(looks_like_date, labels))
        or all(map(as_month, labels))
    ):
        return keys
    if clock and clock is not subject:
        return keys | {"order_by": Key(clock.name)}
    if len({re.sub(r"\d+", "", fold(label)) for label in labels}) == 1:
        labels.sort(key=natural_key)
    labels.sort(key=lambda label: {"rest": -1, "recovery": 1}.get(sample_class(label) or "", 0))
    return keys | {"order": Key(labels, "these run from first to last")}
