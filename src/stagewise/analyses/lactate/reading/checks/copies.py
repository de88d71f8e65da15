"""Tests that are copies of others."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest, TestKey
from stagewise.data.cells import fold
from stagewise.data.doubts import Doubt
from stagewise.measures import MEASURES
from stagewise.problems import Problem

_COPY = re.compile(r"\b(copy|kopie?|kopia|copie|copia)\b|\(\d+\)")
# Two riders of a squad can share five readings by chance, but not their heart rates as well.
_LEAST_ALIKE, _SURELY_ALIKE = 6, 10
_MEASURED = [key for key, m in MEASURES.items() if not m.is_preset and key != "vo2_per_kg"]


def _reading_count(test: StepTest) -> int:
    return len({s.intensity for s in test.samples if s.lactate is not None} - {None})


def _measures(test: StepTest) -> tuple[float, ...]:
    return tuple(s.measures[key] for s in test.samples for key in _MEASURED if key in s.measures)


def _named_as_copy(test: StepTest) -> bool:
    return bool(_COPY.search(fold(" ".join([test.subject, test.test, *test.files]))))


def _is_no_chance(one: StepTest, other: StepTest, values: int, test_count: int) -> bool:
    if values >= _SURELY_ALIKE or _named_as_copy(one) != _named_as_copy(other):
        return True
    if one.subject == other.subject:
        return values >= _LEAST_ALIKE
    # Ten times the files give a hundred times the pairs, and a reading is shared by 1 in 10.
    needed = max(_LEAST_ALIKE, 2 + 2 * math.log10(test_count))
    return one.files != other.files and one.mass == other.mass and values >= needed


def copies(tests: Sequence[StepTest]) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts both of two equal tests, unless one is called a copy."""
    groups: dict[object, list[StepTest]] = {}
    for test in tests:
        if _reading_count(test) >= LEAST_SAMPLES:
            samples = tuple((s.intensity, s.cool_down, s.lactate) for s in test.samples)
            groups.setdefault((samples, _measures(test)), []).append(test)
    repeated = [group for group in groups.values() if len(group) > 1]
    alike_in_measures = Counter(map(_measures, tests) if repeated else ())
    for group in repeated:
        # Heart rates that other tests have as well, such as a form's targets, show nothing.
        measures = _measures(group[0])
        is_telling = alike_in_measures[measures] == len(group)
        count = _reading_count(group[0]) + is_telling * len(measures)
        originals = [test for test in group if not _named_as_copy(test)]
        own: dict[str, list[StepTest]] = {}
        for test in group:
            own.setdefault(test.subject, []).append(test)
        for test in group:
            near = [*originals[:3], *group[:3], *own[test.subject][:3]]
            twins = [t for t in near if t is not test and _is_no_chance(test, t, count, len(tests))]
            if twins and not (len(originals) == 1 and originals[0] is test):
                twin = twins[0]
                message = (
                    f"Its loads and all its readings equal those of '{twin.subject}'"
                    f"{twin.test and f', test {twin.test}'} ({twin.place}). Remove the copy or "
                    "`exclude` it, or `accept` both if they were measured so."
                )
                keys = tuple(dict.fromkeys(twin.key for twin in twins))
                yield test.key, Doubt("copied_test", Problem(test.place, message), (), keys)
