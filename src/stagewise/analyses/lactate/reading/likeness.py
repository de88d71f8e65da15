"""Finds the tests that a decision may be about, after ids, dates or readings were corrected."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain
from math import comb

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import BETWEEN, samples_text
from stagewise.data.table import label_key
from stagewise.spec.decisions import Decision

# How often two unrelated tests share a reading at a stage, set on the high side.
_BY_CHANCE = 0.1
_LEAST_READINGS = 3
_MOST_DAYS_APART = 31
Reading = tuple[str, int, str]
"""Its stage, whether it is the lactate (0) or the heart rate (1), and its value."""
Share = tuple[int, int]


def _by_load(samples: str) -> set[Reading]:
    return {
        (load, kind, value)
        for load, *values in (name.split(" ") for name in samples.split(BETWEEN))
        for kind, value in enumerate(values)
        if value[:1] not in "-#"
    }


def _by_position(samples: str) -> set[Reading]:
    """For a test whose loads were corrected."""
    names = enumerate(samples.split(BETWEEN))
    return _by_load(BETWEEN.join(f"{at} {name.partition(' ')[2]}" for at, name in names))


@cache
def _chance(shared: int, count: int) -> float:
    """The binomial chance that an unrelated test shares at least so many of the readings."""
    p = _BY_CHANCE
    count = min(count, 200)
    shared = min(shared, count)
    return sum(comb(count, k) * p**k * (1 - p) ** (count - k) for k in range(shared, count + 1))


class _Index:
    """The tests that have each reading."""

    def __init__(self, texts: Sequence[str], readings: Callable[[str], set[Reading]]) -> None:
        self._readings, self._count = readings, len(texts)
        self._having: dict[Reading, list[int]] = defaultdict(list)
        for index, text in enumerate(texts):
            for reading in readings(text):
                self._having[reading].append(index)

    def shares(self, samples: str) -> dict[int, Share]:
        """For each test, how many of the readings it shares, and of how many.

        A reading that most other tests have too tells nothing, and is passed over.
        """
        having = [self._having[reading] for reading in self._readings(samples)]
        rare = [tests for tests in having if 2 * len(tests) <= self._count + 1]
        return {i: (shared, len(rare)) for i, shared in Counter(chain(*rare)).items()}


class TestFinder:
    def __init__(self, tests: Sequence[StepTest], unit: str) -> None:
        self._tests, self._unit = tests, unit
        self._by_subject: dict[str, list[int]] = {}
        for index, test in enumerate(tests):
            self._by_subject.setdefault(label_key(test.subject), []).append(index)

    def find(self, decision: Decision) -> list[int]:
        """The test that the decision was made about, or else each that might be it."""
        tests = self._tests
        own = self._by_subject.get(label_key(decision.subject), [])
        own = [index for index in own if tests[index].subject == decision.subject] or own
        named = [i for i in own if label_key(tests[i].test) == label_key(decision.test)][:1]
        if named and samples_text(tests[named[0]], self._unit) == decision.samples:
            return named
        if named and not decision.analysis:
            # The analysis is gone or renamed, so this may be the same day's test in another sport.
            loads = [{r[0] for r in _by_load(s)} for s in (decision.samples, self._texts[named[0]])]
            named = named if 2 * len(loads[0] & loads[1]) > len(loads[0]) else []
        alike = self._alike(decision, own)
        most = max(alike.values(), default=0)
        if named:
            # Its readings may have moved to another test, as when two ids change places.
            best = most if most > self._shared(decision, named[0]) else None
            return [*named, *(index for index, shared in alike.items() if shared == best)]
        slack = most < len(_by_load(decision.samples))
        found = [index for index, shared in alike.items() if shared >= most - slack]
        return found or [index for index in own if _has_appeared(tests[index], decision)]

    @cached_property
    def _texts(self) -> list[str]:
        return [samples_text(test, self._unit) for test in self._tests]

    @cached_property
    def _indexes(self) -> list[_Index]:
        return [_Index(self._texts, readings) for readings in (_by_load, _by_position)]

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(test.test for test in self._tests)

    def _shared(self, decision: Decision, index: int) -> int:
        then, now = decision.samples, self._texts[index]
        return max(len(of(then) & of(now)) for of in (_by_load, _by_position))

    def _alike(self, decision: Decision, own: Sequence[int]) -> dict[int, int]:
        """The tests that share more readings than chance would bring, and how many."""

        def is_alike(index: int, shared: int, count: int) -> bool:
            label = self._tests[index].test
            # The fewer tests have the decision's id or label, the less a likeness owes to chance.
            if index not in own:
                among = self._label_counts[label] if label == decision.test else len(self._tests)
            elif label in (decision.other_tests or ()):
                return False
            else:
                among = len(own)
            return among * _chance(shared, count) < (1 if 2 * shared >= count else 0.02)

        found = {
            index: self._shared(decision, index)
            for by in self._indexes
            for index, (shared, count) in by.shares(decision.samples).items()
            if shared >= _LEAST_READINGS and is_alike(index, shared, count)
        }
        if (count := len(_by_load(decision.samples))) >= _LEAST_READINGS:
            found |= {i: n for i in own if (n := self._shared(decision, i)) >= 0.75 * count}
            found |= {i: count for i, text in enumerate(self._texts) if text == decision.samples}
        return found


def _has_appeared(test: StepTest, decision: Decision) -> bool:
    """Whether the athlete's test came when the decision's went, and is no retest by its date."""
    if not decision.analysis or decision.other_tests is None or test.test in decision.other_tests:
        return False
    with suppress(ValueError):
        then = datetime.date.fromisoformat(decision.test[:10])
        return abs(((test.date or then) - then).days) <= _MOST_DAYS_APART
    return True
