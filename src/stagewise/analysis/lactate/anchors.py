"""LT1 and LT2, on which zones and history are built."""

from collections.abc import Callable, Mapping

from stagewise.analysis.lactate.methods import canonical
from stagewise.analysis.lactate.results import BY_HAND, Threshold
from stagewise.analysis.lactate.solving import TINY
from stagewise.analysis.lactate.stages import Stages
from stagewise.analysis.result import Finding

HIGHEST_BASELINE = 2.0


def chosen_anchors(
    stages: Stages, thresholds: Mapping[str, Threshold]
) -> tuple[Threshold, Threshold]:
    """What the spec's two methods give."""
    lt1, lt2 = (
        _with_sound_baseline(stages, thresholds[canonical(name)])
        for name in (stages.settings.lt1, stages.settings.lt2)
    )
    return lt1, lt2


def _with_sound_baseline(stages: Stages, threshold: Threshold) -> Threshold:
    if threshold.status == "ok" and threshold.method.startswith("baseline_"):
        baseline = float(stages.baseline[0])
        if baseline >= HIGHEST_BASELINE - TINY:
            return _refused(threshold.method, Finding("no_baseline", {"lactate": baseline}))
    return threshold


def by_hand(stages: Stages, load: float, describe: Callable[[str, float], Threshold]) -> Threshold:
    """The tester's value. Outside the tested range it is likelier a slip than a judgement."""
    first, last = float(stages.loads[0]), float(stages.loads[-1])
    if first <= load <= last:
        return describe(BY_HAND, load)
    details = {"intensity": load, "first_intensity": first, "last_intensity": last}
    return _refused(BY_HAND, Finding("by_hand_outside", details))


def in_order(lt1: Threshold, lt2: Threshold) -> tuple[Threshold, Threshold]:
    """LT1 gives way, unless only LT1 was set by hand: the tester has seen the curve."""
    if lt1.intensity is None or lt2.intensity is None or lt1.intensity < lt2.intensity - TINY:
        return lt1, lt2
    if lt1.method == BY_HAND != lt2.method:
        return lt1, _refused(lt2.method, Finding("lt2_not_above_lt1"))
    return _refused(lt1.method, Finding("lt1_not_below_lt2")), lt2


def _refused(method: str, reason: Finding) -> Threshold:
    return Threshold(method, "none", reason=reason)
