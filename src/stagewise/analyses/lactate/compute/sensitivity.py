"""How much a test's answers owe to the choice of curve, and to any one stage."""

from stagewise.analyses.lactate.compute.curves.shapes import DEGREES, polynomial
from stagewise.analyses.lactate.compute.methods.registry import solve
from stagewise.analyses.lactate.compute.results import LeftOut, RivalCurve, polyline
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.result import CannotAnswerError


def fits(stages: Stages) -> tuple[RivalCurve, ...]:
    names = ("line", "quadratic", "cubic")
    return tuple(_fit(stages, name) for name in names if DEGREES[name] < len(stages.loads))


def _fit(stages: Stages, name: str) -> RivalCurve:
    y = stages.measured
    at, _ = polynomial(DEGREES[name], stages.axis, y[None])
    residuals, deviations = y - at(stages.axis.t), y - y.sum() / len(y)
    misfit, df = float(residuals @ residuals), len(y) - DEGREES[name] - 1
    r2 = 1 - misfit / float(deviations @ deviations) if len(set(y.tolist())) > 1 else None
    sd = (misfit / df) ** 0.5 if df else None
    return RivalCurve(name, r2, sd, df, polyline(stages.x, residuals))


def left_out(stages: Stages) -> tuple[LeftOut, ...]:
    """What the methods for LT1 and LT2 would give if each stage in turn were excluded."""
    rows = []
    for load in stages.loads.tolist():
        others = [a for a in stages.assays if a.load != load or a.sample.role != "stage"]
        fewer = Stages(stages.test, others, stages.settings, drawn=False)
        lt1, lt2 = (_estimate(fewer, name) for name in (stages.settings.lt1, stages.settings.lt2))
        rows.append(LeftOut(load, lt1, lt2))
    return tuple(rows)


def _estimate(stages: Stages, name: str) -> float | None:
    try:
        return float(solve(name, stages, by_readings=True).intensity[0])
    except CannotAnswerError:
        return None
