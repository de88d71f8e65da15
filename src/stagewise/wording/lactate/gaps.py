"""What a lactate analysis lacks, and why."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.lactate.results import BY_HAND, TestResult
from stagewise.wording.lactate.names import lactate_finding, whose_test
from stagewise.wording.loads import Loads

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
    for name, threshold in [("LT1", result.lt1), ("LT2", result.lt2)]:
        if threshold.reason:
            yield say("No {threshold}", threshold=name), lactate_finding(threshold.reason, loads)
        elif threshold.method == BY_HAND:
            yield say("{threshold} set by the tester", threshold=name), ""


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
