"""Samples as the decisions file names them."""

from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.data.table import with_repeats_numbered
from stagewise.spec.decisions import Decision
from stagewise.spec.units import PACE_METRES

BETWEEN = ", "


def load_or_role(sample: Sample, unit: str) -> str:
    return sample.role if sample.intensity is None else typed_load(sample.intensity, unit)


def typed_load(intensity: float, unit: str) -> str:
    if unit in PACE_METRES:
        minutes, seconds = divmod(round(PACE_METRES[unit] / intensity, 1), 60)
        return f"{minutes:.0f}:{seconds:04.1f}".removesuffix(".0")
    return f"{intensity:g}"


def sample_names(test: StepTest, unit: str) -> list[str]:
    """Each sample as its load, lactate and heart rate: "200 3.1 158"."""
    names = []
    for sample in test.samples:
        lactate = "-" if sample.lactate is None else f"{'<' * sample.at_most}{sample.lactate:g}"
        pulse = "" if sample.heart_rate is None else f" {sample.heart_rate:g}"
        names.append(f"{load_or_role(sample, unit)} {lactate}{pulse}")
    return with_repeats_numbered(names)


def samples_text(test: StepTest, unit: str) -> str:
    return BETWEEN.join(sample_names(test, unit))


def changed_samples(decision: Decision, test: StepTest, unit: str) -> tuple[list[str], list[str]]:
    """The samples that have gone since the decision, and those that have come."""
    then, now = decision.samples.split(BETWEEN), sample_names(test, unit)
    return [name for name in then if name not in now], [name for name in now if name not in then]
