"""What the page shows of one test, as text that is ready to print."""

import math
from dataclasses import asdict, replace
from typing import Any

from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult, Threshold
from stagewise.analyses.lactate.reading.logged_decisions import (
    decisions_in_force,
    overridden,
    why_outdated,
)
from stagewise.analyses.lactate.reading.sample_names import (
    changed_samples,
    sample_names,
    typed_load,
)
from stagewise.analyses.lactate.wording import athlete as words
from stagewise.analyses.lactate.wording.changes import asterisk_note, marked_load
from stagewise.analyses.lactate.wording.findings import for_review, lactate_finding
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.analyses.lactate.wording.review import ranked
from stagewise.analyses.lactate.wording.stages import stages_tables
from stagewise.analyses.lactate.wording.zones import zone_advice, zone_rows
from stagewise.content import content_hash
from stagewise.messages import translatable
from stagewise.page import curve
from stagewise.page.chosen import ChosenTest
from stagewise.page.deciding import last_undone
from stagewise.page.names import athlete_name, decision_row, sample_label
from stagewise.page.settling import renewed
from stagewise.plots.colours import zone_colours
from stagewise.spec.decisions import Decision, Strayed
from stagewise.text.loads import Loads

_MOST_STOPS = 2000
_REASONS = (
    translatable("Contaminated sample"),
    translatable("Too little blood"),
    translatable("Meter error"),
    translatable("Taken at the wrong time"),
    translatable("Recorded wrongly"),
)


def test_view(chosen: ChosenTest, colour: str) -> dict[str, Any]:
    say, loads, settings = chosen.say, chosen.loads, chosen.lactate.settings
    record, shown, test = chosen.record, chosen.shown, chosen.test
    result, limit = record.result, record.zoning.given_limit
    earlier = [r.result for r in chosen.records[: chosen.at] if r.result.status == "ok"]
    earlier = earlier[-curve.MOST_EARLIER :]
    has_stages = any(point.intensity for point in shown.points)
    picture = curve.draw(shown, earlier, record, loads, colour) if has_stages else None
    zones = zone_rows(record.zoning, settings, loads)
    findings = [
        {
            "text": for_review(finding, loads),
            "place": str(finding.place or ""),
            "level": finding.level,
        }
        for finding in (*result.findings, *chosen.hidden_findings, *record.findings)
        if finding.code != "outdated_decision"
    ]
    name = athlete_name(chosen.lactate.recorded[chosen.subject], say)
    ids = [] if chosen.subject in name else [chosen.subject]
    samples = _sample_rows(chosen, picture)
    tests = [_test_row(chosen, at) for at in reversed(range(len(chosen.records)))]
    levels = {finding.level for finding in result.findings}
    own_comment, undone = (test.undecided or test).comment, last_undone(chosen)
    no_zones = record.zoning.reason if result.status == "ok" else None
    return {
        "keys": chosen.keys,
        "seen": chosen.keys
        | {"samples": chosen.samples, "doubts": content_hash(chosen.open_doubts)},
        "athlete": name,
        "facts": [*ids, *words.facts(replace(shown, status="ok"), settings, say)],
        "status": result.status,
        "excluded": test.excluded,
        "private_note": test.private_note,
        "open_findings": [each for each in findings if each["level"] != "note"],
        "notes": [each for each in findings if each["level"] == "note"],
        "can_accept": "review" in levels
        and "failed" not in levels
        and result.test.accepted is None,
        "cards": words.cards(record, settings, loads),
        "curve": picture,
        "has_earlier": bool(earlier),
        "handles": _handles(result, picture, loads) if picture else [],
        "stops": _stops(result, picture, loads) if picture else [],
        "thresholds": [_threshold_card(chosen, marker) for marker in ("lt1", "lt2")],
        "units": _units(chosen),
        "stages": stages_tables(shown, settings, loads)[0] if shown.points else None,
        "samples": samples,
        "suspects": [each["name"] for each in samples if each["suspect"]],
        "reasons": [say(reason) for reason in _REASONS],
        "load_heading": loads.heading,
        "zones": [
            asdict(zone) | {"colours": zone_colours(zone.number - 1, len(record.zoning.zones))}
            for zone in zones
        ],
        "zone_advice": zone_advice(record.zoning, loads),
        "no_zones": no_zones and lactate_finding(no_zones, loads),
        "methods": [_method_row(each, result, picture, loads) for each in ranked(shown) if picture],
        "limit": say.number(limit) if limit else "",
        "stop_reason": test.stop_reason or "",
        "comment": test.comment or "",
        "overridden_comment": own_comment if own_comment != test.comment else None,
        "undone": undone and _decision_row(undone, chosen),
        "tests": tests,
        "by_hand_note": asterisk_note([each.result for each in chosen.records], say),
        "decisions": [_decision_row(each, chosen) for each in reversed(test.decisions)],
    }


def _handles(result: TestResult, picture: curve.Picture, loads: Loads) -> list[dict[str, Any]]:
    """The thresholds' handles. One that was not found waits at the curve's end."""
    if result.status != "ok" or not result.curve:
        return []
    ends = {"lt1": result.curve.intensity[0], "lt2": result.curve.intensity[-1]}
    return [
        {
            "marker": marker,
            "left": picture.left(threshold.intensity or end),
            "label": loads.with_unit(threshold.intensity),
            "is_found": threshold.intensity is not None,
        }
        for marker, end in ends.items()
        for threshold in [getattr(result, marker)]
    ]


def _stops(
    result: TestResult, picture: curve.Picture, loads: Loads
) -> list[tuple[float, str, str]]:
    """Each load that a report can print: its place, its label, and how it is typed."""
    if result.status != "ok" or not result.curve:
        return []
    first, last = float(result.curve.intensity[0]), float(result.curve.intensity[-1])
    stops, load = [], loads.printed(first)
    for _ in range(_MOST_STOPS):
        if load > last:
            break
        if load >= first:
            stops.append((picture.left(load), loads.with_unit(load), typed_load(load, loads.unit)))
        load = loads.next_up(load)
    return stops


def _threshold_card(chosen: ChosenTest, marker: str) -> dict[str, str]:
    threshold, loads = getattr(chosen.record.result, marker), chosen.loads
    theirs = overridden(chosen.test).get(marker)
    return {
        "overridden": loads.stage_with_unit(theirs) if theirs else "",
        "marker": marker,
        "method": "" if threshold.method == BY_HAND else threshold.method,
        "reason": lactate_finding(threshold.reason, loads) if threshold.reason else "",
    }


def _units(chosen: ChosenTest) -> dict[str, str]:
    loads = chosen.loads
    units: dict[str, str] = {"load": loads.unit}
    if second := loads.pace_beside(chosen.lactate.settings.sport):
        units["second"] = second.unit
    if chosen.record.result.peak_heart_rate:
        units["heart_rate"] = chosen.say("bpm")
    return units


def _sample_rows(chosen: ChosenTest, picture: curve.Picture | None) -> list[dict[str, Any]]:
    names = sample_names(chosen.test, chosen.loads.unit)
    rows = []
    for name, point in zip(names, chosen.shown.points, strict=True):
        sample, spot = point.sample, None
        if picture and point.intensity is not None and sample.lactate is not None:
            (low, high), top = picture.x_limits, picture.y_limits[1]
            if low <= point.intensity <= high and sample.lactate <= top:
                spot = picture.left(point.intensity), picture.top(sample.lactate)
        rows.append(
            {
                "name": name,
                "label": sample_label(name, chosen.loads),
                "has_reading": sample.lactate is not None,
                "excluded": sample.excluded,
                "suspect": point.suspect,
                "cell": sample.place.cell or "",
                "place": str(sample.place),
                "spot": spot,
            }
        )
    return rows


def _method_row(
    answer: Threshold, result: TestResult, picture: curve.Picture, loads: Loads
) -> dict[str, Any]:
    row: dict[str, Any] = {
        "key": answer.method,
        "name": method_name(answer.method, loads.say),
        "value": loads.with_unit(answer.intensity),
        "reason": lactate_finding(answer.reason, loads) if answer.reason else "",
        "marks": [m for m in ("lt1", "lt2") if getattr(result, m).method == answer.method],
        "bar": None,
    }
    if answer.intensity:
        ends = [answer.low or answer.intensity, answer.high or answer.intensity]
        row["range"] = "–".join(loads.number(end) if math.isfinite(end) else "…" for end in ends)
        low, high = map(picture.left, ends)
        row["bar"] = {
            "left": low,
            "width": round(high - low, 2),
            "at": picture.left(answer.intensity),
        }
    return row


def _test_row(chosen: ChosenTest, at: int) -> dict[str, Any]:
    result, loads = chosen.records[at].result, chosen.loads
    return {
        "keys": chosen.keys | {"test": result.test.test},
        "name": test_name(result.test, chosen.say) or chosen.say("Test"),
        "is_shown": at == chosen.at,
        "status": result.status,
        "values": [
            *(marked_load(result, marker, loads) for marker in ("lt1", "lt2")),
            loads.number(result.peak),
        ],
    }


def _decision_row(decision: Decision, chosen: ChosenTest) -> dict[str, Any]:
    say, loads, test = chosen.say, chosen.loads, chosen.test
    outdated = ""
    if decision in decisions_in_force(test.decisions) and why_outdated(decision, test, loads.unit):
        gone, new = (
            say.join(sample_label(name, loads, pulse=True) for name in names) or "–"
            for names in changed_samples(decision, test, loads.unit)
        )
        causes = [say("It was made in another analysis.")] * isinstance(decision, Strayed)
        if (decision.subject, decision.test) != test.key:
            whose = f"{decision.subject} {decision.test}".strip()
            causes.append(say("It was made about {test}, which may be this test.", test=whose))
        if gone != new:
            causes.append(
                say("The samples have changed since. Then: {then}. Now: {now}.", then=gone, now=new)
            )
        outdated = " ".join(causes) or say("The test's id, label or findings have changed since.")
    can_keep = bool(outdated and renewed(chosen.study, decision, chosen.target))
    return decision_row(decision, loads) | {"outdated": outdated, "can_keep": can_keep}
