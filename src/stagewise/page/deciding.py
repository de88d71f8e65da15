"""Turns what a tester sent from a test's page into entries for the decisions file."""

from dataclasses import replace

from werkzeug.datastructures import MultiDict

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.zones import find_zones
from stagewise.analyses.lactate.reading.acceptance import acceptance_of
from stagewise.analyses.lactate.reading.logged_decisions import changes, why_outdated
from stagewise.analyses.lactate.reading.recorded import LIFTED
from stagewise.analyses.lactate.reading.sample_names import sample_names, typed_load
from stagewise.analyses.lactate.reading.values import HEART_RATE_LIMITS, as_heart_rate_limit
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.content import content_hash
from stagewise.data.cells import or_none
from stagewise.messages import translatable
from stagewise.page.chosen import ChosenTest, RefusedError
from stagewise.page.settling import discarded, renewed
from stagewise.page.threshold_field import typed_intensity
from stagewise.spec.decisions import Decision, LogEntry, Undo
from stagewise.spec.units import reported_steps

Posted = MultiDict[str, str]
_MOST_LETTERS = 5000
CHANGED = translatable("This test has changed meanwhile. Look at it again.")
_UNKNOWN = translatable("The page does not know this request.")


def entries_for(form: Posted, chosen: ChosenTest) -> list[LogEntry]:
    """Less those that would change nothing, such as a comment that is saved twice."""
    entries = _asked_for(form, chosen)
    if form.get("did") not in ("leave_out", "restore", "comment", "lt1", "lt2", "stop_reason"):
        return entries
    test, unit = chosen.test, chosen.loads.unit
    return [
        entry
        for entry in entries
        if isinstance(entry, Decision) and replace(test, **changes(entry, test, unit)) != test
    ]


def _asked_for(form: Posted, chosen: ChosenTest) -> list[LogEntry]:
    say, did = chosen.say, form.get("did", "")
    theirs = chosen.test.comment or ""
    if did == "comment" and theirs.split() not in (
        form.get(k, "").split() for k in ("was", "text")
    ):
        raise RefusedError(
            say(
                "The comment has changed meanwhile, to “{comment}”. Save again to replace it with "
                "yours.",
                comment=theirs,
            )
        )
    if form.get("samples") != chosen.samples:
        raise RefusedError(say(CHANGED))
    text = form.get("text", "").replace("\r\n", "\n").strip()
    if len(text) > _MOST_LETTERS:
        raise RefusedError(say("The text is longer than {n} characters.", n=_MOST_LETTERS))
    reason = ": ".join(filter(None, [form.get("reason", "").strip(), text]))
    if did in ("leave_out", "leave_out_test") and not reason:
        raise RefusedError(say("Give a reason."))
    match did:
        case "leave_out" | "restore":
            return [chosen.decision(did, sample=s, text=reason) for s in _ticked(form, chosen)]
        case "leave_out_test":
            return [chosen.decision(did, text=reason)]
        case "accept":
            return [_acceptance(form, reason, chosen)]
        case "heart_rate_limit":
            return [chosen.decision(did, text=_limit(text, chosen))]
        case "comment" | "stop_reason":
            return [chosen.decision(did, text=text)]
        case "lt1" | "lt2":
            if form.get("method") == getattr(chosen.record.result, did).method:
                return []
            return [_threshold(form, did, chosen)]
        case "undo":
            return [Undo(entry=_named(form, chosen).n)]
        case "redo":
            if not (undone := last_undone(chosen)) or str(undone.n) != form.get("entry"):
                raise RefusedError(say(CHANGED))
            return [_renewed(undone, chosen)]
        case "discard":
            return discarded(_named(form, chosen), chosen.log)
        case "keep":
            old = _named(form, chosen)
            return [*discarded(old, chosen.log), _renewed(old, chosen)]
    raise RefusedError(say(_UNKNOWN))


def last_undone(chosen: ChosenTest) -> Decision | None:
    """The decision whose undoing is the last thing that happened to the test, if it still fits."""
    own: dict[int, Decision] = {}
    undone, key = None, (chosen.analysis, *chosen.test.key)
    for entry in chosen.log.entries:
        if type(entry) is Decision and (entry.analysis, entry.subject, entry.test) == key:
            own[entry.n], undone = entry, None
        elif type(entry) is Undo and entry.entry in own:
            undone = own[entry.entry]
    return None if not undone or why_outdated(undone, chosen.test, chosen.loads.unit) else undone


def _renewed(decision: Decision, chosen: ChosenTest) -> Decision:
    if not (new := renewed(chosen.study, decision, chosen.target)):
        raise RefusedError(chosen.say(CHANGED))
    return new


def _acceptance(form: Posted, reason: str, chosen: ChosenTest) -> Decision:
    """Covers the doubts on the screen, and those that were accepted before."""
    if form.get("doubts", "") != content_hash(chosen.open_doubts):
        raise RefusedError(chosen.say(CHANGED))
    earlier = acceptance_of(chosen.test)
    shown = tuple(dict.fromkeys([*((earlier and earlier.shown) or ()), *chosen.open_doubts]))
    return chosen.decision("accept", text=reason, shown=shown)


def _limit(text: str, chosen: ChosenTest) -> str:
    """The limit as the decisions file keeps it."""
    if not (limit := or_none(as_heart_rate_limit, text)):
        message = chosen.say(
            "Give a heart rate from {lowest} to {highest}.",
            lowest=HEART_RATE_LIMITS[0],
            highest=HEART_RATE_LIMITS[1],
        )
        raise RefusedError(message)
    theirs = (chosen.test.undecided or chosen.test).heart_rate_limit
    if theirs and limit > theirs:
        message = chosen.say(
            "The sheet or spec gives this test a limit of {rate}. Change it there to raise it.",
            rate=chosen.say.number(theirs),
        )
        raise RefusedError(message)
    return "lifted" if limit == LIFTED else f"{limit:g}"


def _named(form: Posted, chosen: ChosenTest) -> Decision:
    for decision in chosen.test.decisions:
        if str(decision.n) == form.get("entry"):
            return decision
    raise RefusedError(chosen.say(CHANGED))


def _ticked(form: Posted, chosen: ChosenTest) -> list[str]:
    names = sample_names(chosen.test, chosen.loads.unit)
    if ticked := [name for name in names if name in form.getlist("sample")]:
        return ticked
    raise RefusedError(chosen.say("Tick a sample first, in the table or on the curve."))


def _threshold(form: Posted, marker: str, chosen: ChosenTest) -> Decision:
    """The decision that sets LT1 or LT2. It is tried first, so that a slip is never recorded."""
    loads, before = chosen.loads, chosen.record.result
    if before.status != "ok":
        raise RefusedError(chosen.say(CHANGED))
    if method := form.get("method"):
        if method not in before.thresholds:
            raise RefusedError(chosen.say(_UNKNOWN))
        decision = chosen.decision(marker, method=method)
    else:
        intensity = typed_intensity(form.get("value", ""), form.get("as", "load"), chosen)
        decision = chosen.decision(marker, load=typed_load(intensity, loads.unit))
    tried = replace(chosen.test, **changes(decision, chosen.test, loads.unit))
    after = evaluate(tried, chosen.lactate.settings)
    # Going back to the lab's own method is right even where that finds nothing.
    if method == getattr(chosen.lactate.settings, marker):
        return decision
    for name in ("lt1", "lt2"):
        was, now = getattr(before, name), getattr(after, name)
        if now.reason and (name == marker or was.intensity):
            raise RefusedError(lactate_finding(now.reason, loads))
    low, high = after.lt1.intensity, after.lt2.intensity
    zoning = find_zones(replace(after, zone_levels=before.zone_levels), chosen.lactate.settings)
    loses_zones = chosen.record.zoning.borders and not zoning.borders
    if low and high and (loses_zones or reported_steps(low, high, loads.unit) < 1):
        raise RefusedError(
            chosen.say(
                "LT1 at {lt1} and LT2 at {lt2} would leave no room for the zones.",
                lt1=loads.with_unit(low),
                lt2=loads.with_unit(high),
            )
        )
    return decision
