"""What a tester should know about a test, though it holds nothing back."""

from collections.abc import Iterator

import numpy as np

from stagewise.analyses.lactate.compute.assays import nominal_loads, prorated_load
from stagewise.analyses.lactate.compute.curves.solving import TINY
from stagewise.analyses.lactate.compute.methods.anchors import highest_baseline
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.result import Finding

MISFIT = 1.0


def notes(stages: Stages) -> Iterator[Finding]:
    y, loads, first = stages.means[0], stages.loads, stages.fitted[0].sample
    if stages.curve.name != stages.settings.curve:
        yield Finding("robust_instead", {"stages": len(loads)})
    for start, end in stages.unsupported(stages.curve):
        yield Finding("curve_swings", {"from_intensity": start, "to_intensity": end})
    if _misses_a_stage(stages):
        yield Finding("curve_misses")
    if y[0] >= highest_baseline(stages):
        yield Finding("high_start", {"lactate": float(y[0])}, place=first.place)
    slopes = np.diff(y) / np.diff(loads)
    if len(y) >= 4 and y[-2] >= 4 and slopes[-1] <= slopes[:-1].max() / 2 + TINY:
        yield Finding("plateau", {"intensity": float(loads[-2])})
    if limited := sum(assay.at_most for assay in stages.fitted):
        yield Finding("at_floor", {"count": limited})
    if (prorated := prorated_load(stages.test)) is not None:
        sampled = stages.fitted[-1].sample.intensity == nominal_loads(stages.test)[-1]
        code = f"unfinished_{stages.settings.unfinished_stage}" if sampled else "unfinished"
        yield Finding(code, {"intensity": prorated})


def _misses_a_stage(stages: Stages) -> bool:
    missed_by = np.abs(stages.curve.at(stages.loads) - stages.means[0])
    return bool((missed_by > np.maximum(MISFIT, stages.means[0] / 5)).any())
