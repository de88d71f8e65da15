"""What the page calls athletes, states, samples and decisions."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import BETWEEN
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.data.cells import CellError
from stagewise.mail.register import Register
from stagewise.mail.report import Report
from stagewise.messages import translatable
from stagewise.spec.decisions import Decision, LogEntry
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.prose import called

BADGES = {
    "held": translatable("Awaits review"),
    "review": translatable("Awaits review"),
    "look": translatable("Needs a look"),
    "kept": translatable("File unreadable"),
    "empty": translatable("No result"),
    "absent": translatable("No result"),
    "excluded": translatable("Left out"),
    "unapproved": translatable("Not approved"),
    "lapsed": translatable("Changed since approval"),
    "approved": translatable("Approved"),
    "address": translatable("Address in doubt"),
    "uncertain": translatable("May have been sent"),
    "changed": translatable("Changed since it was sent"),
    "drafted": translatable("As a draft"),
    "sent": translatable("Sent"),
}
DID = {
    "sending": translatable("May have been sent"),
    "sent": translatable("Sent"),
    "not_sent": translatable("Refused by the server"),
    "drafted": translatable("As a draft"),
    "delivered": translatable("Marked as arrived"),
    "send_again": translatable("Marked to be sent again"),
    "no_correction": translatable("No correction is needed"),
    "leave_out": translatable("Left out a sample"),
    "restore": translatable("Restored a sample"),
    "leave_out_test": translatable("Left out the whole test"),
    "accept": translatable("Accepted the test"),
    "comment": translatable("Wrote the comment"),
    "heart_rate_limit": translatable("Set the heart rate limit"),
    "stop_reason": translatable("Gave the reason for stopping"),
    "cart": translatable("Chose the cart's file"),
    "cart_start": translatable("Set the first stage's start"),
    "approve": translatable("Approved"),
    "confirm_address": translatable("Confirmed an address"),
    "undo": translatable("Undid an entry"),
}
"""An entry of the decisions file in a few words, by its `did`."""


def shown_state(register: Register, report: Report) -> str:
    """A key of `BADGES`. A draft is never written twice, but it has not gone until staff say so."""
    state = register.standing(report).state
    return "drafted" if state == "sent" and register.is_only_drafted(report) else state


def athlete_name(tests: Sequence[StepTest], say: Language) -> str:
    names = [name for test in tests if (name := test.name or (test.undecided or test).name)]
    return names[-1] if names else called(tests[0].subject, say)


def signature(entry: LogEntry, say: Language) -> str:
    when = entry.when
    with suppress(ValueError):
        moment = datetime.datetime.fromisoformat(when)
        when = f"{say.date(moment.date(), short=True)}, {moment:%H:%M}"
    return " · ".join(filter(None, [entry.by, when]))


def decision_row(decision: Decision, loads: Loads) -> dict[str, Any]:
    return {
        "n": decision.n,
        "what": _decision_text(decision, loads),
        "text": decision.text,
        "signature": signature(decision, loads.say),
    }


def _decision_text(decision: Decision, loads: Loads) -> str:
    say = loads.say
    match decision.did:
        case "leave_out":
            return say("Left out {sample}", sample=sample_label(decision.sample, loads))
        case "restore":
            return say("Restored {sample}", sample=sample_label(decision.sample, loads))
        case "lt1" | "lt2" | "vt1" | "vt2":
            method = decision.method and method_name(decision.method, say)
            value = method or _load_label(decision.load, loads)
            return say("Set {threshold} to {value}", threshold=decision.did.upper(), value=value)
        case "cart" if decision.text:
            return say("Attached {file}", file=decision.text)
        case "cart":
            return say("Decided that the test has no cart file")
        case "cart_start":
            return say("Set the first stage's start to {time}", time=decision.text)
    return say(DID[decision.did])


def _load_label(typed: str, loads: Loads) -> str:
    named = {"rest": loads.say("Rest"), "recovery": loads.say("After the test")}
    try:
        return named.get(typed) or loads.stage_with_unit(as_load(typed, loads.unit, None))
    except CellError:
        return typed


def sample_label(name: str, loads: Loads, pulse: bool = False) -> str:
    """A sample in words, from its name in the decisions file, such as "200 3.1 158"."""
    load, lactate, rate, *_ = *name.split(), "", "", ""
    decimal_mark = loads.say.number(0.5, 1)[1]
    readings = [f"{lactate.replace('.', decimal_mark)} mmol/L"]
    if pulse and rate and not rate.startswith("#"):
        readings.append(loads.say("{rate} bpm", rate=rate))
    return f"{_load_label(load, loads)} ({', '.join(readings)})"


def samples_label(decision: Decision, loads: Loads) -> str:
    """The samples as the person who decided saw them."""
    return " · ".join(sample_label(name, loads, True) for name in decision.samples.split(BETWEEN))
