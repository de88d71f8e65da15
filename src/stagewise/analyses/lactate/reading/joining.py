"""Puts typed tests among those of the lab's own files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import islice

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.checks.typed import doubts_of_typed, is_same_test
from stagewise.analyses.lactate.reading.entered_file import TypedTest
from stagewise.analyses.lactate.reading.grouping import stated_order
from stagewise.analyses.lactate.reading.holding import with_doubts
from stagewise.analyses.lactate.reading.ordering import as_rank
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.typed import Typed
from stagewise.data.cells import Value, fault_of, is_missing, natural_key, or_none
from stagewise.data.table import heading_key, label_key
from stagewise.problems import Place

# So many athletes show which columns describe the person, and not the test.
_ATHLETES_COMPARED = 200


@dataclass(frozen=True)
class OwnTests:
    """The tests of the lab's own files, before any decision."""

    tests: Sequence[StepTest] = ()
    order: tuple[str, ...] = ()
    headings: Mapping[str, str] = field(default_factory=dict)
    """Of the columns with a value for each test, by their key in the spec."""

    @cached_property
    def athletes(self) -> dict[str, list[StepTest]]:
        found: dict[str, list[StepTest]] = {}
        for test in self.tests:
            found.setdefault(test.subject, []).append(test)
        return found

    @cached_property
    def traits(self) -> list[str]:
        """The columns that never change within an athlete, such as a study's group."""
        retested = (own for own in self.athletes.values() if sum(bool(t.samples) for t in own) > 1)
        compared = list(islice(retested, _ATHLETES_COMPARED))
        measured = {name for key, name in self.headings.items() if key != "sex"}
        return [
            name
            for name in (compared[0][0].columns if compared else ())
            if name not in measured
            and all(len({t.columns[name][0] for t in own if t.samples}) < 2 for own in compared)
        ]


def joined(own: OwnTests, typed: Typed, settings: Layout) -> tuple[list[StepTest], tuple[str, ...]]:
    """All tests by subject and time, and their labels from first to latest."""
    if not typed.tests:
        return list(own.tests), own.order
    spelt = {label_key(label): label for label in (*stated_order(settings), *own.order)}
    athletes, added = dict(own.athletes), []
    for test, text in sorted(typed.tests, key=lambda pair: (pair[1]["date"], pair[1]["time"])):
        history = list(athletes.get(test.subject, ()))
        test = replace(test, test=spelt.setdefault(label_key(test.test), test.test))
        test.columns = _columns(test, text, own, settings, typed.group)
        twins = (t for t in own.athletes.get(test.subject, ()) if is_same_test(t, test))
        if twin := next((t for t in twins if any(t is other for other in history)), None):
            history = [_merged(twin, test) if t is twin else t for t in history]
        else:
            test = replace(test, test=_free_label(test.test, text["time"], history))
            history.append(test)
            added.append((test, text))
        athletes[test.subject] = history
    order = _order(own.order, [test.test for test, _ in added], settings)
    rank = {label: at for at, label in enumerate(order)}
    for subject in {test.subject for test, _ in added}:
        athletes[subject] = _in_order(athletes[subject], len(own.athletes.get(subject, ())), rank)
    tests = [test for subject in sorted(athletes, key=natural_key) for test in athletes[subject]]
    doubts = doubts_of_typed(added, own.athletes, tests, stated_order(settings), settings)
    return with_doubts(tests, doubts), order


def _merged(own: StepTest, typed: StepTest) -> StepTest:
    """The lab's copy, with what only the typed test has. Decisions then still fit its samples."""
    lacking = {
        each.name: getattr(typed, each.name)
        for each in fields(own)
        if getattr(own, each.name) is None
    }

    def is_typed(sample: Sample) -> bool:
        return not sample.has_values or any(
            (s.role, s.intensity) == (sample.role, sample.intensity)
            and sample.lactate in (None, s.lactate)
            and sample.measures.items() <= s.measures.items()
            and not sample.further
            for s in typed.samples
        )

    if not any(sample.has_values for sample in own.samples):
        lacking["date"] = typed.date  # An empty row's date was a plan.
    columns = {
        name: typed.columns[name] if is_missing(cell[0]) and name in typed.columns else cell
        for name, cell in own.columns.items()
    }
    return replace(
        own,
        **lacking,
        columns=columns,
        samples=typed.samples if all(map(is_typed, own.samples)) else own.samples,
        files=(*own.files, *typed.files),
        doubts=(*own.doubts, *typed.doubts),
    )


def _free_label(label: str, time: str, history: Sequence[StepTest]) -> str:
    """The first test of a day keeps its label, under which decisions may stand."""
    labels = [label, f"{label} {time}".strip()]
    labels += [f"{labels[1]} #{n}" for n in range(2, len(history) + 3)]
    return next(each for each in labels if all(each != test.test for test in history))


def _columns(
    test: StepTest, text: TypedTest, own: OwnTests, settings: Layout, group: str | None
) -> dict[str, tuple[Value, Place]]:
    """What models may read of a typed test, under the lab's headings."""
    names = own.tests[0].columns if own.tests else ()
    columns: dict[str, tuple[Value, Place]] = dict.fromkeys(names, (None, test.place))
    groups = [name for name in names if heading_key(name) == heading_key(group or "")]
    headings = dict(zip(["group"], groups, strict=False)) | dict(own.headings)
    inherited = [*own.traits, *filter(None, [headings.get("group")])]
    for earlier in own.athletes.get(test.subject, ()):
        cells = {name: earlier.columns[name] for name in inherited}
        columns |= {n: c for n, c in cells.items() if c[0] is not None and not fault_of(c[0])}
    for key in ("date", "group", "mass", "max_heart_rate", "sex"):
        if text[key] and (heading := headings.get(key) or getattr(settings, key)):
            columns[heading] = test.columns[key]
    for key, value in [("subject", test.subject), ("test", test.test)]:
        for heading in filter(None, [getattr(settings, key), own.headings.get(key)]):
            columns[heading] = value, test.place
    return columns


def _order(own: Sequence[str], typed: Sequence[str], settings: Layout) -> tuple[str, ...]:
    """A label that neither the spec nor its number or date places comes last."""
    labels = list(dict.fromkeys([*own, *typed]))
    stated = {label: at for at, label in enumerate(stated_order(settings))}
    ranks: Mapping[str, float | None] = stated or {
        label: or_none(as_rank, label, None) for label in labels
    }
    order = list(own)
    for label in labels[len(own) :]:
        later = (
            at for at, other in enumerate(order) if _is_before(ranks.get(label), ranks.get(other))
        )
        order.insert(next(later, len(order)), label)
    return tuple(order)


def _is_before(rank: float | None, other: float | None) -> bool:
    return rank is not None and other is not None and rank < other


def _in_order(tests: list[StepTest], own: int, rank: Mapping[str, int]) -> list[StepTest]:
    """The first `own` keep their order. Dates place the others, and failing those, labels."""
    ordered = tests[:own]
    for test in tests[own:]:
        later = (
            at
            for at, other in enumerate(ordered)
            if (
                test.date < other.date
                if test.date and other.date and test.date != other.date
                else rank[test.test] < rank[other.test]
            )
        )
        ordered.insert(next(later, len(ordered)), test)
    return ordered
