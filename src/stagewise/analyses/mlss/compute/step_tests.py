"""Finds the step test that belongs beside a series of bouts: the same person's, and the nearest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.analyse import Evaluated
from stagewise.analyses.lactate.compute.methods.registry import METHODS, family_and_level
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.mlss.compute.series import SERIES_DAYS, Series, StepTest
from stagewise.analyses.mlss.reading import Bout
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.data.cells import Value, fold
from stagewise.data.table import label_key
from stagewise.spec.units import KMH_PER_INTENSITY, Unit, converted


class StepTests:
    """The step tests of the bouts' sport, from each analysis's unit and evaluated tests."""

    def __init__(self, settings: MlssSettings, analyses: Iterable[tuple[Unit, Evaluated]]) -> None:
        self._settings = settings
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
        names: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
        people = [(r.test.subject, r.test.name) for own in self._tests.values() for r, _ in own]
        for subject, name in [*people, *((b.subject, b.name) for b in bouts if not b.is_left_out)]:
            spellings[label_key(subject)].add(subject)
            if name:
                names[subject][frozenset(fold(name).replace(",", " ").split())] = name

        def checked(bout: Bout) -> Bout:
            others = sorted(spellings[label_key(bout.subject)] - {bout.subject})
            if others and bout.subject not in self._tests:
                message = (
                    f"'{bout.subject}' looks like '{others[0]}'. Write one athlete's id alike."
                )
                return bout.doubted(bout.place, message)
            if bout.name and len(given := list(names[bout.subject].values())) > 1:
                message = f"This id is '{given[0]}' and '{given[1]}'. Correct the id or the name."
                return bout.doubted(bout.place, message)
            return bout

        return list(map(checked, bouts))

    def beside(self, series: Series) -> Series:
        """With the nearest test that has an LT2, or the latest where tests have no dates."""
        own = self._tests.get(series.subject, [])
        files = {file for result, _ in own for file in result.test.files}
        series = replace(series, step_test_files=tuple(sorted(files)))
        if any(result.test.heart_rate_limit for result, _ in own):
            # A bout's heart rate is not known, so no load can be said to keep the limit.
            series = replace(series, next_load=None)
        found = [
            StepTest(test.test, test.date, _days_apart(series, result), lt2, loads)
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


def _days_apart(series: Series, result: TestResult) -> int | None:
    date = result.test.date
    return min(abs((day - date).days) for day in series.dates) if date and series.dates else None
