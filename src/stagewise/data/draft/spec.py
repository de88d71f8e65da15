"""Drafts a spec for a lab's own files."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stagewise.data.cells import as_text, fold, is_blank, is_missing, split_unit
from stagewise.data.draft.analysis import FULL_NAME, columns_by_meaning, draft_analysis, try_keys
from stagewise.data.draft.questions import Question
from stagewise.data.files.forms import has_subject_column
from stagewise.data.files.header import Header, find_header_row, is_word
from stagewise.data.files.reading import read_sheets, read_table
from stagewise.data.files.recognise import (
    Key,
    Keys,
    find_table,
    find_turned_table,
    form_fields,
)
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import matching_files, shown_name
from stagewise.data.meanings import meaning_of
from stagewise.data.prepare.steps import prepare
from stagewise.data.steptests.recorded import StepTests
from stagewise.data.table import Table, label_key
from stagewise.data.vocabulary import SPORTS, sample_class
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings

_FILES_TRIED = 20
_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class Draft:
    text: str
    recognised: tuple[str, ...]
    """Lines to print: what was found, each guess, and anything that still needs a decision."""
    questions: tuple[Question, ...] = ()


def draft_spec(data: Path, spec_folder: Path, answers: Mapping[str, str] | None = None) -> Draft:
    pattern = shown_name(data, spec_folder)
    files = matching_files(pattern, spec_folder)
    if not files and data.is_dir():
        pattern += "/**"
        files = matching_files(pattern, spec_folder)
    if not files:
        message = "There is no such file, and no workbook or CSV file in such a folder."
        raise InputError(Problem(Place(data.as_posix()), message))
    source = {"file": Key(pattern)} | _how_to_read(files, spec_folder)
    table = read_table(_settings(source), spec_folder)
    source |= _full_name(table)
    data_sets, analyses = {}, {}
    recognised: list[str] = []
    for name, selection in _sports(table).items():
        part = prepare(table, _settings(source | selection), lambda _: table)
        keys = draft_analysis(part)
        data_name = f"{name}_tests" if selection else "tests"
        data_sets[data_name] = source | selection
        analyses[name] = {"kind": Key("lactate"), "data": Key(data_name)} | keys
        recognised += _account(name, part, source, keys)
    title = re.sub(r"[*?]", "", data.stem) or data.absolute().parent.name
    lines = [
        "# Drafted by `stagewise init`. Check each line marked GUESS, then run",
        "#   stagewise build stagewise.yaml",
        f"title: {_yaml(title)}",
        "language: en  # or de, nb",
        *_section("data", data_sets),
        *_section("analyses", analyses),
        "    # lt1: rise_0.5  # the methods behind LT1 and LT2",
        "    # lt2: fixed_4",
    ]
    return Draft("\n".join(lines) + "\n", tuple(recognised))


def _settings(keys: Keys) -> DataSettings:
    return DataSettings.model_validate({name: key.value for name, key in keys.items()})


def _full_name(table: Table) -> Keys:
    """Beside a first name, "Name" is the family name, which siblings share."""
    found = columns_by_meaning(table)
    parts = [found.get("first_name"), found.get("last_name") or found.get("name")]
    names = [column.name for column in parts if column]
    return {"derive": Key({FULL_NAME: {"combine": names}})} if len(names) == 2 else {}


def _how_to_read(files: list[Path], folder: Path) -> Keys:
    """From the first file with a lactate table. In forms, later files may fill in more labels."""
    problems = Problems()
    keys: Keys = {}
    for path in files[:_FILES_TRIED]:
        with problems.gathering():
            found = _layout(read_sheets(path, shown_name(path, folder)), len(files) > 1)
            keys = keys or found
            if "fields" not in keys:
                return keys
            keys["fields"].value.update(found.get("fields", Key({})).value | keys["fields"].value)
    if not keys:
        problems.raise_any()
    return keys


def _layout(sheets: list[Sheet], one_of_many: bool) -> Keys:
    visible = [sheet for sheet in sheets if not sheet.hidden]
    tables = [(sheet, found) for sheet in visible if (found := find_table(sheet))]
    # Beside an upright table, rows of loads and lactates are the form's results.
    across = visible if all(anchor is None for _, (_, anchor) in tables) else []
    turned = [(sheet, top) for sheet in across if (top := find_turned_table(sheet))]
    tables = [(sheet, (top, None)) for sheet, top in turned] or tables
    if not tables:
        message = (
            "No lactate readings were recognised. Head their column 'Lactate' (or, with a row "
            "for each test, 'Lactate 100', 'Lactate 150' and so on), or start from the example "
            "that `stagewise init` writes without a file."
        )
        raise InputError(Problem(Place(sheets[0].file), message))
    sheet, (header, anchor) = tables[0]
    is_table = not turned and (has_subject_column(sheet, header) or anchor is None)
    keys: Keys = {}
    covers = [other for other in visible if all(other is not table for table, _ in tables)]
    fields = {} if is_table else form_fields(sheet, header, anchor, covers)
    if not is_table and not fields.keys() & {"subject", "name", "last_name"}:
        is_table = not turned and _has_ids_under_unknown_heading(sheet, header)
        fields["subject"] = {"name_of": "sheet" if len(tables) > 1 else "file"}
    elif not fields.keys() & {"test", "date"} and (one_of_many or len(tables) > 1):
        fields["origin"] = {"name_of": "sheet" if len(tables) > 1 else "file"}
    if len(tables) > 1 and is_table:
        keys["sheet"] = Key([s.name for s, _ in tables], "all these sheets hold different tests")
    elif len(visible) > 1 and is_table:
        keys["sheet"] = Key(sheet.name)
    if anchor is not None and not (is_table and header.row == find_header_row(sheet)):
        keys["heading"] = Key(split_unit(header.names[anchor])[0])
    if turned:
        corner = header.names[min(header.names)]
        keys |= {"heading": Key(corner), "transpose": Key({"headings_to": corner})}
    says_when = {"test", "date", "day"} & set(map(meaning_of, header.names.values()))
    if is_table and len(tables) > 1 and not says_when and has_subject_column(sheet, header):
        keys["fields"] = Key(fields)
    if not is_table:
        by_name = isinstance(subject := fields.get("subject"), dict) and subject.get("name_of")
        keys["fields"] = Key(fields, f"the {by_name}'s name is the athlete's id" if by_name else "")
    return keys


def _has_ids_under_unknown_heading(sheet: Sheet, header: Header) -> bool:
    column = min(header.names)
    first = sheet.at(header.body, column)
    is_id = is_word(first) and not sample_class(as_text(first))
    return not meaning_of(header.names[column]) and (is_id or len(sheet.rows) > header.body + 50)


def _sports(table: Table) -> dict[str, Keys]:
    """An analysis for each sport and unit in the table, with the keys that select its rows."""
    found = columns_by_meaning(table)
    columns = [
        column
        for column in filter(None, [found.get("sport"), found.get("unit")])
        if len({fold(as_text(v)) for v in column.values if not is_missing(v)}) > 1
    ]
    rows = zip(*(map(as_text, column.values) for column in columns), strict=True)
    parts = {tuple(map(label_key, row)): row for row in rows if not any(map(is_missing, row))}
    if not parts:
        return {"lactate": {}}
    gaps = [column.name for column in columns if any(map(is_blank, column.values))]
    firsts = Counter(key[0] for key in parts)
    selections: dict[str, Keys] = {}
    for key, row in sorted(parts.items()):
        where = dict(
            list(zip((c.name for c in columns), row, strict=True))[: 1 + (firsts[key[0]] > 1)]
        )
        words = "_".join(SPORTS.get(fold(text), fold(text)) for text in where.values())
        name = re.sub(r"\W+", "_", words).strip("_")[:40] or "other"
        name += f"_{len(selections)}" if name in selections else ""
        filling = {"fill_down": Key(gaps, "empty cells repeat the one above")} if gaps else {}
        selections[name] = filling | {"where": Key(where)}
    return selections


def _account(name: str, table: Table, source: Keys, keys: Keys) -> Iterator[str]:
    wide = "{" in keys["lactate"].value
    is_form = {"fields", "heading"} <= source.keys()
    layout = "forms" if is_form else f"a row for each {'test' if wide else 'sample'}"
    outcome = try_keys(table, keys)
    if isinstance(outcome, StepTests):
        tests = [test for test in outcome.tests if test.samples]
        counts = f"; athletes: {len({test.subject for test in tests})}, tests: {len(tests)}"
        problems = outcome.unreadable
    else:
        counts, problems = "", outcome
    yield f"{name}: {layout}{counts}"
    for key_name, key in (source | keys).items():
        yield f"  {key_name}: {_yaml(key.value)}" + (f"  (GUESS: {key.guess})" if key.guess else "")
    for problem in problems[:_PROBLEMS_SHOWN]:
        in_data = problem.place and problem.place.file != "spec"
        yield f"  To settle: {problem if in_data else problem.message}"
    if problems[_PROBLEMS_SHOWN:]:
        yield "  `stagewise check stagewise.yaml` lists the rest."


def _section(heading: str, entries: dict[str, Keys]) -> Iterator[str]:
    yield f"\n{heading}:"
    for name, keys in entries.items():
        yield f"  {_yaml(name)}:"
        for key_name, key in keys.items():
            remark = f"  # GUESS: {key.guess}" if key.guess else ""
            if key_name == "fields":
                yield f"    fields:{remark}"
                yield from (f"      {field}: {_yaml(at)}" for field, at in key.value.items())
            else:
                yield f"    {key_name}: {_yaml(key.value)}{remark}"


def _yaml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_yaml(key)}: {_yaml(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    plain = re.fullmatch(r"\w([\w./() -]*[\w)])?", value) and value.lower() != "null"
    return str(value) if plain else json.dumps(value, ensure_ascii=not value.isprintable())
