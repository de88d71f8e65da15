"""For an implausible test: which samples are at fault, and the likely cause."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from stagewise.analyses.lactate.compute.assays import Assay, with_role
from stagewise.analyses.lactate.compute.checks.plausibility import (
    follows_a_curve,
    is_possible,
    rest_is_high,
    stray_loads,
)
from stagewise.analyses.lactate.compute.curves.robust import fit_model, sample_sd
from stagewise.analyses.lactate.settings import LactateSettings, SampleError
from stagewise.result import Detail, Finding

# Bounds the search for two faults in a long test.
_MOST_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Suspicion:
    finding: Finding
    assays: tuple[Assay, ...] = ()


def suspicions(assays: list[Assay], settings: LactateSettings) -> list[Suspicion]:
    error, stages = settings.sample_error, with_role("stage", assays)
    stray = stray_loads(sorted({a.sample.intensity or 0 for a in stages}), settings)
    found = [_stray(a) for a in stages if (a.sample.intensity or 0) in stray]
    stages = [a for a in stages if (a.sample.intensity or 0) not in stray]
    sound = [a for a in stages if is_possible(a)]
    found += [_cause(a, sound, error) for a in stages if not is_possible(a)]
    if not follows_a_curve(sound, error):
        found += _explain(sound, error)
    for assay in assays:
        if assay.sample.role != "stage" and not is_possible(assay):
            found.append(_about("impossible_lactate", assay))
        elif assay.sample.role == "rest" and rest_is_high(assay, sound):
            found.append(_about("rest_above_stages", assay))
    return found


def _explain(stages: list[Assay], error: SampleError) -> list[Suspicion]:
    """The fewest samples without which the rest follow a curve; of several such, the likeliest."""
    candidates = sorted(stages, key=lambda a: -_roughness(a, stages))[:_MOST_CANDIDATES]
    for count in range(1, min(2, len(stages) - 2) + 1):
        options = [
            (list(suspects), [a for a in stages if a not in suspects])
            for suspects in combinations(candidates, count)
        ]
        options = [option for option in options if follows_a_curve(option[1], error)]
        if options:
            suspects, others = max(options, key=lambda option: _evidence(option[1], error))
            swap = _swap(stages, suspects, others, error)
            if swap:
                return [swap]
            return [_cause(a, others, error) for a in sorted(suspects, key=lambda a: a.number)]
    return [Suspicion(Finding("no_curve", level="review", place=candidates[0].sample.place))]


def _roughness(assay: Assay, stages: list[Assay]) -> float:
    return sum(
        max(0, (assay.lactate - other.lactate) * np.sign(other.load - assay.load))
        for other in stages
    )


def _swap(
    stages: list[Assay], suspects: list[Assay], others: list[Assay], error: SampleError
) -> Suspicion | None:
    """Two neighbours that lie on the curve of the rest once they change places."""
    for first, second in pairwise(stages):
        if first.lactate > second.lactate and all(a in (first, second) for a in suspects):
            moved = {
                first.number: replace(first, lactate=second.lactate),
                second.number: replace(second, lactate=first.lactate),
            }
            swapped = [moved.get(a.number, a) for a in stages]
            # One more sample on the curve costs little evidence, and one off it a great deal.
            fits = _evidence(swapped, error) > _evidence(others, error) - 1.5 * len(suspects)
            if fits and follows_a_curve(swapped, error):
                finding = _about("swapped", first, next_intensity=second.sample.intensity or 0)
                return replace(finding, assays=(first, second))
    return None


def _cause(suspect: Assay, others: list[Assay], error: SampleError) -> Suspicion:
    for factor in (0.1, 10, 0.01):
        meant = replace(suspect, lactate=round(suspect.lactate * factor, 3))
        if is_possible(meant) and _fits_among(meant, others, error):
            return _about("decimal_point", suspect, meant=meant.lactate)
    if not is_possible(suspect):
        return _about("impossible_lactate", suspect)
    if _heart_rate_out_of_order(suspect, others):
        return _stray(suspect)
    before = [a.lactate for a in others if a.load <= suspect.load]
    return _about("too_low" if before and suspect.lactate < before[-1] else "too_high", suspect)


def _fits_among(assay: Assay, others: list[Assay], error: SampleError) -> bool:
    stages = sorted([*others, assay], key=lambda a: a.load)
    if len({a.load for a in others}) < 2 or not follows_a_curve(stages, error):
        return False
    return _evidence(stages, error) > _evidence(others, error) - 2.5


def _heart_rate_out_of_order(suspect: Assay, others: list[Assay]) -> bool:
    """If the heart rate is out of place as well, the row is sound and its load is wrong."""
    rate = suspect.sample.heart_rate
    return rate is not None and any(
        (rate - other.sample.heart_rate) * np.sign(other.load - suspect.load) > 3
        for other in others
        if other.sample.heart_rate is not None
    )


def _evidence(stages: list[Assay], error: SampleError) -> float:
    x, y = np.array([a.load for a in stages]), np.array([a.lactate for a in stages])
    if x[0] == x[-1]:
        return -np.inf
    model = fit_model((x - x[0]) / (x[-1] - x[0]), y, [], error)
    # In units of each sample's error, so that dropping a high reading earns nothing in itself.
    return model.log_evidence + float(np.log(sample_sd(y, error)).sum())


def _stray(assay: Assay) -> Suspicion:
    suspicion = _about("mistyped_load", assay)
    place = assay.sample.intensity_place or assay.sample.place
    return replace(suspicion, finding=replace(suspicion.finding, place=place))


def _about(code: str, assay: Assay, **details: Detail) -> Suspicion:
    details["lactate"] = assay.lactate
    if assay.sample.intensity is not None:
        details["intensity"] = assay.sample.intensity
    return Suspicion(Finding(code, details, "review", assay.sample.place), (assay,))
