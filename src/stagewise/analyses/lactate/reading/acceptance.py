"""Which doubts an acceptance covers: those that the person was shown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.table import with_repeats_numbered
from stagewise.result import Finding

# Version 1 of the decisions file did not say what was shown. It can only have been one of these.
_SHOWN_BY_VERSION_1 = re.compile(
    "no_curve|swapped|decimal_point|too_low|too_high|mistyped_load|rest_above_stages|"
    "impossible_(lactate|heart_rate|max_heart_rate|speed|incline)|heart_rate_falls|"
    "gas_(out_of_range|rer|unfit_for_load|off_line)|vo2max_(out_of_range|off_stages)|"
    "unread_samples|split_test|other_sport|copied_test|row_of_means|doubtful_(stage|date)|"
    "unused_value"
)
_QUOTED = re.compile(r"(?<!\w)'.*?'(?!\w)")


def doubt_names(findings: Iterable[Finding]) -> list[str]:
    """Each finding as its code, its numbers and what it quotes: "too_high 140 6.9".

    Cells and wording are left out, since they change with a new row or a new release.
    """
    names = []
    for finding in findings:
        parts = [finding.code]
        for _, value in sorted(finding.details.items()):
            is_number = isinstance(value, int | float)
            parts += [f"{value:.4g}"] if is_number else _QUOTED.findall(str(value))
        names.append(" ".join(parts))
    return with_repeats_numbered(names)


@dataclass(frozen=True)
class Covered:
    """The doubts that a test's acceptances cover, as in `Decision`."""

    shown: tuple[str, ...] | None
    doubts: tuple[str, ...] = ()


def acceptance_of(test: StepTest) -> Covered | None:
    """None where the test is not accepted, or the spec accepts it whatever the doubt."""
    if test.accepted is None:
        return None
    if test.covers is None and (test.undecided or test).accepted is not None:
        return None
    on_page = next((each for each in reversed(test.decisions) if each.did == "accept"), None)
    if test.covers is None:
        return Covered(on_page.shown, on_page.doubts) if on_page else None
    return Covered((*test.covers, *((on_page and on_page.shown) or ())))


def not_covered(findings: Sequence[Finding], acceptance: Covered) -> list[Finding]:
    """Those of the findings awaiting review that the person had not seen."""
    waiting = [finding for finding in findings if finding.level == "review"]
    if acceptance.shown is None:
        return [each for each in waiting if not _SHOWN_BY_VERSION_1.fullmatch(each.code)]
    named = zip(waiting, doubt_names(waiting), strict=True)
    # A name that is copied from a PDF gains or loses spaces where its line broke.
    shown = {"".join(name.split()) for name in acceptance.shown}
    return [finding for finding, name in named if "".join(name.split()) not in shown]


def held_if_newly_doubted(test: StepTest) -> StepTest:
    """Without its acceptance, if reading raised a doubt that holds and that was not accepted."""
    if not (acceptance := acceptance_of(test)):
        return test
    doubts = [
        doubt for doubt in test.doubts if doubt.holds and (doubt.is_acceptable or doubt.people)
    ]
    findings = [Finding(d.cause, {"text": d.problem.message}, "review") for d in doubts]
    is_new = bool(not_covered(findings, acceptance))
    if acceptance.shown is None:
        is_new |= any(d.cause not in acceptance.doubts for d in doubts if not d.unless_left_out)
    return replace(test, accepted=None) if is_new else test
