"""What a threshold method works on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from stagewise.analyses.lactate.compute.assays import Assay, last_step, stage_means, with_role
from stagewise.analyses.lactate.compute.curves import draws
from stagewise.analyses.lactate.compute.curves.axis import Axis, axis_of
from stagewise.analyses.lactate.compute.curves.robust import RobustModel, fit_model, sample_sd
from stagewise.analyses.lactate.compute.curves.shapes import CURVES
from stagewise.analyses.lactate.compute.curves.solving import Curve
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError

# In mmol/L.
SWING = 1.0


class Stages:
    """One test's readings. Every array of lactate has the measured values in its first row.

    The rows below are draws of what the readings would have been without error. A method that
    works on all rows at once gets its interval from them, with no code of its own for it.
    """

    def __init__(
        self, test: StepTest, assays: list[Assay], settings: LactateSettings, *, drawn: bool
    ) -> None:
        self.test = test
        self.settings = settings
        self.assays = assays
        self.fitted = with_role("stage", assays)
        self.rows = 1 + draws.DRAWS if drawn else 1
        self.x = np.array([assay.load for assay in self.fitted])
        self.measured = np.array([assay.lactate for assay in self.fitted])
        self.loads = np.array(sorted({assay.load for assay in self.fitted}))
        self._curves: dict[str, Curve] = {}
        self._unsupported: dict[str, tuple[tuple[float, float], ...]] = {}

    def need(self, least: int) -> None:
        if len(self.loads) < least:
            raise CannotAnswerError("too_few_stages", least=least, stages=len(self.loads))

    def each(self, value: float) -> Floats:
        """One value for all rows."""
        return np.full(self.rows, float(value))

    @cached_property
    def axis(self) -> Axis:
        return axis_of(tuple(self.x.tolist()))

    @cached_property
    def model(self) -> RobustModel:
        at_most = [i for i, assay in enumerate(self.fitted) if assay.at_most]
        return fit_model(self.axis.t, self.measured, at_most, self.settings.sample_error)

    @cached_property
    def true_curves(self) -> Floats:
        """On the grid: the model's mean, and under it the draws."""
        mean = self.model.at(self.axis.t_grid)
        return mean[None] if self.rows == 1 else _stacked(mean, self.model.draw(self.axis.t_grid))

    @cached_property
    def y(self) -> Floats:
        """Lactate at `x`, which holds a load twice if two samples were taken there."""
        if self.rows == 1:
            return self.measured[None]
        return _stacked(self.measured, self.true_curves[1:, self.axis.grid.searchsorted(self.x)])

    @cached_property
    def means(self) -> Floats:
        """Lactate at `loads`."""
        return stage_means(self.x, self.y)[1]

    @cached_property
    def baseline(self) -> Floats:
        rest = [assay.lactate for assay in with_role("rest", self.assays)]
        if self.settings.baseline == "rest" and rest:
            return self._with_error(np.array([np.mean(rest)]), "rest")[:, 0]
        if self.settings.baseline == "lowest":
            lowest: Floats = self.means.min(axis=1)
            return lowest
        return self.means[:, 0]

    @cached_property
    def recovery(self) -> tuple[Floats, Floats]:
        """Minutes after the test, and lactate then."""
        timed = [a for a in with_role("recovery", self.assays) if a.sample.minutes_after]
        minutes = np.array([assay.sample.minutes_after for assay in timed])
        minutes, lactate = stage_means(minutes, np.array([assay.lactate for assay in timed]))
        return minutes, self._with_error(lactate, "recovery")

    @property
    def load_per_minute(self) -> float:
        if not self.test.stage_seconds:
            raise CannotAnswerError("no_stage_duration")
        return last_step(self.test) * 60 / self.test.stage_seconds

    @cached_property
    def curve(self) -> Curve:
        """The curve that is drawn: the chosen one or, where that cannot be fitted, the robust."""
        try:
            curve = self.fit(self.settings.curve)
        except CannotAnswerError:
            if CURVES[self.settings.curve].least_stages < CURVES["robust"].least_stages:
                raise
            return self.fit("robust")
        if self.rows == 1:
            return curve
        # The chosen curve may be the wrong shape, so only every third draw is fitted with it.
        values = self.true_curves.copy(order="F")
        values[0], values[2::3] = curve.values[0], curve.values[2::3]
        return Curve(curve.name, curve.at, self.axis.grid, values)

    def fit(self, name: str) -> Curve:
        if name not in self._curves:
            kind = CURVES[name]
            self.need(kind.least_stages)
            axis = self.axis
            at, values = kind.fit(axis, self.y) if kind.fit else (self.model.at, self.true_curves)
            self._curves[name] = Curve(name, lambda x: at(axis.scaled(x)), axis.grid, values)
        return self._curves[name]

    def unsupported(self, curve: Curve) -> tuple[tuple[float, float], ...]:
        """The gaps between stages in which a curve swings far past both ends, or below zero."""
        if curve.name not in self._unsupported:
            self._unsupported[curve.name] = tuple(self._swings(curve.values[0].tolist()))
        return self._unsupported[curve.name]

    def _swings(self, values: list[float]) -> Iterator[tuple[float, float]]:
        nodes = self.axis.grid.searchsorted(self.loads).tolist()
        stages = zip(self.loads.tolist(), self.means[0].tolist(), nodes, strict=True)
        for (start, before, first), (end, after, last) in pairwise(stages):
            ends, between = (before, after, values[first], values[last]), values[first:last]
            if max(between) > max(ends) + SWING or min(between) < max(min(ends) - SWING, 0):
                yield start, end

    def need_support(self, curve: Curve, load: float) -> None:
        for start, end in self.unsupported(curve):
            if start < load < end:
                raise CannotAnswerError("unsupported", from_intensity=start, to_intensity=end)

    def _with_error(self, lactate: Floats, use: str) -> Floats:
        errors = draws.normals(use, len(lactate))[: self.rows - 1]
        sd = sample_sd(lactate, self.settings.sample_error)
        return _stacked(lactate, lactate + sd * errors)


def _stacked(measured: Floats, drawn: Floats) -> Floats:
    """Stored load by load, as a `Curve` searches it."""
    rows = np.empty((1 + len(drawn), len(measured)), order="F")
    rows[0], rows[1:] = measured, drawn
    return rows
