"""The readings of a test that count, at the loads where they are fitted."""

from dataclasses import dataclass

import numpy as np

from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.series import last_load
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.table import Floats


@dataclass(frozen=True, slots=True)
class Assay:
    number: int
    """Its position among the test's samples."""
    sample: Sample
    load: float
    """Where a stage is fitted. 0 for a resting or recovery sample."""
    lactate: float
    at_most: bool


def nominal_loads(test: StepTest) -> list[float]:
    """The stages that were done. A form may list further ones that were only planned."""
    stages = [(s.intensity, s) for s in test.samples if s.intensity is not None]
    loads = sorted({load for load, _ in stages})
    done = [load for load, s in stages if s.has_values]
    planned = [load for load in loads if load > max(done, default=0)]
    # A single empty last row of a test that was cut short is the stage in which it ended.
    if len(planned) == 1 and test.last_stage_seconds is not None:
        return loads
    return loads[: len(loads) - len(planned)]


def prorated_load(test: StepTest) -> float | None:
    """The last stage's load in proportion to the time it was held, if it was left unfinished."""
    loads = nominal_loads(test)
    if test.last_stage_seconds is None or not test.stage_seconds or len(loads) < 2:
        return None
    done = test.last_stage_seconds / test.stage_seconds
    if last_load(loads, done) == "prorated":
        return loads[-1]
    return loads[-2] + (loads[-1] - loads[-2]) * done


def last_step(test: StepTest) -> float:
    """The protocol's step up to the last stage, also where the lab has prorated that stage."""
    loads = nominal_loads(test)
    if prorated_load(test) == loads[-1]:
        return loads[-2] - loads[-3]
    return loads[-1] - loads[-2]


def placed_loads(test: StepTest, settings: LactateSettings) -> list[float | None]:
    """Where each sample is drawn and fitted."""
    loads = [sample.intensity for sample in test.samples]
    prorated = prorated_load(test)
    if prorated is None or settings.unfinished_stage == "nominal":
        return loads
    last = nominal_loads(test)[-1]
    return [prorated if load == last else load for load in loads]


def assays_of(test: StepTest, settings: LactateSettings) -> list[Assay]:
    """Each lactate value that is not excluded, by load."""
    floor = settings.floor or 0
    placed = zip(test.samples, placed_loads(test, settings), strict=True)
    assays = [
        Assay(i, sample, load or 0.0, sample.lactate, sample.at_most or sample.lactate <= floor)
        for i, (sample, load) in enumerate(placed)
        if sample.lactate is not None and sample.excluded is None
    ]
    return sorted(assays, key=lambda a: (a.load, a.sample.minutes_after or 0, a.lactate))


def with_role(role: str, assays: list[Assay]) -> list[Assay]:
    return [assay for assay in assays if assay.sample.role == role]


def stage_means(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The distinct loads, and the mean of the samples at each. `y` may have several rows."""
    loads = np.array(sorted(set(x.tolist())))
    if len(loads) == len(x):
        return x, y
    members = x[:, None] == loads
    return loads, y @ (members / members.sum(axis=0))
