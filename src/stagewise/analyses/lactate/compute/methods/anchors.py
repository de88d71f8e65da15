"""LT1 and LT2, on which zones and history are built."""

from collections.abc import Callable, Mapping

from stagewise.analyses.lactate.compute.curves.solving import TINY
from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.compute.results import BY_HAND, Threshold
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.result import Finding

# In mmol/L. The untrained often have a higher baseline, which shows in a level start.
HIGHEST_BASELINE, HIGHEST_LEVEL_BASELINE, LEVEL_START = 2.0, 3.0, 0.2
AtLoad = Callable[[float], Threshold]
"""Gives the threshold that the tester sets at a load."""


def find_anchors(
    stages: Stages, thresholds: Mapping[str, Threshold], at_load: AtLoad
) -> tuple[Threshold, Threshold]:
    """The tester's values, else those of the spec's two methods."""
    test, settings = stages.test, stages.settings
    lt1, lt2 = thresholds[canonical(settings.lt1)], thresholds[canonical(settings.lt2)]
    if test.lt1_by_hand is not None:
        lt1 = _by_hand(stages, test.lt1_by_hand, at_load)
    elif (
        lt1.status == "ok"
        and (baseline := _baseline(stages, lt1)) >= highest_baseline(stages) - TINY
    ):
        lt1 = _refused(lt1.method, Finding("no_baseline", {"lactate": round(baseline, 2)}))
    if test.lt2_by_hand is not None:
        lt2 = _by_hand(stages, test.lt2_by_hand, at_load)
    if lt1.intensity and lt2.intensity and lt1.intensity >= lt2.intensity - TINY:
        if lt1.method != BY_HAND and (lt2.method != BY_HAND or not lt1.method.startswith("rise_")):
            return _refused(lt1.method, Finding("lt1_not_below_lt2")), lt2
        # A slip of the tester's, such as two swapped cells, would otherwise set the zones.
        details = {"lt1_intensity": lt1.intensity, "lt2_intensity": lt2.intensity}
        slip = Finding("by_hand_out_of_order", details, "failed")
        lt1, lt2 = (_refused(BY_HAND, slip) if t.method == BY_HAND else t for t in (lt1, lt2))
    return lt1, lt2


def highest_baseline(stages: Stages) -> float:
    first, second = stages.means[0][:2] if len(stages.loads) > 1 else (0, 1)
    return HIGHEST_LEVEL_BASELINE if second - first <= LEVEL_START + TINY else HIGHEST_BASELINE


def _baseline(stages: Stages, lt1: Threshold) -> float:
    """The level that the method takes for easy work, or 0 where it takes none."""
    if lt1.method.startswith("rise_"):
        return float(stages.fit("robust").values[0].min())
    return float(stages.baseline[0]) if lt1.method.startswith("baseline_") else 0


def _by_hand(stages: Stages, load: float, at_load: AtLoad) -> Threshold:
    """Outside the tested range, the tester's value is likelier a slip than a judgement."""
    first, last = float(stages.loads[0]), float(stages.loads[-1])
    if first <= load <= last:
        return at_load(load)
    details = {"intensity": load, "first_intensity": first, "last_intensity": last}
    return _refused(BY_HAND, Finding("by_hand_outside", details, "failed"))


def _refused(method: str, reason: Finding) -> Threshold:
    return Threshold(method, "none", reason=reason)
