"""What a threshold method works on."""

from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from stagewise.analysis.lactate.assays import Assay, last_step, stage_means, with_role
from stagewise.analysis.lactate.curves import draws
from stagewise.analysis.lactate.curves.robust import RobustModel, fit_model, sample_sd
from stagewise.analysis.lactate.curves.shapes import CURVES
from stagewise.analysis.lactate.curves.solving import Curve
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.steptests.recorded import StepTest
from stagewise.data.table import Floats
from stagewise.spec.lactate import LactateSettings

_EVEN = np.linspace(0, 1, 81)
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
        self.loads = stage_means(self.x, self.measured)[0]
        self._curves: dict[str, Curve] = {}
        self._unsupported: dict[str, tuple[tuple[float, float], ...]] = {}

    def need(self, least: int) -> None:
        if len(self.loads) < least:
            raise CannotAnswerError("too_few_stages", least=least, stages=len(self.loads))

    def each(self, value: float) -> Floats:
        """One value for all rows."""
        return np.full(self.rows, float(value))

    def scaled(self, load: Floats) -> Floats:
        scaled: Floats = (load - self.x[0]) / (self.x[-1] - self.x[0])
        return scaled

    @cached_property
    def model(self) -> RobustModel:
        at_most = [i for i, assay in enumerate(self.fitted) if assay.at_most]
        return fit_model(self.scaled(self.x), self.measured, at_most, self.settings.sample_error)

    @cached_property
    def grid(self) -> Floats:
        """Even steps, and the stages themselves, where a curve may have a corner."""
        even = self.x[0] + (self.x[-1] - self.x[0]) * _EVEN
        # No protocol puts a stage exactly on an irrational limit, where rounding would decide.
        clear = np.abs(_EVEN[:, None] - self.scaled(self.loads)).min(axis=1) > _EVEN[1] / np.pi
        return np.sort(np.concatenate([even[clear], self.loads]))

    @cached_property
    def true_curves(self) -> Floats:
        """On the grid, for the rows below the first."""
        if self.rows == 1:
            return np.empty((0, len(self.grid)))
        return self.model.draw(self.scaled(self.grid))

    @cached_property
    def y(self) -> Floats:
        """Lactate at `x`, which holds a load twice if two samples were taken there."""
        return np.vstack([self.measured, self.true_curves[:, np.searchsorted(self.grid, self.x)]])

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
        values = np.vstack([curve.values[0], self.true_curves])
        values[2::3] = curve.values[2::3]
        return Curve(curve.name, curve.at, self.grid, values)

    def fit(self, name: str) -> Curve:
        if name not in self._curves:
            kind = CURVES[name]
            self.need(kind.least_stages)
            grid = self.scaled(self.grid)
            if kind.fit:
                at, values = kind.fit(self.scaled(self.x), self.y, grid)
            else:
                at, values = self.model.at, np.vstack([self.model.at(grid), self.true_curves])
            first, span = self.x[0], self.x[-1] - self.x[0]
            self._curves[name] = Curve(name, lambda x: at((x - first) / span), self.grid, values)
        return self._curves[name]

    def unsupported(self, curve: Curve) -> tuple[tuple[float, float], ...]:
        """The gaps between stages in which a curve swings far past both ends, or below zero."""
        if curve.name not in self._unsupported:
            nodes, values = np.searchsorted(self.grid, self.loads), curve.values[0]
            at_stages = np.array([values[nodes], self.means[0]])
            ends = np.vstack([at_stages[:, :-1], at_stages[:, 1:]])
            high = np.maximum.reduceat(values, nodes[:-1]) > ends.max(axis=0) + SWING
            low = np.minimum.reduceat(values, nodes[:-1]) < np.maximum(ends.min(axis=0) - SWING, 0)
            self._unsupported[curve.name] = tuple(
                compress(pairwise(self.loads.tolist()), high | low)
            )
        return self._unsupported[curve.name]

    def need_support(self, curve: Curve, load: float) -> None:
        for start, end in self.unsupported(curve):
            if start < load < end:
                raise CannotAnswerError("unsupported", from_intensity=start, to_intensity=end)

    def _with_error(self, lactate: Floats, use: str) -> Floats:
        errors = draws.normals(use, len(lactate))[: self.rows - 1]
        sd = sample_sd(lactate, self.settings.sample_error)
        return np.vstack([lactate, lactate + sd * errors])
