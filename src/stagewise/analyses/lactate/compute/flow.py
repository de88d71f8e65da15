"""How many tests of a lactate analysis were planned, done and analysed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from stagewise.analyses.lactate.compute.analyse import LactateResult


@dataclass(frozen=True)
class Count:
    tests: int
    subjects: int

    @classmethod
    def of(cls, subjects: Iterable[str]) -> Self:
        """From each test's subject."""
        tests = Counter(subjects)
        return cls(tests.total(), len(tests))


@dataclass(frozen=True)
class Flow:
    """Planned is missed plus tested, and tested is held plus excluded plus analysed."""

    planned: Count
    missed: Count
    tested: Count
    held: Count
    excluded: Count
    analysed: Count
    accepted: int
    """Analysed tests that staff accepted after a check had failed."""
    readings_excluded: tuple[int, ...]
    """The number of excluded readings in each analysed test that has any."""
    groups: Mapping[str, Count]
    """The analysed tests of each group."""
    by_time: Mapping[tuple[str, str], int]
    """The analysed tests by group and time."""


def participant_flow(result: LactateResult) -> Flow:
    design, tests = result.design, [record.result for record in result.records]

    def subjects(*statuses: str) -> list[str]:
        return [each.test.subject for each in tests if each.status in statuses]

    missed = subjects("absent") + [subject for subject, _ in design.missed()]
    tested = subjects("ok", "review", "excluded")
    analysed = [each for each in tests if each.status == "ok"]
    readings = [sum(s.excluded is not None for s in each.test.samples) for each in analysed]
    return Flow(
        Count.of(missed + tested),
        Count.of(missed),
        Count.of(tested),
        Count.of(subjects("review")),
        Count.of(subjects("excluded")),
        Count.of(subjects("ok")),
        sum(each.test.accepted is not None for each in analysed),
        tuple(filter(None, readings)),
        {
            group: Count.of(each.test.subject for each in analysed if design.cell(each)[0] == group)
            for group in design.groups
        },
        Counter(map(design.cell, analysed)),
    )
