"""The decisions that a tester has to make, with the entries for the spec that settle them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.layout import Acceptance, Exclusion
from stagewise.analyses.lactate.reading.acceptance import doubt_names
from stagewise.analyses.lactate.reading.sample_names import load_or_role
from stagewise.analyses.lactate.wording.findings import for_review
from stagewise.analyses.lactate.wording.review import title
from stagewise.result import Finding
from stagewise.spec.yaml_text import as_yaml
from stagewise.text.loads import Loads


@dataclass(frozen=True)
class OpenDecision:
    title: str
    findings: Sequence[tuple[str, str]]
    """Each finding's text and the cell that it points at."""
    exclusions: Sequence[str] = ()
    """Entries for the spec's `exclude`. None where no sample is to blame."""
    acceptances: Sequence[str] = ()
    is_routine: bool = True
    """Whether its entry may be pasted with the others.

    Not where it is unsure whose test it is, or the athlete may need a heart rate limit.
    """

    @property
    def exclude(self) -> str:
        return _listed("exclude", self.exclusions, " ")

    @property
    def accept(self) -> str:
        return _listed("accept", self.acceptances, " ")


def decisions(result: LactateResult, loads: Loads) -> list[OpenDecision]:
    """The open decisions, and first those that concern no one test, such as unread samples."""
    open_findings: dict[tuple[str | None, str | None], list[Finding]] = defaultdict(list)
    for finding in result.findings:
        if finding.level != "note":
            open_findings[finding.subject, finding.test].append(finding)
    of_tests = [
        _decision(record.result, found, loads)
        for record in result.records
        if (found := open_findings.pop((record.result.test.subject, record.result.test.test), None))
    ]
    general = [
        OpenDecision(loads.say("The data and the spec"), _worded([finding], loads))
        for found in open_findings.values()
        for finding in found
    ]
    return general + of_tests


def lists_to_paste(decided: Sequence[OpenDecision], result: LactateResult) -> list[str]:
    """The spec's `exclude` and `accept` in full, since a key cannot be given twice.

    In brackets, a list does not depend on indentation, which is lost in copying from a PDF.
    """
    routine = [decision for decision in decided if decision.is_routine]
    new = {
        "exclude": [entry for decision in routine for entry in decision.exclusions],
        "accept": [entry for d in routine if not d.exclusions for entry in d.acceptances],
    }
    lists = []
    for key, added in new.items():
        present: Sequence[Exclusion | Acceptance] = getattr(result.settings, key)
        entries = [as_yaml(entry.model_dump(exclude_defaults=True)) for entry in present]
        if added:
            lists.append(_listed(key, [*entries, *added], "\n"))
    return lists


def _listed(key: str, entries: Sequence[str], space: str) -> str:
    return f"{key}: [{f',{space}'.join(entries)}]" if entries else ""


def _decision(result: TestResult, findings: Sequence[Finding], loads: Loads) -> OpenDecision:
    test = result.test
    whose = {"subject": test.subject} | ({"test": test.test} if test.test else {})
    exclusions = [
        as_yaml({**whose, **which, "reason": loads.say("say why")})
        for which in _suspects(result, loads.unit)
    ]
    levels = {finding.level for finding in findings}
    can_accept = levels == {"review"} if test.is_held else "review" in levels
    can_accept &= not any(doubt.people for doubt in test.doubts)
    seen = doubt_names(finding for finding in findings if finding.level == "review")
    covers = list(dict.fromkeys([*(test.covers or ()), *seen]))
    is_waiting = result.status == "review"
    return OpenDecision(
        f"{title(test)} · {loads.say('awaits review')}" if is_waiting else title(test),
        _worded(findings, loads),
        exclusions,
        [as_yaml({**whose, "covers": covers})] if can_accept and test.accepted is None else [],
        is_routine=not (test.is_held or any(each.code == "unusual_stop" for each in findings)),
    )


def _suspects(result: TestResult, unit: str) -> list[Mapping[str, object]]:
    """The `exclude` keys for the suspect samples, with the reading where a load has a sound one.

    Where most samples are suspect, the fault is a unit or a column, and leaving out mends nothing.
    """
    test = result.test
    marked = [(point.sample, point.suspect) for point in result.points]
    if test.is_held and test.undecided:
        doubted = [place for doubt in test.doubts for place in doubt.unless_left_out]
        marked = [(sample, sample.place in doubted) for sample in test.undecided.samples]
    suspects = [sample for sample, is_suspect in marked if is_suspect]
    if len(suspects) > max(2, sum(sample.lactate is not None for sample, _ in marked) / 2):
        return []
    sound = {load_or_role(sample, unit) for sample, is_suspect in marked if not is_suspect}
    readings = dict.fromkeys((load_or_role(sample, unit), sample.lactate) for sample in suspects)
    whole = list(dict.fromkeys(load for load, _ in readings if load not in sound))
    return [
        *([{"intensity": whole}] if whole else []),
        *({"intensity": [load], "lactate": value} for load, value in readings if load in sound),
    ]


def _worded(findings: Sequence[Finding], loads: Loads) -> list[tuple[str, str]]:
    return [(for_review(f, loads), str(f.place or "")) for f in findings]
