"""Finds the step test that belongs beside a series of bouts: the same person's, and the nearest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.analyse import Evaluated
from stagewise.analyses.lactate.compute.methods.registry import METHODS, family_and_level
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.stop_reasons import stopped_unusually
from stagewise.analyses.lactate.reading.checks.similar_ids import id_keys
from stagewise.analyses.lactate.reading.recorded import LIFTED, StepTest
from stagewise.analyses.mlss.compute.series import SERIES_DAYS, NearestTest, Series
from stagewise.analyses.mlss.reading import Bout
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.data.cells import Value
from stagewise.data.people import is_same
from stagewise.spec.units import KMH_PER_INTENSITY, Unit, converted


class StepTests:
    """The step tests of the bouts' sport, from each analysis's unit and evaluated tests."""

    def __init__(
        self,
        settings: MlssSettings,
        analyses: Iterable[tuple[Unit, Evaluated]],
        limits: Mapping[str, Sequence[StepTest]],
    ) -> None:
        """`limits`: by subject, the tests of any sport that carry a heart rate limit."""
        self._settings, self._limits = settings, limits
        self._tests: dict[str, list[tuple[TestResult, Mapping[str, Value]]]] = defaultdict(list)
        self.methods: list[str] = []
        for unit, evaluated in analyses:
            names = [n for n in evaluated.computed if n in METHODS or family_and_level(n)]
            self.methods = list(dict.fromkeys([*self.methods, *names]))
            for row, result in enumerate(evaluated.results):
                loads = {
                    n: self._converted(evaluated.computed[n][row], unit) for n in ["lt2", *names]
                }
                self._tests[result.test.subject].append((result, loads))

    def _converted(self, load: Value, unit: Unit) -> Value:
        ours = self._settings.unit
        if unit == ours:
            return load
        is_possible = {unit, ours} <= KMH_PER_INTENSITY.keys() or self._settings.sport == "rowing"
        return converted(load, unit, ours) if is_possible and isinstance(load, float) else None

    def with_identity_checked(self, bouts: Sequence[Bout]) -> list[Bout]:
        """Doubts the bouts of an id that is spelt in two ways, or that stands for two people."""
        spellings: dict[str, set[str]] = defaultdict(set)
        names: dict[str, dict[str, None]] = defaultdict(dict)
        people = [(r.test.subject, r.test.name) for own in self._tests.values() for r, _ in own]
        for subject, name in [*people, *((b.subject, b.name) for b in bouts if not b.is_left_out)]:
            for key in id_keys(subject):
                spellings[key].add(subject)
            names[subject] |= {name: None} if name else {}

        def checked(bout: Bout) -> Bout:
            who, name = bout.subject, bout.name
            others = {other for key in id_keys(who) for other in spellings[key]} - {who}
            if others and who not in self._tests:
                message = f"'{who}' looks like '{min(others)}'. Write one athlete's id alike."
                return bout.doubted(bout.place, message)
            # Two names in the step tests, as after a marriage, are settled there.
            is_known = any(result.test.name == name for result, _ in self._tests.get(who, ()))
            for other in () if is_known else names[who]:
                if is_same("name", name, other) is False:
                    message = f"This id is '{other}' and '{name}'. Correct the id or the name."
                    return bout.doubted(bout.place, message)
            return bout

        return list(map(checked, bouts))

    def beside(self, series: Series) -> Series:
        """With the nearest test that has an LT2, or the latest where tests have no dates."""
        own = self._tests.get(series.subject, [])
        files = {file for result, _ in own for file in result.test.files}
        series = self._within_limits(replace(series, step_test_files=tuple(sorted(files))))
        found = [
            NearestTest(test.test, test.date, _days_apart(series, result), lt2, loads)
            for result, loads in reversed(own)
            for test in [result.test]
            if result.status == "ok" and isinstance(lt2 := loads["lt2"], int | float)
        ]
        if not found or series.status == "review":
            return series
        nearest = min(found, key=lambda test: (test.days_apart is None, test.days_apart))
        days = nearest.days_apart
        is_of_that_time = len(own) == 1 if days is None else days <= SERIES_DAYS
        return replace(
            series, step_test=nearest if is_of_that_time else replace(nearest, thresholds={})
        )

    def _within_limits(self, series: Series) -> Series:
        """A bout's heart rate is not known, so no load can be said to keep a limit."""
        limits = (test.heart_rate_limit or 0 for test in self._limits.get(series.subject, ()))
        if (limit := min(limits, default=LIFTED)) != LIFTED:
            return replace(series, next_load=None, heart_rate_limit=limit)
        own = [r for r, _ in self._tests.get(series.subject, ()) if r.status in ("ok", "review")]
        return (
            replace(series, next_load=None) if own and stopped_unusually(own[-1].test) else series
        )


def _days_apart(series: Series, result: TestResult) -> int | None:
    date = result.test.date
    return min(abs((day - date).days) for day in series.dates) if date and series.dates else None
