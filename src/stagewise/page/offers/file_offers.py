"""Offers for new and renamed files and sheets."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.data.files.blocks import lactate_blocks, readings_on, speaks_of_recovery
from stagewise.data.files.choosing import count_readings
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import WORKBOOKS
from stagewise.page.offers import folder
from stagewise.page.offers.first_retest import with_labels
from stagewise.page.offers.offer import Offer, likeness
from stagewise.page.offers.other_sport import drafted_edits
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.watch import stamp_of
from stagewise.problems import Place
from stagewise.spec.data import fits
from stagewise.spec.editing import Edits
from stagewise.spec.study import Spec
from stagewise.text.language import Language

# With more, files are offered together, and only workbooks that cause trouble are opened again.
_FEW = 5
_MOST_OPENED = 300


class _Contents(NamedTuple):
    holds_samples: bool
    headings: frozenset[str]
    """Of its fullest sheet."""


_known: dict[tuple[object, ...], _Contents] = {}


def unread_files(file: SpecFile, listing: Collection[str], inputs: Collection[str]) -> list[str]:
    """The spreadsheets that the spec neither reads nor ignores."""
    spec, sets = file.spec, file.spec.data.values()
    read = {*inputs, *folder.files_of(spec, (pattern for data in sets for pattern in data.file))}
    carts = (name for each in file.step_tests.values() for name in (each.cart, each.max_cart))
    others = [re.sub(r"\{\w+\}", "*", name) for name in carts if name]
    others.append(f"{PurePosixPath(spec.output)}/*")
    return [
        name
        for name in listing
        if name not in read
        and not any(fits(name, pattern) for pattern in others)
        and not any(data.ignores(name) for data in sets)
        and name not in spec.other_files
    ]


def _contents(spec: Spec, name: str) -> _Contents:
    if (key := (spec.folder / name, stamp_of(spec.folder / name))) not in _known:
        sheets = folder.sheets_of(spec, name)
        fullest = folder.headings_of(max(sheets, key=count_readings)) if sheets else frozenset()
        _known[key] = _Contents(any(map(folder.holds_samples, sheets)), fullest)
    return _known[key]


def _with_tests(file: SpecFile, names: list[str]) -> list[str]:
    """Those with lactate samples, or with the headings that the spec reads."""
    spec = file.spec
    read = [f for name in _origins(file) for f in folder.files_of(spec, spec.data[name].file)[:1]]
    usual = [_contents(spec, name).headings for name in read] if names else []
    found = ((name, _contents(spec, name)) for name in names)
    return [name for name, c in found if c.holds_samples or (c.headings and c.headings in usual)]


def _origins(file: SpecFile) -> list[str]:
    """One data set for each set of sheets that holds step tests."""
    origins = filter(None, map(file.origin, file.step_tests))
    return list(dict.fromkeys(file.sharing(name)[0] for name in origins))


def file_offers(file: SpecFile, unread: list[str], say: Language) -> Iterator[Offer]:
    spec = file.spec
    new = _with_tests(file, unread[:_MOST_OPENED])
    patterns = dict.fromkeys(pattern for data in spec.data.values() for pattern in data.file)
    gone = [pattern for pattern in patterns if not folder.files_of(spec, [pattern])]
    for pattern in gone:
        holds_tests = any(pattern in spec.data[name].file for name in _origins(file))
        yield from _renamed(file, pattern, new if holds_tests and new else unread, say)
    if new and file.step_tests and not gone:
        for names in [new] if len(new) > _FEW else [[name] for name in new]:
            yield _new_files(file, names, say)


def _renamed(file: SpecFile, old: str, candidates: list[str], say: Language) -> Iterator[Offer]:
    def replacing(*new: str) -> Edits:
        edits: dict[tuple[str, ...], object] = {}
        for name, data in file.spec.data.items():
            if old in data.file:
                patterns = [p for each in data.file for p in (new if each == old else [each])]
                edits["data", name, "file"] = folder.one_or_list(patterns)
            ignored = file.listed("data", name, "ignore")
            follows = [
                e | {"file": new[0]} if new and isinstance(e, dict) and e.get("file") == old else e
                for e in ignored
            ]
            edits |= {("data", name, "ignore"): follows} if follows != ignored else {}
        return edits

    ranked = sorted(folder.sources(candidates), key=partial(likeness, old), reverse=True)
    without = replacing() if all(replacing().values()) else {}
    if ranked or without:
        yield Offer(
            old,
            say("{file} is no longer there. Was it renamed or moved?", file=old),
            say("Read this instead"),
            {name: replacing(name) for name in ranked[:20]},
            leave=without,
            meanwhile=without,
            loses_data=True,
        )


def _new_files(file: SpecFile, names: list[str], say: Language) -> Offer:
    spec = file.spec

    def shared_headings(origin: str) -> int:
        first = folder.files_of(spec, spec.data[origin].file)[0]
        return len(_contents(spec, first).headings & _contents(spec, names[0]).headings)

    def adding(origin: str) -> Edits:
        data = spec.data[origin]
        edits = folder.for_each_sport(file, origin, "file", [*data.file, *names])
        sheets = folder.sheets_of(spec, names[0])
        # Next month's workbook has next month's sheet.
        if data.sheet and folder.sheets_read(sheets, data) is None:
            edits |= folder.for_each_sport(file, origin, "sheet", "*")
        return with_labels(file, edits, "file")

    origins = _origins(file)
    origins = sorted(origins, key=shared_headings, reverse=True) if origins[1:] else origins
    choices = {_together_with(file, origin, say): adding(origin) for origin in origins}
    if drafted := drafted_edits(file, next(iter(folder.sources(names)))):
        choices = {say.join(say(SPORTS[sport]) for sport in drafted[0]): drafted[1]} | choices
    text = say.plural(
        "{files} holds tests, and is not read yet.",
        "{files} hold tests, and are not read yet.",
        len(names),
        files=say.join(names, 3),
    )
    unclear = say(
        "{file} holds tests, but some of its columns or units are not clear. Give the "
        "athletes, dates, loads and lactate plain headings with their units.",
        file=names[0],
    )
    return Offer(
        say.join(names, 3),
        text if choices else unclear,
        say("Read these tests"),
        choices,
        leave=folder.leaving_files(file, names),
    )


def _together_with(file: SpecFile, origin: str, say: Language) -> str:
    data = file.spec.data[origin]
    return say("together with {source}", source=" · ".join([data.file[0], *data.sheet[:1]]))


def sheet_offers(
    file: SpecFile, troubled: Collection[str], earlier: Collection[Place], say: Language
) -> Iterator[Offer]:
    """`troubled`: the files with a problem or a doubt. `earlier`: the sheets last read."""
    spec, origins = file.spec, _origins(file)
    files = {name: folder.files_of(spec, spec.data[name].file) for name in origins}
    books = dict.fromkeys(f for own in files.values() for f in own if f.lower().endswith(WORKBOOKS))
    for book in [book for book in books if len(books) <= _FEW or book in troubled][:_MOST_OPENED]:
        own = [name for name in origins if book in files[name]]
        sheets = folder.sheets_of(spec, book)
        if len(sheets) > 1 or book in troubled:
            yield from _new_sheets(file, own, sheets, earlier, say)


def _new_sheets(
    file: SpecFile,
    origins: list[str],
    sheets: list[Sheet],
    earlier: Collection[Place],
    say: Language,
) -> Iterator[Offer]:
    data = file.spec.data
    with_tests = list(filter(folder.holds_samples, sheets))
    if not with_tests and sheets and (usual := folder.headings_of(max(sheets, key=count_readings))):
        with_tests = [sheet for sheet in sheets if folder.headings_of(sheet) == usual]
    filled = [
        sheet
        for sheet in with_tests
        if not any(data[o].ignores(sheet.file, s) for o in origins for s in (None, sheet.name))
    ]
    chosen = {origin: folder.sheets_read(sheets, data[origin]) for origin in origins}
    unsettled = [origin for origin, found in chosen.items() if found is None]

    def so_far(origin: str) -> list[Sheet]:
        if named := data[origin].sheet:
            return [s for s in sheets if any(fits(s.name or "", name) for name in named)]
        return [s for s in filled if Place(s.file, s.name) in earlier] or filled[:1]

    read = {origin: found or so_far(origin) for origin, found in chosen.items()}
    used = {sheet.name: sheet for found in read.values() for sheet in found}
    known = readings_on(used.values())
    new = [
        sheet.name or ""
        for sheet in filled
        if sheet.name not in used
        and not speaks_of_recovery(sheet.name)
        # A sheet of calculations repeats the samples.
        and (unsettled or not all([known.covers(b) for b in lactate_blocks(sheet)] or [False]))
    ]
    if not new:
        return

    def adding(origin: str) -> Edits:
        names = [*(sheet.name or "" for sheet in read[origin]), *new]
        return with_labels(file, folder.reading_sheets(file, origin, names), "sheet")

    book = sheets[0].file
    leave = folder.ignoring(file, origins[0], [{"file": book, "sheet": name} for name in new])
    can_leave = all(read.values())
    yield Offer(
        say.join(new, 5),
        say.plural(
            "The sheet {sheets} in {file} holds tests, and is not read yet.",
            "The sheets {sheets} in {file} hold tests, and are not read yet.",
            len(new),
            sheets=say.join(new, 5),
            file=book,
        ),
        say("Read these tests"),
        {_together_with(file, o, say): adding(o) for o in dict.fromkeys([*unsettled, *origins])},
        leave=leave if can_leave else {},
        meanwhile=leave if can_leave and unsettled else {},
    )
