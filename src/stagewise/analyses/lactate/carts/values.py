"""What a cart's file adds to its test. A value that is typed in the sheet wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from stagewise.analyses.lactate.carts.averages import AVERAGED, by_second, mean_between
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.analyses.lactate.carts.stages import Stage
from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.gas import whole_and_per_kg
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.measures import MEASURES
from stagewise.problems import Place
from stagewise.result import Level

ByLoad = dict[float, dict[str, float]]

# In beats: a strap has lost contact if more than this share of its readings jump by so much.
_JUMP, _MOST_JUMPS = 25, 0.1
_FALL, _LEAST_RISE = 8, 10
# A last stage with less than this share of the VO2 before it has run into the recovery.
_RECOVERING = 0.95


@dataclass
class CartFile:
    """A test's `cart` or `max_cart`, as far as it can be used."""

    key: str
    name: str = ""
    breaths: str = ""
    """A hash by which two copies of one recording are known."""
    peak: float | None = None
    stages: Sequence[Stage] = ()
    stage_seconds: float = 0
    values: Mapping[float, Mapping[str, float]] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """The codes of findings about values that are left out."""
    code: str = ""
    """That of the finding, where the file is not used."""
    cause: str = ""
    level: Level = "review"

    def refuse(self, code: str, cause: str) -> None:
        self.code, self.cause = code, cause
        self.peak, self.stages, self.values, self.notes = None, (), {}, ()


def stage_values(
    recording: Recording, stages: Sequence[Stage], test: StepTest, settings: Layout
) -> tuple[ByLoad, list[str]]:
    """The means of each stage's end, and the codes of notes on what is left out."""
    series = {name: by_second(recording, name) for name in AVERAGED if name in recording.series}
    values: ByLoad = {}
    for stage in stages:
        start = max(stage.end - settings.cart_window, stage.start)
        means = {name: mean_between(each, start, stage.end) for name, each in series.items()}
        values[stage.load] = {name: mean for name, mean in means.items() if mean}
    uptakes = [each.get("vo2", 0) for each in values.values()]
    if uptakes[1:] and uptakes[-1] < _RECOVERING * uptakes[-2]:
        values.popitem()
    loads = {sample.intensity for sample in test.samples if sample.intensity is not None}
    notes = [] if all("vo2" in values.get(load, ()) for load in loads) else ["cart_stage_lacking"]
    typed = {s.intensity: s.heart_rate for s in test.samples if s.heart_rate}
    rates = [typed.get(load) or values.get(load, {}).get("heart_rate") for load in sorted(loads)]
    is_needed = "heart_rate" in series and not loads <= typed.keys()
    if is_needed and not _is_plausible_pulse(recording, stages, [rate for rate in rates if rate]):
        notes.append("cart_heart_rate")
        for each in values.values():
            each.pop("heart_rate", None)
    return values, notes


def _is_plausible_pulse(
    recording: Recording, stages: Sequence[Stage], rates: Sequence[float]
) -> bool:
    """Zones rest on these rates, and nobody has looked at them as at typed ones."""
    if not (stages and rates):
        return True
    beats, time = recording.series["heart_rate"], recording.time
    beats = beats[(time > stages[0].start) & (time <= stages[-1].end) & (beats > 0)]
    low, high = MEASURES["heart_rate"].plausible
    return (
        int(np.sum(abs(np.diff(beats)) > _JUMP)) <= max(_MOST_JUMPS * len(beats), 1)
        and all(low <= rate <= high for rate in rates)
        and all(before - after < _FALL for before, after in pairwise(rates))
        and (len(rates) < 3 or rates[-1] - rates[0] >= _LEAST_RISE)
    )


def with_carts(test: StepTest, carts: Sequence[CartFile], settings: Layout) -> StepTest:
    for cart in carts if not test.is_held else ():
        if cart.peak and cart.key == "cart":
            samples = tuple(_with_cart_values(sample, cart, test.mass) for sample in test.samples)
            test = replace(
                test,
                samples=samples,
                vo2peak=cart.peak,
                cart_window=settings.cart_window if samples != test.samples else test.cart_window,
                # A stage's first and last breath lie a little inside it.
                cart_stage_seconds=round(cart.stage_seconds / 30) * 30 or None,
            )
        elif cart.peak and not (test.vo2max or test.vo2max_per_kg):
            whole, per_kg = whole_and_per_kg(cart.peak, "mL/min", test.mass)
            test = replace(test, vo2max=whole, vo2max_per_kg=per_kg, has_max_cart=True)
            test.vo2max_place = Place(cart.name)
    return test


def _with_cart_values(sample: Sample, cart: CartFile, mass: float | None) -> Sample:
    if sample.intensity is None:
        return sample
    new = dict(cart.values.get(sample.intensity, {}))
    if "vo2" in sample.measures or "vo2_per_kg" in sample.measures:
        new.pop("vo2", None)
    if per_kg := whole_and_per_kg(new.get("vo2"), "mL/min", mass)[1]:
        new["vo2_per_kg"] = per_kg
    places = dict.fromkeys(new, Place(cart.name)) | dict(sample.measure_places)
    return replace(sample, measures=new | dict(sample.measures), measure_places=places)
