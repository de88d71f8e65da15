"""Drafts the sport, and parts a table that holds several."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import get_args

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    groups_of,
    holds_times,
    sizes,
    texts,
)
from stagewise.analyses.lactate.draft.loads import (
    FASTEST_RUN,
    FASTEST_SWIM,
    SURELY_WATTS,
    kind_of_load,
    load_columns,
)
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES
from stagewise.data.cells import as_text, fold, is_blank, is_given, unit_named
from stagewise.data.meanings import says, sport_named
from stagewise.data.row_runs import rows_of_each_test
from stagewise.data.table import Column, Table, label_key
from stagewise.data.vocabulary import STROKES
from stagewise.spec.units import KMH_PER_INTENSITY, PACE_METRES, SPORTS_BY_UNIT, Sport

_BY_WORDS = "from the words in and around the table"
_STROKES = "strokes?|spm|sr|schlag(zahl|frequenz)|takt|takfrekvens"
# A minute. Rowers pull far fewer strokes than paddlers, or than cyclists turn their pedals.
_MOST_ROWING_STROKES = 45
# A column with more labels is none of sports, however each is spelt.
_MOST_SPORTS = 20
# Above any runner's km/h, and below any first stage in watts.
_BETWEEN_SPEEDS_AND_WATTS = 30


def sport_column(columns: Columns) -> Column | None:
    """By its heading, or by values that all name sports."""
    by_values = (
        column
        for column in columns.of_tests(None, "role", "test", "detail", "group")
        if len(labels := texts(column)) < _MOST_SPORTS and all(map(sport_named, labels))
    )
    return columns.first("sport") or next(by_values, None)


def stated_sport(columns: Columns) -> str | None:
    column = sport_column(columns)
    found = set(map(sport_named, texts(column))) if column else set()
    return found.pop() if len(found) == 1 else None


def hinted_sport(columns: Columns, names: list[str]) -> str | None:
    """From the headings, else from a stroke rate, else from titles and the names of files."""

    def named(words: list[str]) -> str | None:
        found = set(filter(None, map(sport_named, words)))
        # Skiers use treadmills too.
        found -= {"running"} if found & {"skiing", "roller_skiing"} else set()
        return found.pop() if len(found) == 1 else None

    rates = [c for c in columns.of_stages("cadence") if says(c.name, _STROKES) and given_sizes(c)]
    is_rowing = any(median(given_sizes(rate)) < _MOST_ROWING_STROKES for rate in rates)
    has_split = any(says(column.name, "split") for column in columns.of_stages("intensity"))
    if any(
        fold(text) in STROKES for column in columns.of_tests("stroke") for text in texts(column)
    ):
        return "swimming"
    return (
        named(list(columns.table.columns))
        or named(names)
        or ("rowing" if is_rowing or has_split else None)
    )


def draft_sport(
    columns: Columns,
    unit_key: SpecKey,
    loads: Column | None,
    hint: str | None,
    interview: Interview,
) -> SpecKey:
    unit, question = unit_key.value, "Which sport is this?"
    able = SPORTS_BY_UNIT[unit]
    if unit_key.to_fill_in:
        return interview.choose("sport", question, get_args(Sport), hint, _BY_WORDS)
    stated, usual = stated_sport(columns), able[0]
    top = max(given_sizes(loads), default=0) if loads and unit not in PACE_METRES else 0
    kmh = top * KMH_PER_INTENSITY.get(unit, 0)
    has_strokes = any(says(c.name, _STROKES) for c in columns.of_stages("cadence"))
    # A runner's or swimmer's test in watts, or a cyclist's at 16 km/h, was hardly in their sport.
    unlikely = {"W": ["running", "swimming"]}.get(unit, ["cycling"] * (0 < kmh < FASTEST_RUN))
    guess: str | None
    if stated in able:
        guess, check = stated, "the test's sport, and not only the athlete's" * (stated in unlikely)
    elif hint in able and hint not in unlikely:
        guess, check = hint, _BY_WORDS
    elif unit == "m/s" and 0 < top <= FASTEST_SWIM:
        guess, check = "swimming", "from the speeds"
    elif kmh > FASTEST_RUN or (has_strokes and unit == "W"):
        guess, check = None, ""
    else:
        guess, check = usual, "from the unit"
    return interview.choose("sport", question, able, guess, check * (len(able) > 1))


def _repeats_above(column: Column, ids: Column) -> bool:
    """Whether empty cells do. Where row after row is filled, an athlete without any has none."""
    blank = list(map(is_blank, column.values))
    is_on_each_row = any(not (a or b) for a, b in pairwise(blank))
    is_left_out = any(all(blank[row] for row in own) for own in groups_of([ids], len(blank)))
    return any(blank) and not (is_on_each_row and is_left_out)


def by_sport(columns: Columns, ids: Column) -> dict[str, SpecKeys]:
    """The keys that select each sport's rows, and each unit's, by a name for its analysis."""
    sport, unit = sport_column(columns), columns.first("unit")
    units = {unit_named(text) for text in texts(unit)} & set(SPORTS_BY_UNIT) if unit else set()
    named = set(map(sport_named, texts(sport))) if sport else set()
    used = [c for c, n in [(sport, named), (unit, units)] if c and len(n) > 1]
    rows = dict.fromkeys(zip(*(column.values for column in used), strict=True))
    parts: dict[str, dict[str, list[list[str]]]] = {}
    for row in (row for row in rows if all(map(is_given, row))):
        labels = list(map(as_text, row))
        kinds = [
            (sport_named(label) or "other") if column is sport else unit_named(label) or fold(label)
            for column, label in zip(used, labels, strict=True)
        ]
        parts.setdefault(kinds[0], {}).setdefault(kinds[-1], []).append(labels)
    gaps = [column.name for column in used if _repeats_above(column, ids)]
    filling = {"fill_down": SpecKey(gaps, "empty cells repeat the one above")} if gaps else {}

    def condition(column: Column, kept: Iterable[str]) -> dict[str, list[str]]:
        own, labels = ({label_key(text): text for text in each} for each in (kept, texts(column)))
        return {"is": [*own.values()], "not": [labels[key] for key in sorted(labels.keys() - own)]}

    selections = {}
    for first, inner in sorted(parts.items()):
        for last, found in inner.items():
            by = enumerate(used if len(inner) > 1 else used[:1])
            where = {c.name: condition(c, (row[at] for row in found)) for at, c in by}
            name = slug(f"{first} {last}" if len(inner) > 1 else first)
            selections[name] = filling | {"where": SpecKey(where)}
    return selections


def by_load_column(columns: Columns, lactate: Column, sport: str | None) -> Iterator[SpecKey]:
    """A `split` for each part, where tests differ in their column of loads or in its unit."""
    if columns.is_wide:
        return
    sampled = sizes(lactate)
    left = [
        list(rows) for rows in rows_of_each_test(columns.table) if any(sampled[r] for r in rows)
    ]
    by: dict[str, str] = {}
    for column in load_columns(columns, lactate, sport):
        loads = sizes(column)
        own = [[r for r in rows if sampled[r] and not loads[r]] for rows in left]
        if sum(map(len, left)) - sum(map(len, own)) >= LEAST_SAMPLES and any(
            loads[r] for t in left for r in t
        ):
            by.setdefault(f"{kind_of_load(column.name, column.unit)} {column.unit}", column.name)
            left = [rows for rows in own if len(rows) >= LEAST_SAMPLES]
    if len(by) > 1:
        yield from (SpecKey({"by": list(by.values()), "keep": name}) for name in by.values())
    elif by and _mixes_units(columns.table, only := columns.table.columns[by.popitem()[1]]):
        for side in ("above", "below"):
            yield SpecKey({"by": only.name, "at": _BETWEEN_SPEEDS_AND_WATTS, "keep": side})


def _mixes_units(table: Table, column: Column) -> bool:
    """Whether a column that is only called "Load" has speeds in some tests and watts in others."""
    loads = sizes(column)
    tests = ([x for row in rows if (x := loads[row])] for rows in rows_of_each_test(table))
    tops = [max(test) for test in tests if len(test) > LEAST_SAMPLES]
    is_open = kind_of_load(column.name, column.unit) == "load" and not holds_times(column)
    return is_open and bool(tops) and min(tops) < FASTEST_RUN and max(tops) > SURELY_WATTS


def slug(text: str) -> str:
    return re.sub(r"\W+", "_", fold(text)).strip("_")[:40] or "other"
