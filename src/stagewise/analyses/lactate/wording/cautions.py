"""What an athlete must read before the zones: a limit, and what staff saw and accepted."""

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.record_findings import CAUTIONS
from stagewise.result import Finding
from stagewise.text.loads import Loads


def accepted_concerns(record: Record) -> list[Finding]:
    result = record.result
    if result.status != "ok":
        return []
    found = [f for f in result.findings if f.code in CAUTIONS and f.code != "unusual_stop"]
    if record.zoning.is_stop:
        found.append(Finding("unusual_stop"))
    return [*found, *record.alarms]


def cautions(record: Record, loads: Loads) -> list[str]:
    limit, concerns = _limit_text(record, loads), _concerns_text(record, loads)
    texts = [f"{concerns} {limit}".strip()] if record.zoning.is_stop else [limit, concerns]
    return list(filter(None, texts))


def _limit_text(record: Record, loads: Loads) -> str:
    say, limit = loads.say, record.zoning.limit
    if limit and limit.intensity and record.zoning.is_stop:
        reached = loads.with_unit(limit.intensity)
        if limit.heart_rate:
            reached = say("{load} or {rate} bpm", load=reached, rate=say.number(limit.heart_rate))
        return say(
            "Your zones end at {reached}, the stage before the last. Do not train above that, and "
            "stop if you feel unwell.",
            reached=reached,
        )
    if not (limit and limit.heart_rate):
        return ""
    rate = say.number(limit.heart_rate)
    if not limit.intensity:
        return say("Your heart rate limit is {rate} bpm. Do not train above it.", rate=rate)
    return say(
        "Your heart rate limit is {rate} bpm. In this test you stayed within it up to {load}. "
        "Your zones end there: train above neither, and stop if you feel unwell.",
        rate=rate,
        load=loads.with_unit(limit.intensity),
    )


def _concerns_text(record: Record, loads: Loads) -> str:
    say = loads.say
    sentences = [lactate_finding(finding, loads) for finding in accepted_concerns(record)]
    if record.alarms:
        sentences.append(
            say(
                "So large a change is unusual. Illness, medication or a fault in measuring can "
                "cause it."
            )
        )
    if sentences:
        sentences.append(say("Talk to your tester before you train by this report."))
    return " ".join(sentences)
