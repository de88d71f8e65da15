"""What the page calls athletes, states and the makers of decisions."""

import datetime
from collections.abc import Sequence
from contextlib import suppress

from stagewise.data.steptests.recorded import StepTest
from stagewise.messages import translatable
from stagewise.spec.decisions import Entry
from stagewise.wording.lactate.athlete import called
from stagewise.wording.language import Language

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
    "sent": translatable("Sent"),
}


def athlete_name(tests: Sequence[StepTest], say: Language) -> str:
    names = [name for test in tests if (name := test.name or (test.undecided or test).name)]
    return names[-1] if names else called(tests[0].subject, say)


def signature(entry: Entry, say: Language) -> str:
    when = entry.when
    with suppress(ValueError):
        moment = datetime.datetime.fromisoformat(when)
        when = f"{say.date(moment.date(), short=True)}, {moment:%H:%M}"
    return " · ".join(filter(None, [entry.by, when]))
