"""What a lactate analysis lacks, and why."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.analyses.lactate.wording.names import whose_test
from stagewise.text.language import Language
from stagewise.text.loads import Loads

_MOST_REASONS = 4


def gaps(result: LactateResult, loads: Loads) -> dict[str, str]:
    """The tests under each heading."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    results = sorted((r.result for r in result.records), key=lambda each: each.status != "review")
    for each in results:
        for heading, reason in _gaps_of(each, loads):
            found[heading][reason].append(whose_test(each.test.subject, each.test.test))
    for subject, time in result.design.missed():
        found[loads.say("No test recorded")][""].append(whose_test(subject, time))
    return {
        f"{heading} ({sum(map(len, by_reason.values()))})": _listed(by_reason, loads)
        for heading, by_reason in found.items()
    }


def _gaps_of(result: TestResult, loads: Loads) -> Iterator[tuple[str, str]]:
    say, test = loads.say, result.test
    given = dict.fromkeys([test.excluded, *(sample.excluded for sample in test.samples)])
    reason = "; ".join(filter(None, given)).rstrip(".") + "."
    if result.status == "review":
        yield say("Awaiting review, and in no result"), ""
    if result.status == "absent":
        yield say("Absent: no samples"), ""
    if any(given):
        yield say("Tests excluded") if test.excluded else say("Tests with excluded samples"), reason
    if result.status != "ok":
        return
    if result.gas and result.gas.withheld:
        yield say("Implausible gas values, not used"), ""
    if test.accepted is not None:
        yield say("Accepted after review"), ""
    for name, threshold in result.anchors.items():
        if threshold.reason:
            yield say("No {threshold}", threshold=name), lactate_finding(threshold.reason, loads)
        elif threshold.method == BY_HAND:
            yield say("{threshold} set by the tester", threshold=name), ""
        elif has_own_method(result, name):
            yield own_method_heading(name, say), method_name(threshold.method, say)


def has_own_method(result: TestResult, name: str) -> bool:
    """Whether LT1 or LT2 comes from a method that the tester chose for this test alone."""
    own = result.test.lt1_method if name == "LT1" else result.test.lt2_method
    return own is not None and result.anchors[name].method != BY_HAND


def own_method_heading(name: str, say: Language) -> str:
    return say("{threshold} by a method that the tester chose", threshold=name)


def _listed(by_reason: Mapping[str, list[str]], loads: Loads) -> str:
    say = loads.say
    entries = [(names, reason) for reason, names in by_reason.items()]
    lines = [
        ": ".join(filter(None, [say.join(names, most=8), reason]))
        for names, reason in entries[:_MOST_REASONS]
    ]
    if rest := [name for names, _ in entries[_MOST_REASONS:] for name in names]:
        lines.append(say("Also {tests}.", tests=say.join(rest, most=6)))
    return "\n".join(lines)
