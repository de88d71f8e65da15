"""What the lactate figures share: their axes, and how samples and curves are drawn."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from stagewise.analyses.lactate.compute.results import DrawnCurve, Point, TestResult
from stagewise.plots.canvas import ACCENT, INK, MUTED
from stagewise.plots.panel import Limits, Panel, Ticks, padded, round_values
from stagewise.spec.units import PACE_METRES
from stagewise.text.loads import Loads

_SEGMENT_MM = 3.5


def load_limits(results: Iterable[TestResult], share: float = 0.05) -> Limits:
    """Around the stages, but for an excluded one so far out that its load must be mistyped."""
    loads = []
    for result in results:
        stages = [p for p in result.points if p.intensity is not None]
        counted = coordinates([p for p in stages if not p.sample.excluded] or stages)[0]
        low, high = min(counted, default=0) / 2, 1.5 * max(counted, default=0)
        loads += [load for load in coordinates(stages)[0] if low <= load <= high]
    return padded(loads or [1], share)


def measured(result: TestResult) -> list[Point]:
    """The stages that have a lactate reading, excluded ones too."""
    return [p for p in result.points if p.sample.role == "stage" and p.sample.lactate is not None]


def stages_within(result: TestResult, limits: Limits) -> list[Point]:
    stages = [point for point in result.points if point.intensity is not None]
    return [point for point in stages if limits[0] <= (point.intensity or 0) <= limits[1]]


def heart_rates(stages: Iterable[Point]) -> list[tuple[float, float]]:
    return [(p.intensity or 0, p.sample.heart_rate) for p in stages if p.sample.heart_rate]


def coordinates(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [p.intensity or 0 for p in points], [p.sample.lactate or 0 for p in points]


def lactate_limits(results: Iterable[TestResult], also: Iterable[float] = ()) -> Limits:
    """From zero to above every sample that counts, and its fitted value."""
    highest = [4, *also]
    for result in results:
        highest += coordinates([p for p in measured(result) if not p.sample.excluded])[1]
        highest += [p.fitted for p in result.points if p.fitted and not p.sample.excluded]
    return 0, max(highest) * 1.08


def load_ticks(limits: Limits, loads: Loads, most: int = 6) -> Ticks:
    """Round loads. A pace axis is linear in speed, with ticks at round paces."""
    if not loads.is_pace:
        return [(value, loads.say.plain(value)) for value in round_values(limits, most)]
    metres = PACE_METRES[loads.unit]
    fastest, slowest = metres / limits[1], metres / max(limits[0], limits[1] / 5)
    steps = (1, 2, 5, 10, 15, 30, 60, 120, 300)
    step = next((step for step in steps if (slowest - fastest) / step <= most), 600)
    paces = range(int(slowest // step) * step, int(fastest), -step)
    return [(metres / pace, loads.number(metres / pace)) for pace in paces]


def athletes_curve(result: TestResult) -> DrawnCurve | None:
    return result.curve and (result.curve.for_athlete or result.curve)


def draw_curve(
    panel: Panel,
    result: TestResult,
    colour: str,
    width: float,
    band: bool = False,
    for_athlete: bool = False,
    **style: Any,
) -> None:
    if not (curve := athletes_curve(result) if for_athlete else result.curve):
        return
    # Every point costs time to draw. A curve may have a corner at a stage, so those all stay.
    step = max(1, round(_SEGMENT_MM * len(curve.intensity) / panel.width))
    grid = np.union1d(curve.intensity[::step], coordinates(measured(result))[0])
    ends = [curve.intensity[0], *chain(*curve.unsupported), curve.intensity[-1]]
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        if start < end:
            inner = grid[(start < grid) & (grid < end)]
            x = np.r_[start, inner, end]
            on_grid = (curve.lactate, curve.low, curve.high)
            y, low, high = (np.asarray(np.interp(x, curve.intensity, v)) for v in on_grid)
            if band:
                panel.area(x, low, high, colour, 0.17)
            panel.line(x, y, colour, width, **style)


def draw_samples(panel: Panel, result: TestResult, size: float = 2.2) -> None:
    """Excluded samples are hollow, and "at most" readings point down."""
    points = measured(result)
    used = [point for point in points if not point.sample.excluded]
    panel.dots(*coordinates([p for p in used if not p.sample.at_most]), INK, size)
    panel.dots(*coordinates([p for p in used if p.sample.at_most]), INK, size * 1.1, "v")
    left_out = [p for p in points if p.sample.excluded and _within(panel, p)]
    panel.dots(*coordinates(left_out), MUTED, size, hollow=True)


def _within(panel: Panel, point: Point) -> bool:
    """An excluded 20.0 must not flatten the curve, nor be drawn at the edge as if it were less."""
    (left, right), (_, top) = panel.x_limits, panel.y_limits
    return left <= (point.intensity or 0) <= right and (point.sample.lactate or 0) <= top


def ring_suspects(panel: Panel, result: TestResult) -> None:
    suspects = [point for point in measured(result) if point.suspect]
    panel.dots(*coordinates(suspects), ACCENT, 4.2, hollow=True)
