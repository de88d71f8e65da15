"""Offers for renamed headings, new columns and new time points."""

from collections.abc import Iterator, Sequence
from typing import Any

from stagewise.analyses.lactate.draft.columns import Columns, groups_of
from stagewise.analyses.lactate.draft.extras import per_test_keys, rest_keys, stage_keys
from stagewise.analyses.lactate.reading.patterns import FIELD
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.cells import Absent, looks_numeric
from stagewise.data.meanings import meaning_of, stage_meaning
from stagewise.data.table import Column, Table
from stagewise.data.times import looks_like_time
from stagewise.page.offers import folder
from stagewise.page.offers.offer import Offer, likeness
from stagewise.page.offers.roles import (
    FOR_SEVERAL,
    ROLES,
    Heading,
    columns_named,
    headings,
    named_columns,
    spelt_like,
)
from stagewise.page.offers.spec_file import SpecFile
from stagewise.spec.editing import Edits
from stagewise.text.language import Language

_NEEDED = ("subject", "test", "order_by", "intensity", "lactate")
# Without any other, a threshold could move, advice could harm or two people could become one.
_CAN_WAIT = ("heart_rate", "rpe", "cadence", "email", "mass", "comment", "private_note", "vo2max")


def column_offers(file: SpecFile, analysis: str, table: Table, say: Language) -> Iterator[Offer]:
    settings, origin = file.step_tests[analysis], file.origin(analysis)
    if not origin:
        return
    data = file.spec.data[origin]
    unused = [
        heading
        for heading in headings(table, settings)
        if not heading.roles
        and not any(entry.column == heading.name for entry in data.ignore)
        and not any(table.find(name) is heading.columns[0] for name in data.columns())
    ]
    named: dict[str, str] = {}
    for role, name in [*named_columns(settings), *(("", name) for name in data.columns())]:
        named.setdefault(name, role)
    suggested: set[str] = set()
    for name, role in named.items():
        is_made = name in data.derive or (data.stack and not table.find(name))
        is_stated = looks_numeric(name) or looks_like_time(name) or "{subject}" in name
        if not (is_made or is_stated or ("/" in name and role.endswith("cart"))):
            unused.sort(key=lambda heading: heading.title in suggested)
            for offer in _renamed(file, analysis, role, name, table, unused, say):
                suggested |= set(list(offer.choices)[:1])
                yield offer
    if all(columns_named(table, name) for name, role in named.items() if role in _NEEDED):
        left = {heading.name: heading for heading in unused if heading.title not in suggested}
        yield from _new_columns(file, analysis, table, left, say) if left else ()


def _meaning(name: str) -> str | None:
    return stage_meaning(FIELD.sub("{intensity}", name)) if FIELD.search(name) else meaning_of(name)


def _stands_in_for(one: Column, other: Column) -> bool:
    """Whether some files have the other heading, and none has both."""
    pairs = zip(one.values, other.values, strict=True)
    return {isinstance(a, Absent) for a, b in pairs if not isinstance(b, Absent)} == {True}


def _renamed(
    file: SpecFile,
    analysis: str,
    role: str,
    old: str,
    table: Table,
    unused: list[Heading],
    say: Language,
) -> Iterator[Offer]:
    """Where a column is gone, or some of the files have another in its place."""
    settings, origin = file.step_tests[analysis], str(file.origin(analysis))
    data, found = file.spec.data[origin], columns_named(table, old)
    is_pattern = bool(FIELD.search(old))

    def means_the_same(heading: Heading) -> bool:
        return _meaning(heading.name) in {role, _meaning(old)} - {None}

    able = [heading for heading in unused if bool(FIELD.search(heading.name)) == is_pattern]
    if role not in _NEEDED:
        able = [h for h in able if means_the_same(h) or not _meaning(h.name)]
    if found:
        able = [h for h in able if role in _NEEDED or means_the_same(h)]
        if not (able := [h for h in able if _stands_in_for(found[0], h.columns[0])]):
            return
    # Where neither the meaning nor the spelling tells, they keep the order that they are in.
    able.sort(key=lambda h: (means_the_same(h), max(likeness(old, h.name), 0.6)), reverse=True)
    roles = [each for each, name in named_columns(settings) if name == old]
    elsewhere = [*file.spec.columns_used_from(analysis), *data.columns(), data.heading]
    is_only_here = not (found or old in elsewhere or set(roles) & set(FOR_SEVERAL))

    def reading(new: Heading) -> Edits:
        if is_only_here:
            return {("analyses", analysis, each): new.name for each in roles}
        # Under its old name, it is still found by the models and in the older files.
        pattern = FIELD.split(new.name)
        return {
            ("data", each, "headings", column.name): FIELD.sub(
                column.name.removeprefix(pattern[0]).removesuffix(pattern[-1]), old
            )
            for each in file.sharing(origin)
            for column in new.columns
        }

    leave: Edits = {}
    if found and role not in _NEEDED:
        leave = folder.ignoring(file, origin, [{"column": able[0].name}])
    elif not found and old not in elsewhere and set(roles).isdisjoint(_NEEDED):
        rest = {r: [n for n in file.listed("analyses", analysis, r) if n != old] for r in roles}
        leave = {("analyses", analysis, each): names or None for each, names in rest.items()}
        if alike := [{"column": h.name} for h in able if means_the_same(h)]:
            leave = {**leave, **folder.ignoring(file, origin, alike)}
    if able or leave:
        text = say(
            "The column {column} is missing. Has it another heading now?", column=_shown(old)
        )
        if found:
            lacking = next(r for r, v in enumerate(found[0].values) if isinstance(v, Absent))
            text = f"{table.row_place(lacking).file}: {text}"
        yield Offer(
            _shown(old),
            text,
            say("Read this instead"),
            {heading.title: reading(heading) for heading in able},
            leave=leave,
            meanwhile=leave if not found and set(roles) <= set(_CAN_WAIT) else {},
            loses_data=True,
        )


def _shown(name: str) -> str:
    return FIELD.sub("…", name)


def _new_columns(
    file: SpecFile, analysis: str, table: Table, unused: dict[str, Heading], say: Language
) -> Iterator[Offer]:
    """Those that `init` would have taken."""
    settings, columns = file.step_tests[analysis], Columns(table)
    used = {name for _, name in named_columns(settings)}
    keys = filter(None, (table.find(name) for name in (settings.subject, settings.test) if name))
    guesses = per_test_keys(columns, used, groups_of(list(keys), table.row_count))[0]
    guesses |= stage_keys(columns, used, bool(settings.mass)) | rest_keys(columns, settings.lactate)
    for role, guess in guesses.items():
        if role not in ROLES or role in FOR_SEVERAL or getattr(settings, role):
            continue
        if heading := unused.get(spelt_like(guess.value, settings)):
            yield Offer(
                heading.title,
                say(
                    "The column {column} is not read yet. It looks like: {role}.",
                    column=heading.title,
                    role=say(ROLES[role]),
                ),
                say("Read this column"),
                {"": {("analyses", analysis, role): heading.name}},
                folder.ignoring(file, str(file.origin(analysis)), [{"column": heading.name}]),
            )


def time_point_offer(file: SpecFile, analysis: str, label: str, say: Language) -> Offer:
    """Places a label in the spec's `order`."""
    settings = file.step_tests[analysis]
    order, column = list(settings.order), str(settings.test)
    places = {say("after {test}", test=test): at for at, test in enumerate(order, 1)}
    places = dict(reversed(places.items())) | {say("before {test}", test=order[0]): 0}
    where = ("data", settings.data, "where", column)
    condition: Any = file.get(*where) or {}
    condition = condition if isinstance(condition, dict) else {"is": condition}
    return Offer(
        label,
        say("The tests called {test} wait for their place in the order.", test=label),
        say("Place them"),
        {
            words: {("analyses", analysis, "order"): [*order[:at], label, *order[at:]]}
            for words, at in places.items()
        },
        leave={where: condition | {"not": [*file.listed(*where, "not"), label]}},
        score=_score(file, analysis, label, say),
    )


def _score(
    file: SpecFile, analysis: str, label: str, say: Language
) -> tuple[str, str, list[tuple[str, ...]]] | None:
    """A trend over the time points must know when the new one was."""
    users, column = file.spec.users_of(analysis), file.step_tests[analysis].test
    trends = {
        name: each.levels
        for name, each in file.spec.analyses.items()
        if each in users and isinstance(each, TrendSettings) and each.predictor == column
        if each.levels and label not in each.levels
    }
    if not trends:
        return None
    levels = next(iter(trends.values()))
    known = say.join(f"{name} = {say.plain(score)}" for name, score in levels.items())
    last: Sequence[float] = sorted(levels.values())[-2:]
    return (
        say("Its time in the statistics, where {known}", known=known),
        say.plain(2 * last[-1] - last[0]),
        [("analyses", name, "levels", label) for name in trends],
    )


def order_offer(file: SpecFile, analysis: str, table: Table, say: Language) -> Offer:
    """Gives an order to tests whose labels are words."""
    column = table.find(str(file.step_tests[analysis].test))
    labels = list(dict.fromkeys(filter(None, column.labels()))) if column else []
    return Offer(
        say.join(labels),
        say("In which order did the tests take place?"),
        say("Use this order"),
        {
            " → ".join(order): {("analyses", analysis, "order"): order}
            for order in (labels, labels[::-1])
        },
    )
