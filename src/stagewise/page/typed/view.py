"""A typed test on its screen: the fields, what stands in them, and what is flagged."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from markupsafe import Markup

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results
from stagewise.analyses.lactate.reading.entered_file import EnteredFile, TypedTest
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.data.cells import or_none
from stagewise.data.table import label_key
from stagewise.messages import translatable
from stagewise.page.curve import MOST_EARLIER
from stagewise.page.typed import cells
from stagewise.page.typed.flags import Checked, checked
from stagewise.page.typed.growing import growing_curve
from stagewise.page.typed.sports import settings_for
from stagewise.page.typed.starting import time_points
from stagewise.page.typed.store import typed_test
from stagewise.page.workspace import Workspace
from stagewise.study import Study
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.prose import called

_OF_TEST = {
    "date": translatable("Date"),
    "test": translatable("Time point"),
    "stage_duration": translatable("Length of a stage (m:ss)"),
    "mass": translatable("Body mass (kg)"),
    "incline": translatable("Incline (%)"),
    "stroke": translatable("Stroke"),
    "heart_rate_limit": translatable("Heart rate limit (bpm)"),
    "max_heart_rate": translatable("Maximal heart rate (bpm)"),
}
_OF_END = {
    "last_stage_duration": translatable("Last stage, if cut short (m:ss)"),
    "stop_reason": translatable("Why the test ended"),
}
_OF_ATHLETE = {
    "name": translatable("Name"),
    "subject": translatable("Id"),
    "birth_date": translatable("Date of birth"),
    "sex": translatable("Sex"),
    "email": translatable("Mail address"),
    "group": translatable("Group"),
}


def study_of(workspace: Workspace) -> Study | None:
    """Typing goes on while the lab's own files cannot be read."""
    return None if workspace.problems or not workspace.spec else workspace.study


@dataclass(frozen=True)
class OpenTest:
    file: EnteredFile
    test: TypedTest
    analysis: str
    settings: LactateSettings
    lactate: LactateResult | None
    loads: Loads

    @classmethod
    def of(cls, workspace: Workspace, file: EnteredFile, entry: str, say: Language) -> "OpenTest":
        test, study = typed_test(file, entry, say), study_of(workspace)
        analysis, settings = settings_for(test, workspace.spec, say)
        lactate = lactate_results(study.results).get(analysis) if study else None
        return cls(file, test, analysis, settings, lactate, Loads(settings.unit, say))

    @cached_property
    def times(self) -> list[str]:
        return time_points(self.lactate)

    @cached_property
    def checked(self) -> Checked:
        found, say = checked(self.file, self.test, self.settings, self.loads), self.loads.say
        if self.times and not self.test["test"]:
            found.errors["test"] = say("Fill this in.")
        elif self.times and label_key(self.test["test"]) not in map(label_key, self.times):
            found.doubts["test"] = say("No other test has this time point yet.")
            if self.settings.order:
                waits = say("The test will wait until you give it a place, above the list.")
                found.doubts["test"] += f" {waits}"
        return found

    @property
    def subject(self) -> str:
        return self.settings.spellings.get(self.test["subject"], self.test["subject"])

    def is_read_as(self, test: StepTest) -> bool:
        return entry_of(test, self.file) == self.test["entry"]

    def state(self) -> dict[str, Any]:
        """What the script puts on the screen after each value."""
        test, say = cells.with_spare_stages(self.test), self.loads.say
        return {
            "stages": [row["stage"] for row in test.rows],
            "values": {key: cells.shown(key, text, say) for key, text in cells.cells(test).items()},
            "flags": self.checked.doubts | self.checked.errors,
        }

    def curve(self, colour: str) -> Markup:
        records = self.lactate.athletes.get(self.subject, ()) if self.lactate else ()
        others = [r.result for r in records if not self.is_read_as(r.result.test)]
        earlier = [result for result in others if result.status == "ok"][-MOST_EARLIER:]
        texts = (row["load"] for row in self.test.rows)
        planned = [
            load for text in texts if (load := or_none(as_load, text, self.loads.unit, None))
        ]
        return growing_curve(self.checked.result, earlier, planned, self.loads, colour)

    def view(self) -> dict[str, Any]:
        say, settings, test = self.loads.say, self.settings, self.test
        is_asked = {
            "test": bool(self.times),
            "incline": settings.sport in ("running", "roller_skiing") and settings.unit != "%",
            "stroke": settings.sport == "swimming",
            "group": bool(test["new_athlete"] and self.lactate and any(self.lactate.design.groups)),
        }
        parts = [
            {key: say(name) for key, name in part.items() if is_asked.get(key, True) or test[key]}
            for part in (_OF_TEST, _OF_END, _OF_ATHLETE)
        ]
        own = self.lactate.recorded.get(self.subject, ()) if self.lactate else ()
        return {
            "entry": test["entry"],
            "athlete": test["name"] or called(test["subject"], say),
            "facts": [test["subject"], say(SPORTS[settings.sport])][not test["name"] :],
            "is_finished": test.is_finished,
            "is_new_sport": not self.analysis,
            "rests": [row["stage"] for row in test.rows if row["load"] == cells.REST],
            "load_heading": self.loads.heading,
            "parts": parts,
            "times": self.times,
            "known_address": next((t.email for t in reversed(own) if t.email), ""),
            "file": self.file.sheet.file,
            **self.state(),
        }


def entry_of(test: StepTest, file: EnteredFile) -> str | None:
    """The typed test behind one that was read, if there is one."""
    places = [test.place, *(sample.place for sample in (test.undecided or test).samples)]
    line = next((place.line for place in places if place.file == file.sheet.file), None)
    lines = file.sheet.lines
    found = (entry for entry, own in file.indices.items() for at in own if lines[at] == line)
    return next(found, None) if line else None
