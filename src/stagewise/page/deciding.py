"""Turns what a tester sent from a test's page into entries for the decisions file."""

from dataclasses import replace

from werkzeug.datastructures import MultiDict

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.readings import Readings
from stagewise.analyses.lactate.reading.logged_decisions import (
    changes,
    open_doubts,
    sample_names,
    topic_of,
    typed_load,
    why_outdated,
)
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.data.cells import CellError, as_number
from stagewise.messages import translatable
from stagewise.page.chosen import ChosenTest, RefusedError
from stagewise.spec.decisions import Decision, LogEntry, Undo

Form = MultiDict[str, str]
_MOST_LETTERS = 5000
_CHANGED = translatable("This test has changed meanwhile. Look at it again.")
_UNKNOWN = translatable("The page does not know this request.")


def entries_for(form: Form, chosen: ChosenTest) -> list[LogEntry]:
    say, did = chosen.say, form.get("did", "")
    if form.get("samples") != chosen.samples:
        raise RefusedError(say(_CHANGED))
    text = form.get("text", "").replace("\r\n", "\n").strip()
    if len(text) > _MOST_LETTERS:
        raise RefusedError(say("The text is longer than {n} characters.", n=_MOST_LETTERS))
    reason = ": ".join(filter(None, [form.get("reason", "").strip(), text]))
    if did in ("leave_out", "leave_out_test") and not reason:
        raise RefusedError(say("Give a reason."))
    match did:
        case "leave_out" | "restore":
            return [_decision(chosen, did, sample=s, text=reason) for s in _ticked(form, chosen)]
        case "leave_out_test":
            return [_decision(chosen, did, text=reason)]
        case "accept":
            return [_decision(chosen, did, text=reason, doubts=open_doubts(chosen.test))]
        case "comment":
            if form.get("was", "").split() != (chosen.test.comment or "").split():
                raise RefusedError(say(_CHANGED))
            return [_decision(chosen, did, text=text)]
        case "lt1" | "lt2":
            return [_threshold(form, did, chosen)]
        case "undo":
            return [Undo(entry=_named(form, chosen).n)]
        case "discard":
            return _discarded(_named(form, chosen), chosen)
        case "keep":
            old = _named(form, chosen)
            if not (new := renewed(old, chosen)):
                raise RefusedError(say(_CHANGED))
            return [*_discarded(old, chosen), new]
    raise RefusedError(say(_UNKNOWN))


def _discarded(decision: Decision, chosen: ChosenTest) -> list[LogEntry]:
    """With those that it took the place of, which would come back just as outdated."""
    alike = [each for each in chosen.test.decisions if topic_of(each) == topic_of(decision)]
    return [Undo(entry=each.n) for each in alike if each.n <= decision.n]


def renewed(decision: Decision, chosen: ChosenTest) -> Decision | None:
    """The same decision about the test as it is now. None where its sample has gone."""
    unit = chosen.loads.unit
    kept = decision.model_dump(include={"load", "method", "text"})
    if decision.sample:
        # It is the same sample if only its heart rate was corrected.
        reading = decision.sample.split()[:2]
        names = sample_names(chosen.test, unit)
        alike = [name for name in names if name.split()[:2] == reading]
        kept["sample"] = alike[0] if len(alike) == 1 else decision.sample
    doubts = open_doubts(chosen.test) if decision.did == "accept" else ()
    new = _decision(chosen, decision.did, doubts=doubts, **kept)
    return None if why_outdated(new, chosen.test, unit) else new


def _decision(chosen: ChosenTest, did: str, **values: object) -> Decision:
    return Decision.model_validate({"did": did, **chosen.keys, "samples": chosen.samples, **values})


def _named(form: Form, chosen: ChosenTest) -> Decision:
    for decision in chosen.test.decisions:
        if str(decision.n) == form.get("entry"):
            return decision
    raise RefusedError(chosen.say(_CHANGED))


def _ticked(form: Form, chosen: ChosenTest) -> list[str]:
    names = sample_names(chosen.test, chosen.loads.unit)
    if ticked := [name for name in names if name in form.getlist("sample")]:
        return ticked
    raise RefusedError(chosen.say("Tick a sample first, in the table or on the curve."))


def _threshold(form: Form, marker: str, chosen: ChosenTest) -> Decision:
    """The decision that sets LT1 or LT2. It is tried first, so that a slip is never recorded."""
    loads, before = chosen.loads, chosen.record.result
    if before.status != "ok":
        raise RefusedError(chosen.say(_CHANGED))
    if method := form.get("method"):
        if method not in before.thresholds:
            raise RefusedError(chosen.say(_UNKNOWN))
        decision = _decision(chosen, marker, method=method)
    else:
        intensity = _typed(form.get("value", "").strip(), form.get("as", "load"), chosen)
        decision = _decision(chosen, marker, load=typed_load(intensity, loads.unit))
    tried = replace(chosen.test, **changes(decision, chosen.test, loads.unit))
    after = evaluate(tried, chosen.lactate.settings)
    for name in ("lt1", "lt2"):
        was, now = getattr(before, name), getattr(after, name)
        # Going back to the lab's own method is right even where that finds nothing.
        is_usual = method == getattr(chosen.lactate.settings, marker)
        if now.reason and (name == marker or was.intensity) and not is_usual:
            raise RefusedError(lactate_finding(now.reason, loads))
    return decision


def _typed(text: str, kind: str, chosen: ChosenTest) -> float:
    say, loads = chosen.say, chosen.loads
    second = loads.pace_beside(chosen.lactate.settings.sport)
    try:
        if kind == "heart_rate":
            rate = as_number(text, "bpm")
            readings = Readings(chosen.record.result.points)
            intensity = rate and readings.intensity_at_heart_rate(rate)
            if rate and not intensity:
                raise RefusedError(
                    say("The heart rate does not pass {rate} in this test.", rate=say.plain(rate))
                )
        elif kind == "second" and second:
            value = as_load(text, second.unit, None)
            intensity = value and second.intensity_of(value)
        else:
            intensity = as_load(text, loads.unit, None)
    except CellError:
        intensity = None
    if not intensity:
        raise RefusedError(
            say("“{text}” cannot be read. Type a number, or a pace as in 4:30.", text=text)
        )
    return intensity
