"""Adds another table's columns by a key. No row is lost, and none is multiplied."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from stagewise.data.cells import natural_key
from stagewise.data.dates import date_order, day_key, looks_like_date
from stagewise.data.doubts import Doubt
from stagewise.data.table import Column, Table, label_key
from stagewise.problems import Place, Problem, Problems
from stagewise.spec.steps import Join

JoinKey = tuple[str, ...]


def join(table: Table, other: Table, step: Join) -> Table:
    problems = Problems()
    here, there = [], []
    for name, other_name in step.on.items():
        with problems.gathering():
            here.append(table.column(name, step.place("on")))
        with problems.gathering():
            there.append(other.column(other_name, step.place("on")))
    problems.raise_any()
    keys, other_keys = _keys(here), _keys(there)
    matches, repeated = _match(keys, other_keys)
    for key in sorted(repeated):
        first, second = repeated[key][:2]
        problems.add(
            there[0].place(second),
            f"The key '{', '.join(key)}' is also at {there[0].place(first)}, so the join cannot "
            "tell which row to take. Remove one, or add a column to `on`.",
        )
    if all(match is None for match in matches):
        problems.add(
            step.place("on"),
            f"No key matches: here they look like {_some(keys)}, and in '{step.data}' like "
            f"{_some(other_keys)}. Correct `on`.",
        )
    problems.raise_any()

    def place(column: Column, row: int) -> Place:
        match = matches[row]
        return table.row_place(row) if match is None else column.place(match)

    columns = dict(table.columns)
    for name, column in other.columns.items():
        if all(name != key.name for key in there):
            name = f"{step.data}.{name}" if name in table.columns else name
            values = [None if match is None else column.values[match] for match in matches]
            columns[name] = replace(column, name=name, values=values, place=partial(place, column))
    return replace(
        table,
        columns=columns,
        unreadable=tuple(dict.fromkeys(table.unreadable + other.unreadable)),
        notes=(*dict.fromkeys(table.notes + other.notes), *_notes(keys, other_keys, matches, step)),
        doubts=(
            *dict.fromkeys(table.doubts + other.doubts),
            *_near_misses(table, here[0], there[0], keys, other_keys, matches),
        ),
    )


def _near_misses(
    table: Table,
    here: Column,
    there: Column,
    keys: list[JoinKey | None],
    other_keys: list[JoinKey | None],
    matches: list[int | None],
) -> Iterator[Doubt]:
    """Keys such as P-07 and P7 that are both left over, so that a row loses its values."""

    def look(key: JoinKey) -> str:
        return "|".join(re.sub(r"(?<!\d)0+(?=\d)|[ _-]", "", label_key(part)) for part in key)

    unmatched = {key: row for row, key in enumerate(keys) if key and matches[row] is None}
    used = set(matches)
    others = enumerate(other_keys) if unmatched else ()
    spare = {look(key): row for row, key in others if key and row not in used}
    for key, row in unmatched.items():
        if (other := spare.get(look(key))) is not None:
            message = (
                f"'{' '.join(key)}' has no match to join, but looks like the key at "
                f"{there.place(other)}. Write both alike, or leave one out with `where`."
            )
            yield Doubt("similar_id", Problem(here.place(row), message), (table.row_place(row),))


def _keys(columns: list[Column]) -> list[JoinKey | None]:
    rows = zip(*map(_key_texts, columns), strict=True)
    return [None if None in parts else tuple(map(str, parts)) for parts in rows]


def _key_texts(column: Column) -> list[str | None]:
    ids = column.ids()
    distinct = set(filter(None, ids))
    if not all(map(looks_like_date, distinct)):
        return ids
    order = date_order(distinct)
    return [text and day_key(text, order) for text in ids]


def _match(
    keys: list[JoinKey | None], other_keys: list[JoinKey | None]
) -> tuple[list[int | None], dict[JoinKey, list[int]]]:
    """Letter case is ignored, unless that would give one row to two different keys."""
    exact: dict[JoinKey, list[int]] = {}
    alike: dict[JoinKey, list[int]] = {}
    for row, key in enumerate(other_keys):
        if key:
            exact.setdefault(key, []).append(row)
            alike.setdefault(tuple(map(label_key, key)), []).append(row)
    distinct = set(filter(None, keys))
    found = {
        key: exact.get(key)
        or [r for r in alike.get(tuple(map(label_key, key)), []) if other_keys[r] not in distinct]
        for key in distinct
    }
    matches = [found[key][0] if key and found[key] else None for key in keys]
    return matches, {key: rows for key, rows in found.items() if len(rows) > 1}


def _notes(
    keys: list[JoinKey | None],
    other_keys: list[JoinKey | None],
    matches: list[int | None],
    step: Join,
) -> list[Problem]:
    used = set(matches)
    unmatched = [key for key, match in zip(keys, matches, strict=True) if match is None]
    unused = [key for row, key in enumerate(other_keys) if row not in used]
    messages = [
        (unmatched, f"Rows with no match in '{step.data}', whose joined values are missing"),
        (unused, f"Rows of '{step.data}' that match no row here, and are not used"),
    ]
    return [
        Problem(step.place("on"), f"{what}: {len(found)} ({_some(found)}).")
        for found, what in messages
        if found
    ]


def _some(keys: list[JoinKey | None]) -> str:
    shown = sorted({" ".join(key) if key else "no key" for key in keys}, key=natural_key)
    return ", ".join(shown[:5]) + (", …" if len(shown) > 5 else "")
