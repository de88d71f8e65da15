"""The findings about a test's cart files, and about its ventilatory thresholds."""

from collections.abc import Sequence
from dataclasses import replace

from stagewise.analyses.lactate.carts.values import CartFile
from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.problems import Place
from stagewise.result import FOR_STAFF, Finding


def with_cart_findings(result: TestResult, carts: Sequence[CartFile]) -> TestResult:
    """None of them holds the test: its lactate stands."""
    test, found = result.test, []
    if result.status == "excluded" or not (carts or test.vt1 or test.vt2):
        return result
    for cart in carts:
        place = Place(cart.name) if cart.name else test.place
        if cart.code:
            level = cart.level if test.accepted is None else "note"
            found.append(Finding(cart.code, {FOR_STAFF: cart.cause}, level, place))
        found += [Finding(code, place=place) for code in cart.notes]
    if result.status == "ok" and not ventilatory_fit(test):
        found.append(Finding("vt_unusable", level="review", place=test.place))
        result = replace(result, test=replace(test, vt1=None, vt2=None))
    named = (replace(finding, subject=test.subject, test=test.test) for finding in found)
    return replace(result, findings=(*result.findings, *named))


def ventilatory_fit(test: StepTest) -> bool:
    """Whether VT1 and VT2, as far as they are set, lie in order within the tested loads."""
    loads, given = nominal_loads(test), [load for load in (test.vt1, test.vt2) if load]
    # A pace is typed to the second.
    is_inside = all(0.998 * loads[0] <= load <= 1.002 * loads[-1] for load in given)
    return is_inside and given == sorted(set(given))
