"""Tests that only repeat others: a copy, or a row of their means."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from stagewise.data.cells import as_text, fold
from stagewise.data.doubts import Doubt
from stagewise.data.steptests.recorded import Key, StepTest
from stagewise.data.vocabulary import SHORT_SUMMARY_ROWS, SUMMARY_ROWS
from stagewise.measures import MEASURES
from stagewise.problems import Problem

Readings = dict[float, float]

_WORD = re.compile(r"[^\W\d_]+")
_COPY = re.compile(r"\b(copy|kopie?|kopia|copie|copia)\b|\(\d+\)")
# Two riders of a squad can share five readings by chance, but not their heart rates as well.
_LEAST_READINGS, _LEAST_ALIKE, _SURELY_ALIKE = 3, 6, 10
_MEASURED = [key for key, m in MEASURES.items() if not m.is_preset and key != "vo2_per_kg"]
_LEAST_IN_A_MEAN = 2
_CHANCE_OF_A_FALSE_MEAN = 1e-3


def _readings(test: StepTest) -> Readings:
    return {
        s.intensity: s.lactate
        for s in test.samples
        if s.intensity is not None and s.lactate is not None
    }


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


def copies(tests: Sequence[StepTest]) -> Iterator[tuple[Key, Doubt]]:
    """Both of two equal tests, unless one is called a copy: the data cannot say whose it is."""
    by_lactate: dict[object, list[StepTest]] = {}
    for test in tests:
        by_lactate.setdefault(tuple([s.lactate for s in test.samples]), []).append(test)
    groups: dict[object, list[StepTest]] = {}
    for test in (test for alike in by_lactate.values() if len(alike) > 1 for test in alike):
        if len(_readings(test)) >= _LEAST_READINGS:
            samples = tuple((s.intensity, s.cool_down, s.lactate) for s in test.samples)
            groups.setdefault((samples, _measures(test)), []).append(test)
    repeated = [group for group in groups.values() if len(group) > 1]
    alike_in_measures = Counter(map(_measures, tests) if repeated else ())
    for group in repeated:
        # Heart rates that other tests have as well, such as a form's targets, show nothing.
        measures = _measures(group[0])
        is_telling = alike_in_measures[measures] == len(group)
        count = len(_readings(group[0])) + is_telling * len(measures)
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


@dataclass
class _Block:
    """Running sums over some tests' readings: at each load their count, sum and sum of squares."""

    sums: dict[float, list[float]] = field(default_factory=dict)

    def add(self, readings: Readings) -> None:
        for load, lactate in readings.items():
            if sums := self.sums.get(load):
                sums[0] += 1
                sums[1] += lactate
                sums[2] += lactate * lactate
            else:
                self.sums[load] = [1, lactate, lactate * lactate]

    def chance_of(self, readings: Readings, rounding: float) -> float:
        """How often an athlete's readings would lie so near the means; 1 if these do not."""
        chance = 1.0
        for load, lactate in readings.items():
            count, total, squares = self.sums.get(load, (0, 0, 0))
            if not count or abs(total / count - lactate) > rounding + 1e-9:
                return 1
            if count >= _LEAST_IN_A_MEAN:
                sd = math.sqrt(max(squares - total**2 / count, 0) / (count - 1))
                # The density of a normal distribution at its middle is 0.4 / SD.
                chance *= min(1, 0.8 * rounding / sd) if sd > 1e-6 else 1
        return chance


def _summary_word(subject: str) -> str | None:
    """How surely an id names a summary: "Mean A" does, but "SD" and "Max" can be people."""
    return _summary_kind(" ".join(_WORD.findall(fold(subject))))


@lru_cache(maxsize=1000)
def _summary_kind(text: str) -> str | None:
    words = text.split()
    if text in SUMMARY_ROWS or (len(words) <= 4 and not SUMMARY_ROWS.isdisjoint(words)):
        # Sum, Total and Snitt can be part of a name or of a team's.
        is_strong = re.search("mean|aver|avg|medi|mittel|schnitt|msnitt?|moyenne|gemidd", text)
        return "strong" if is_strong else "weak"
    return "weak" if words and words[0] in SHORT_SUMMARY_ROWS else None


def summaries(
    tests: Sequence[StepTest], group: str | None
) -> Iterator[tuple[StepTest, Doubt | None]]:
    """Each test that sums up others, without a doubt where its id and its values both say so.

    `tests` are in the order of the file. A row of means stands under its block, or above all.
    """
    blocks: dict[object, _Block] = defaultdict(_Block)
    athletes, follows_summary = [], False
    for test in tests:
        if len(readings := _readings(test)) < _LEAST_READINGS:
            continue
        sheet = test.place.file, test.place.sheet
        label = as_text(test.columns[group][0]) if group else ""
        keys = {(sheet, "", ""), (sheet, "", test.test), (sheet, label, test.test)}
        # The tests since the last summary, once there is one.
        own = [blocks[key] for key in ([*keys, sheet] if sheet in blocks else keys)]
        chance, word = _least_chance(own, readings), _summary_word(test.subject)
        is_mean = chance * len(tests) < _CHANCE_OF_A_FALSE_MEAN
        if chance < 1 and (word == "strong" or (word and is_mean)):
            yield test, None
        elif is_mean or word == "strong" or (word and follows_summary):
            yield test, _doubt(test, is_mean)
        else:
            follows_summary = False
            athletes.append(test)
            for block in own:
                block.add(readings)
            continue
        follows_summary, blocks[sheet] = True, _Block()
    # A mean among the rows that it sums up leaves their mean as it is.
    for first in athletes[:1]:
        whole = blocks[(first.place.file, first.place.sheet), "", ""]
        if _least_chance([whole], _readings(first)) * len(tests) < _CHANCE_OF_A_FALSE_MEAN:
            yield first, _doubt(first, is_mean=True)


def _least_chance(blocks: Iterable[_Block], readings: Readings) -> float:
    """Most tests differ from a block's means even at the coarser rounding."""
    if not (near := [block for block in blocks if block.chance_of(readings, 0.05) < 1]):
        return 1
    has_tenths = all(round(value, 1) == value for value in readings.values())
    return min(block.chance_of(readings, 0.05 if has_tenths else 0.005) for block in near)


def _doubt(test: StepTest, is_mean: bool) -> Doubt:
    sign = "holds the means of other tests" if is_mean else "is named like a summary"
    message = (
        f"'{test.subject}' {sign}. If it is no athlete, remove it, or leave it out with `where` in "
        "the data set. If it is one, `accept` the test."
    )
    return Doubt("row_of_means", Problem(test.place, message))
