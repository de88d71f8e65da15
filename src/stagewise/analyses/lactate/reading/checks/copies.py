"""Tests that are copies of others."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest, TestKey
from stagewise.data.cells import fold
from stagewise.data.doubts import Doubt
from stagewise.measures import MEASURES
from stagewise.problems import Problem

_COPY = re.compile(r"\b(copy|kopie?|kopia|copie|copia)\b|\(\d+\)")
# Two riders of a squad can share five readings by chance, but not their heart rates as well.
_LEAST_ALIKE, _SURELY_ALIKE = 6, 10
# Flat readings near rest are much alike in everyone, so a run must rise by this factor.
_RISE = 2
# A reading in hundredths is shared ten times more rarely, so a run may be this much shorter.
_HUNDREDTHS = 2
_MEASURED = [key for key, m in MEASURES.items() if not m.is_preset and key != "vo2_per_kg"]


def _measures(test: StepTest) -> tuple[float, ...]:
    return tuple(s.measures[key] for s in test.samples for key in _MEASURED if key in s.measures)


def copies(tests: Sequence[StepTest]) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts the tests that share more than chance explains. An original of a "copy" is spared."""
    # Most pastes are from the athlete's last test, or from a test of about the same time.
    circles = [(None, (t.subject,), f"{t.date:%Y-%m}" if t.date else t.test) for t in tests]
    # Ten times the tests give a hundred times the pairs, and a reading is shared by 1 in 10.
    run = {
        circle: max(_LEAST_ALIKE, int(4.4 + 2 * math.log10(count)))
        for circle, count in Counter(chain.from_iterable(circles)).items()
    }
    # Whole mg/dL, or means of two tenths, only look like hundredths. Few tests cannot show that.
    readings = sorted({s.lactate for test in tests for s in test.samples if s.lactate})
    is_coarse = len(tests) >= 10 and all(b - a > 0.04 for a, b in pairwise(readings))
    alike = Counter(map(_measures, tests))
    sharing: dict[tuple[str, object, object], list[StepTest]] = defaultdict(list)
    for test, own in zip(tests, circles, strict=True):
        stages = tuple((s.intensity, s.lactate) for s in test.samples if s.intensity and s.lactate)
        lactates, measures = tuple(lactate for _, lactate in stages), _measures(test)
        if len(stages) >= LEAST_SAMPLES:
            # Heart rates that other tests have as well, such as a form's targets, show nothing.
            is_sure = alike[measures] <= 2 and len(stages + measures) >= _SURELY_ALIKE
            sharing["run" if is_sure else "few", stages, measures].append(test)
        is_fine = 2 * sum(round(y, 1) != round(y, 2) == y for y in lactates) > len(lactates)
        for circle in own:
            least = run[circle] - _HUNDREDTHS * (is_fine and not is_coarse)
            for what, values, length in [("run", stages, 0), ("moved", lactates, 1)]:
                for start, end in enumerate(range(least + length, len(values) + 1)):
                    if lactates[end - 1] >= _RISE * lactates[start]:
                        sharing[what, circle, values[start:end]].append(test)
    twins: dict[TestKey, dict[TestKey, StepTest]] = defaultdict(dict)
    for (what, *_), group in (entry for entry in sharing.items() if entry[1][1:]):
        originals = [t for t in group if not _COPY.search(fold(" ".join([*t.key, *t.files])))]
        # At other loads, a paste is a slip between two athletes. More is a curve used on purpose.
        is_slip = what == "moved" and len(group) == 2 and group[0].subject != group[1].subject
        if what == "run" or is_slip or 0 < len(originals) < len(group):
            for test in (t for t in group if [o.key for o in originals[:2]] != [t.key]):
                twins[test.key] |= {t.key: t for t in [*originals[:3], *group[:3]] if t is not test}
    for test in (test for test in tests if twins.get(test.key)):
        twin = next(iter(twins[test.key].values()))
        message = (
            f"Its lactates, or a long run of them, equal those of '{twin.subject}'"
            f"{twin.test and f', test {twin.test}'} ({twin.place}). Correct the copy or "
            "`exclude` it, or `accept` both if they were measured so."
        )
        yield test.key, Doubt("copied_test", Problem(test.place, message), (), (*twins[test.key],))
