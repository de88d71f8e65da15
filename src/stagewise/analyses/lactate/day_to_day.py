"""The lab's own day-to-day variation, as typed in the spec or from a reliability analysis."""

import math
from collections.abc import Callable

from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.problems import InputError, Problem
from stagewise.result import AnyResult


def lab_cvs(settings: LactateSettings, result_of: Callable[[str], AnyResult]) -> dict[str, float]:
    """CVs by method. Where a reliability analysis is in doubt, the published figure stands."""
    cvs = {}
    for method, given in settings.day_to_day.items():
        if not isinstance(given, str):
            cvs[method] = given
            continue
        result = _reliability_of(method, result_of(given), settings)
        if result.tables and all(finding.level == "note" for finding in result.findings):
            cv = float(result.tables["summary"]["cv_percent"].iloc[0])
            if math.isfinite(cv) and cv > 0:
                cvs[method] = cv
    return cvs


def _reliability_of(method: str, result: AnyResult, settings: LactateSettings) -> AnyResult:
    if not isinstance(result, OutcomesResult):
        return result
    methods = {"lt1": settings.lt1, "lt2": settings.lt2}
    for outcome, part in result.parts.items():
        if canonical(methods.get(outcome, outcome)) == canonical(method):
            return part
    message = f"'{method}' is none of that analysis's outcomes. Add it to its `outcome`."
    raise InputError(Problem(settings.place("day_to_day", method), message))
