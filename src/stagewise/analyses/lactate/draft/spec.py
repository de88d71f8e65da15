"""Drafts a spec for a lab's own files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from stagewise.analyses.lactate.carts.files import is_bare_export
from stagewise.analyses.lactate.draft.account import account
from stagewise.analyses.lactate.draft.analysis import draft_analysis
from stagewise.analyses.lactate.draft.athletes import (
    Origins,
    draft_subject,
    full_name,
    names_a_time,
)
from stagewise.analyses.lactate.draft.carts import Exports
from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    lactate_columns,
    mostly_within,
    texts,
)
from stagewise.analyses.lactate.draft.questions import Interview, Question, SpecKey, SpecKeys, plain
from stagewise.analyses.lactate.draft.source import Source, draft_source
from stagewise.analyses.lactate.draft.sports import (
    by_load_column,
    by_sport,
    slug,
    sport_column,
    stated_sport,
)
from stagewise.analyses.lactate.draft.text import spec_text
from stagewise.data.files.reading import read_table
from stagewise.data.looks import HIGHEST_LACTATE
from stagewise.data.meanings import meaning_of
from stagewise.data.prepare.steps import prepare
from stagewise.data.table import Table
from stagewise.spec.data import DataSettings

_ROSTER = "athletes"


@dataclass(frozen=True)
class Draft:
    text: str
    recognised: tuple[str, ...]
    """Lines to print: what was found, each guess, and anything that still needs a decision."""
    questions: tuple[Question, ...] = ()
    """All that can be chosen, settled or not. An answer may raise further ones."""


class _Tables:
    """Reads the files again only when the keys for reading them change."""

    def __init__(self, source: Source, folder: Path) -> None:
        self._source, self._folder = source, folder
        self._read: dict[str, Table] = {}

    def __call__(self, keys: SpecKeys) -> Table:
        settings = DataSettings.model_validate(plain(keys))
        if (reading := repr([settings.file, settings.sheet, settings.fields])) not in self._read:
            self._read[reading] = read_table(settings, self._folder, is_companion=is_bare_export)
        roster = self._source.roster
        return prepare(self._read[reading], settings, lambda _: self(roster[0] if roster else {}))


def draft_spec(data: Path, spec_folder: Path, answers: Mapping[str, str] | None = None) -> Draft:
    """Drafts the spec. `answers` has choices for an earlier draft's questions, by their keys."""
    interview = Interview(answers or {})
    source = draft_source(data, spec_folder, interview)
    tables = _Tables(source, spec_folder)
    keys, subject = _with_athletes(source, tables, interview)
    data_sets = {_ROSTER: source.roster[0]} if source.roster else {}
    analyses: dict[str, SpecKeys] = {}
    recognised: list[str] = []
    parts = dict(_parts(keys, subject, tables))
    exports = Exports(tables(keys), spec_folder)
    for label, own in parts.items():
        table = tables(own)
        names = _names(table) + (source.titles if len(parts) == 1 else [])
        analysis, derived = draft_analysis(Columns(table), subject, names, interview.about(label))
        own = _adding(own, "derive", derived)
        if "origin" not in plain(analysis).values() and not source.first.is_form:
            own = _without_origin(own)
        analysis |= exports.keys(tables(own), analysis)
        name = analysis["sport"].value if "split" in own else label
        name = label if name in analyses or name in parts.keys() - {label} else name
        data_name = f"{name}_tests" if len(parts) > 1 else "tests"
        data_sets[data_name] = own
        analyses[name] = {"kind": SpecKey("lactate"), "data": SpecKey(data_name)} | analysis
        recognised += account(name, tables(own), own, analysis, source.first.is_form)
        recognised += exports.account(analysis)
    text = spec_text(data_sets, analyses)
    return Draft(text, tuple(recognised), tuple(interview.asked.values()))


def _adding(keys: SpecKeys, name: str, entries: Mapping[str, Any]) -> SpecKeys:
    key = keys.get(name, SpecKey({}))
    return keys | {name: replace(key, value={**key.value, **entries})} if entries else keys


def _without_origin(keys: SpecKeys) -> SpecKeys:
    fields = {n: at for n, at in keys.get("fields", SpecKey({})).value.items() if n != "origin"}
    return _adding({name: key for name, key in keys.items() if name != "fields"}, "fields", fields)


def _with_athletes(
    source: Source, tables: _Tables, interview: Interview
) -> tuple[SpecKeys, SpecKey]:
    """The data set's keys with all that is needed to say whose each row is, and `subject`."""
    keys = source.keys
    if source.roster:
        keys = keys | {"join": SpecKey({"data": _ROSTER, "on": source.roster[1]})}
    keys |= _reshaping(Columns(tables(keys)), source)
    keys = _adding(keys, "derive", full_name(Columns(tables(keys))))
    table = tables(keys)
    columns = Columns(
        replace(table, columns={n: c for n, c in table.columns.items() if n != "origin"})
    )
    origins = Origins(table)
    subject, fields = draft_subject(columns, origins, interview)
    has_time = columns.of_tests("test", "date", "day")
    has = {"test": has_time, "date": columns.first("date"), "sport": sport_column(columns)}
    unused = {name: at for name, at in origins.fields.items() if at != fields.get("subject")}
    fields |= {name: at for name, at in unused.items() if not has.get(name)}
    if not has_time and not fields.keys() & {"test", "date"}:
        fields |= origins.for_tests(fields.get("subject"))
    return _adding(_without_origin(keys) if fields else keys, "fields", fields), subject


def _reshaping(columns: Columns, source: Source) -> SpecKeys:
    """For a column of lactate for each athlete, and for a row for each value of any kind."""
    if source.first.tables[0].shape == "side_by_side":
        unknown = columns.of_stages(None, "test", "date")
        names = [c.name for c in unknown if given_sizes(c) and mostly_within(c, 0, HIGHEST_LACTATE)]
        heads = "test" if all(map(names_a_time, names)) else "subject"
        stack = {"columns": names, "headings_to": heads, "values_to": "lactate"}
        return {"stack": SpecKey(stack, f"each of these holds the lactate of one {heads}")}
    for column in columns.of_tests(None, "role") if not columns.of_stages("lactate") else ():
        if named := [text for text in texts(column) if meaning_of(text) == "lactate"]:
            return {"where": SpecKey({column.name: named})}
    return {}


def _parts(keys: SpecKeys, subject: SpecKey, tables: _Tables) -> Iterator[tuple[str, SpecKeys]]:
    """The data set of each sport, with a label for its questions."""
    whole = tables(keys)
    sports = by_sport(Columns(whole), whole.columns[subject.value])
    for label, selection in (sports or {"lactate": {}}).items():
        own = keys | selection
        own = _adding(own, "where", keys["where"].value if "where" in keys else {})
        columns = Columns(tables(own))
        splits = list(by_load_column(columns, lactate_columns(columns)[0], stated_sport(columns)))
        for split in splits:
            yield slug(f"{label} {split.value['keep']}"), own | {"split": split}
        if not splits:
            yield label, own


def _names(table: Table) -> list[str]:
    """Of the folders, files and sheets that the rows come from."""
    names = (
        name
        for place in table.sheets()
        for name in (*PurePosixPath(place.file).with_suffix("").parts[-2:], place.sheet or "")
    )
    return list(dict.fromkeys(names))
