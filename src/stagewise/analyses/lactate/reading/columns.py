"""Finds the columns that a lactate analysis names. Wide and long tables both become slots."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.patterns import FIELD, Slot, recovery_columns, wide_slots
from stagewise.analyses.lactate.reading.tidying import tidied
from stagewise.analyses.lactate.reading.values import as_stated_load, stated_number
from stagewise.data.cells import as_text, fold, is_missing, looks_numeric, natural_key
from stagewise.data.meanings import is_load, meaning_of, says
from stagewise.data.table import Column, Table
from stagewise.data.times import as_duration, looks_like_time
from stagewise.data.vocabulary import sample_class
from stagewise.measures import MEASURES
from stagewise.problems import Problem, Problems
from stagewise.spec.units import KMH_PER_INTENSITY, PACE_METRES, SPORTS_BY_UNIT

FURTHER, DETAIL = "measures:", "details:"
"""Before a name from these two lists, to make its key."""

_PER_SAMPLE = ("intensity", "lactate", *MEASURES, "role", "recovery_time")
_PER_TEST = (
    *("subject", "test", "order_by", "date", "group", "rest", "mass", "max_heart_rate"),
    *("last_stage_duration", "name", "comment", "private_note", "lt1_by_hand", "lt2_by_hand"),
    *("vo2max", "birth_date", "email", "heart_rate_limit", "stop_reason", "stroke", "sex"),
)
_ESSENTIAL = ("subject", "test", "order_by", "intensity", "lactate", "role")
_CHANGE_THRESHOLDS = (
    *("rest", "stage_duration", "last_stage_duration", "incline", "speed"),
    *("loads:start", "loads:step"),
)
_PERSONAL = ("name", "first_name", "last_name", "birth_date", "sex", "email")
_SAMPLE_WORDS = "sample|probe|prøve|prov|monster|échantillon|muestra|campione"
_MOST_STAGES = 20


@dataclass
class StepColumns:
    wide: bool
    slots: list[Slot] = field(default_factory=list)
    per_test: dict[str, Column] = field(default_factory=dict)
    recovery: list[tuple[float, Column]] = field(default_factory=list)
    """Minutes after the test, and the column of lactate then."""
    stage_seconds: float | None = None
    """Where the spec gives the length of a stage itself."""
    stated_loads: dict[str, float] = field(default_factory=dict)
    """The `start` and `step` of `loads`, where the spec gives them itself."""
    personal: dict[str, Column] = field(default_factory=dict)
    """What says who was tested, by its meaning, also where the spec does not use it."""
    clock: Column | None = None
    """Times that the spec does not use, and that may tell two tests of one day apart."""
    unread_inclines: list[Column] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    @cached_property
    def lactates(self) -> list[Column]:
        return [slot["lactate"] for slot in self.slots if "lactate" in slot]

    def sampled(self, row: int) -> int:
        return sum(not is_missing(column.values[row]) for column in self.lactates)

    @property
    def dated(self) -> list[Column]:
        """Those that may hold the tests' dates."""
        columns = filter(None, map(self.per_test.get, ["test", "date", "order_by"]))
        return list({column.name: column for column in columns}.values())

    @property
    def names(self) -> set[str]:
        """Of all columns that are read."""
        columns = (column for slot in [*self.slots, self.per_test] for column in slot.values())
        return {column.name for column in [*columns, *(column for _, column in self.recovery)]}


def find_columns(table: Table, settings: Layout, problems: Problems) -> StepColumns:
    """Finds the named columns. Problems are gathered, and raised only if no sample can be read."""
    found = StepColumns(wide=bool(FIELD.search(settings.lactate)))
    per_sample = {key: name for key in _PER_SAMPLE if (name := getattr(settings, key, None))}
    per_test = {key: name for key in _PER_TEST if (name := getattr(settings, key))}
    per_sample |= {FURTHER + name: name for name in settings.measures}
    per_test |= {DETAIL + name: name for name in settings.details}
    if duration := settings.stage_duration:
        if _is_stated(duration, table):
            with problems.gathering():
                found.stage_seconds = stated_number(
                    settings, "stage_duration", duration, as_duration
                )
        else:
            by_stage = FIELD.search(duration) or not found.wide
            (per_sample if by_stage else per_test)["stage_duration"] = duration
    elif settings.last_stage_duration or any(e.last_stage_duration for e in settings.tester):
        message = "An unfinished stage needs the length of a full one. Add `stage_duration`."
        problems.add(settings.place("last_stage_duration"), message)
    parse = partial(as_stated_load, settings=settings)
    for key, text in settings.loads or ():
        if not (settings.loads and _is_stated(text, table)):
            per_test[f"loads:{key}"] = text
        else:
            with problems.gathering():
                found.stated_loads[key] = stated_number(settings.loads, key, text, parse)
    found.per_test = _named(table, per_test, settings, problems)
    # These guard the athlete, so a column with such a heading counts without its key.
    for key in ("heart_rate_limit", "stop_reason", *["stroke"] * (settings.sport == "swimming")):
        unused = [c for c in table.headed(key) if c.name not in per_sample.values()]
        if key not in per_test and unused:
            found.per_test[key] = unused[0]
    if found.wide:
        found.slots = wide_slots(table, per_sample, settings, problems)
    else:
        found.slots = [_named(table, per_sample, settings, problems)]
        if settings.loads and not settings.intensity and (numbers := _stage_numbers(table, found)):
            found.slots[0]["intensity"] = numbers
        if not settings.role and (classes := _column_of_classes(table, found)):
            found.slots[0]["role"] = classes
            message = (
                f"'{classes.name}' is taken to say which samples are rest and recovery. To confirm "
                f"that, add `role: {classes.name}` to the analysis."
            )
            found.notes.append(Problem(table.header, message))
    if settings.recovery:
        with problems.gathering():
            found.recovery = recovery_columns(table, settings)
    known = len(problems.found)
    for slot in [*found.slots, found.per_test]:
        _check_units(slot, settings, problems)
    have = {*found.per_test, *(key for slot in found.slots for key in slot)}
    lacks = any(getattr(settings, key) and key not in have for key in _ESSENTIAL)
    # `loads` and `details` are looked up for every test.
    lacks = lacks or bool((settings.loads or settings.details) and problems.found)
    if lacks or len(problems.found) > known:
        problems.raise_any()
    needed = (*_ESSENTIAL, *_CHANGE_THRESHOLDS, *(per_sample if found.wide else ()))
    *found.slots, found.per_test = tidied([*found.slots, found.per_test], needed, found.notes)
    found.personal = _personal(table, found)
    read = found.names
    found.clock = next((c for c in table.headed("clock") if c.name not in read), None)
    if not (settings.incline or found.wide) and settings.unit in KMH_PER_INTENSITY:
        found.unread_inclines = table.headed("incline")
    return found


def _is_stated(text: str, table: Table) -> bool:
    """Whether a key gives its value itself, and not the name of a column."""
    return not table.find(text) and (looks_like_time(text) or looks_numeric(text))


def _personal(table: Table, found: StepColumns) -> dict[str, Column]:
    personal = {key: found.per_test[key] for key in _PERSONAL if key in found.per_test}
    read, ids = found.names, found.per_test["subject"].values
    for column in (column for column in table.columns.values() if column.name not in read):
        kind = meaning_of(column.name) or ""
        # Beside a column of ids, one headed "Athlete" may hold the names.
        if kind == "subject" and not re.search(r"\d", "".join(map(as_text, column.distinct))):
            kind = "name"
        # With fewer names than ids, "Name" is that of the tester or the protocol.
        rows = zip(ids, column.values, strict=True) if kind == "name" else ()
        named = {subject for subject, name in rows if subject and name}
        if kind in _PERSONAL and len(set(filter(None, column.distinct))) >= len(named):
            personal.setdefault(kind, column)
    return personal


def _stage_numbers(table: Table, found: StepColumns) -> Column | None:
    """Counting the rows instead would shift the loads after a resting or a missing sample."""
    keys = [found.per_test[key].values for key in ("subject", "test") if key in found.per_test]
    tests = len(set(zip(*keys, strict=True)))
    for column in table.columns.values():
        is_headed = meaning_of(column.name) == "role" or says(column.name, _SAMPLE_WORDS)
        if is_headed and column.name not in found.names:
            texts = [as_text(value) for value in column.values if not is_missing(value)]
            are_numbers = all(text.isdigit() or sample_class(text) for text in texts)
            # A number that runs on from test to test, or through a sensor's log, is no stage's.
            starts = texts.count("1")
            is_few = len(texts) <= _MOST_STAGES * tests
            if are_numbers and is_few and tests < 2 * starts <= 2 * tests:
                return column
    return None


def _column_of_classes(table: Table, found: StepColumns) -> Column | None:
    """Meters keep the last load beside recovery samples, which would then pass for stages."""
    if not (loads := found.slots[0].get("intensity")):
        return None
    used = {column.name for column in [*found.slots[0].values(), *found.per_test.values()]}
    for column in table.headed("role"):
        if column.name in used:
            continue
        classes = {value: sample_class(as_text(value)) for value in column.distinct}
        has_stages = "stage" in classes.values() or any(map(looks_numeric, classes))
        marked = {
            row: as_text(load)
            for row, load in enumerate(loads.values)
            if classes[column.values[row]] in ("rest", "recovery")
        }
        tells_more = any(text != "0" and not sample_class(text) for text in marked.values())
        # With rising loads of its own, "pre" or "post" is a test.
        keys = {row: natural_key(text) for row, text in marked.items() if is_load(text)}
        rises = {row for row in keys if row + 1 in keys and keys[row] < keys[row + 1]}
        if has_stages and tells_more and not any({row + 1, row + 2} <= rises for row in rises):
            return replace(column, values=[v if classes[v] else None for v in column.values])
    return None


def _named(table: Table, names: dict[str, str], settings: Layout, problems: Problems) -> Slot:
    columns = {}
    for key, name in names.items():
        with problems.gathering():
            columns[key] = table.column(name, settings.place(key.partition(":")[0]))
    return columns


def _for_distance(loads: Column, settings: Layout) -> str | None:
    """Times under "200 m" would pass for a slow pace per 100 m."""
    match = re.search(r"(?<![\d.,])(\d{2,4}) ?m\b", fold(loads.name).replace("_", " "))
    metres = settings.distance or PACE_METRES.get(settings.unit)
    if match and metres and int(match[1]) != metres:
        return (
            f"'{loads.name}' holds times for {match[1]} m, not for {metres:g} m. Set "
            f"`distance: {match[1]}`, or name another column."
        )
    return None


def _check_units(columns: Slot, settings: Layout, problems: Problems) -> None:
    expected = {"intensity": settings.unit, "lactate": "mmol/L", "rest": "mmol/L", "mass": "kg"}
    expected |= {"speed": "km/h", "ventilation": "L/min"}
    is_timed = settings.unit in PACE_METRES or settings.distance
    if settings.loads:
        del expected["intensity"]
    for key, column in columns.items():
        if key == "intensity" and (remedy := _for_distance(column, settings)):
            problems.add(settings.place(key), remedy)
        times = ("min", "s", settings.unit.replace("min/", "s/"))
        is_pace = key == "intensity" and is_timed and column.unit in times
        if key in expected and column.unit not in (None, expected[key]) and not is_pace:
            remedy = (
                f"Set `unit: {column.unit}`, or name another column."
                if key == "intensity" and column.unit in SPORTS_BY_UNIT
                else "Convert it with `derive` and `ratio`, or name another column."
            )
            message = f"'{column.name}' is in {column.unit}, not {expected[key]}. {remedy}"
            problems.add(settings.place(key), message)
