"""What is known about one step test. Intensities are in the spec's unit, or m/s for a pace."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from stagewise.analyses.lactate.compute.gas_results import Gas
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.content import STAFF_ONLY
from stagewise.data.table import Floats
from stagewise.result import Finding

BY_HAND = "by_hand"
Polyline = tuple[tuple[float, float], ...]


def polyline(x: Iterable[float], y: Iterable[float]) -> Polyline:
    return tuple(zip(map(float, x), map(float, y), strict=True))


@dataclass(frozen=True, slots=True)
class Threshold:
    """Unless `status` is ok, the numbers are None and `reason` says why."""

    method: str
    status: Literal["ok", "none", "review"]
    intensity: float | None = None
    low: float | None = None
    """The 95% interval. An open end is infinite; a threshold set by hand has none."""
    high: float | None = None
    lactate: float | None = None
    measures: Mapping[str, float] = field(default_factory=dict)
    """Those of `MEASURES` that are known at this load."""
    reason: Finding | None = None
    construction: tuple[tuple[Floats, Floats], ...] = field(default=(), repr=False, compare=False)
    """For LT1 and LT2: the loads and lactates of lines that show how it was found."""
    above: float | None = None
    """Where the test ended before the threshold: its last load, which the threshold lies above."""

    @property
    def heart_rate(self) -> float | None:
        return self.measures.get("heart_rate")


@dataclass(frozen=True, slots=True)
class Point:
    """A sample and its place on the curve."""

    sample: Sample
    intensity: float | None
    """Where the sample is drawn and fitted: its nominal load unless the stage is prorated."""
    fitted: float | None = None
    low: float | None = None
    """The 95% range for a new sample at this stage."""
    high: float | None = None
    suspect: bool = False
    """A finding that holds the test for review points at this sample."""


@dataclass(frozen=True, slots=True)
class DrawnCurve:
    """The curve on a grid over the fitted stages, with its 95% band."""

    name: str
    intensity: Floats = field(repr=False)
    lactate: Floats = field(repr=False)
    low: Floats = field(repr=False)
    high: Floats = field(repr=False)
    unsupported: tuple[tuple[float, float], ...] = ()
    """Stretches between two stages where the curve swings far from both. They are not drawn."""
    for_athlete: "DrawnCurve | None" = None
    """Where LT1 was read from the robust curve: one line that passes through both thresholds."""


@dataclass(frozen=True, slots=True)
class RivalCurve:
    """A line, quadratic or cubic, for comparison."""

    curve: str
    r2: float | None
    residual_sd: float | None
    """None where no degrees of freedom are left: the curve then passes through every sample."""
    residual_df: int
    residuals: Polyline
    """(intensity, measured less fitted) for each fitted sample."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """LT1 and LT2 without one stage."""

    intensity: float
    lt1: float | None
    lt2: float | None


@dataclass(frozen=True, slots=True)
class Details:
    """The bulk of a result, which no athlete's report shows. From a cache, it is read on demand."""

    thresholds: Mapping[str, Threshold] = field(default_factory=dict)
    """By method."""
    provisional: Mapping[str, Threshold] = field(default_factory=dict)
    """While the test awaits review: what accepting it would give. Only the review shows these."""
    fits: tuple[RivalCurve, ...] = ()
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, slots=True)
class TestResult:
    test: StepTest
    status: Literal["ok", "review", "absent", "excluded"]
    """`absent`: no stage has a lactate reading. `excluded`: the spec leaves the whole test out."""
    points: tuple[Point, ...]
    """One for each of the test's samples, in their order."""
    details: Details = field(metadata=STAFF_ONLY)
    lt1: Threshold
    """What zones and history use: the chosen method's answer, or the tester's (`BY_HAND`)."""
    lt2: Threshold
    curve: DrawnCurve | None = None
    peak: float | None = None
    """The highest load reached, an unfinished stage prorated. None unless the status is ok."""
    peak_heart_rate: float | None = None
    peak_lactate: float | None = None
    baseline: float | None = None
    zone_levels: Mapping[float, float | None] = field(default_factory=dict)
    """The intensity at each lactate level that the zones asked for."""
    findings: tuple[Finding, ...] = ()
    is_maximal: bool = False
    """Whether there is a sign that the athlete went on to exhaustion. If not, `peak` is no peak."""
    noise_evidence: tuple[float, ...] = ()
    """How well each of `checks.noise.MULTIPLES` of the stated sample error explains the samples."""
    gas: Gas | None = None
    """None unless the status is ok and the test has a VO2 or a VO2max."""

    @property
    def thresholds(self) -> Mapping[str, Threshold]:
        return self.details.thresholds

    @property
    def anchors(self) -> dict[str, Threshold]:
        """By the names under which they are printed."""
        return {"LT1": self.lt1, "LT2": self.lt2}
