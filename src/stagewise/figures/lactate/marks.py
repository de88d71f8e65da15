"""What the lactate figures share: their axes, and how samples and curves are drawn."""

from collections.abc import Iterable, Sequence

from stagewise.analysis.lactate.results import Point, TestResult
from stagewise.figures.canvas import ACCENT, INK, MUTED
from stagewise.figures.panel import Limits, Panel, Ticks, round_values
from stagewise.spec.units import PACE_METRES
from stagewise.wording.loads import Loads


def measured(result: TestResult) -> list[Point]:
    """The stages that have a lactate reading, excluded ones too."""
    return [p for p in result.points if p.sample.role == "stage" and p.sample.lactate is not None]


def coordinates(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [p.intensity or 0 for p in points], [p.sample.lactate or 0 for p in points]


def lactate_limits(values: Iterable[float]) -> Limits:
    return 0, max([4, *values]) * 1.08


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


def draw_curve(panel: Panel, result: TestResult, width: float = 1.8, band: bool = True) -> None:
    if curve := result.curve:
        if band:
            panel.area(curve.intensity, curve.low, curve.high, panel.canvas.colour, 0.17)
        panel.line(curve.intensity, curve.lactate, panel.canvas.colour, width)


def draw_samples(panel: Panel, result: TestResult, size: float = 2.2) -> None:
    """Excluded samples are hollow, and "at most" readings point down."""
    points = measured(result)
    used = [point for point in points if not point.sample.excluded]
    panel.dots(*coordinates([p for p in used if not p.sample.at_most]), INK, size)
    panel.dots(*coordinates([p for p in used if p.sample.at_most]), INK, size * 1.1, "v")
    panel.dots(*coordinates([p for p in points if p.sample.excluded]), MUTED, size, hollow=True)


def ring_suspects(panel: Panel, result: TestResult) -> None:
    suspects = [point for point in measured(result) if point.suspect]
    panel.dots(*coordinates(suspects), ACCENT, 4.2, hollow=True)
