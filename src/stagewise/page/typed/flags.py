"""What is doubtful in a test that is being typed, beside the cell that it concerns."""

from dataclasses import dataclass, field, replace

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.entered_file import EnteredFile, TypedTest
from stagewise.analyses.lactate.reading.recorded import Sample
from stagewise.analyses.lactate.reading.typed import read_typed
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.data.files.sheet import column_letters
from stagewise.mail.addresses import addresses_in
from stagewise.messages import translatable
from stagewise.page.typed.cells import field_of
from stagewise.problems import Place
from stagewise.result import Finding
from stagewise.text.loads import Loads

# The checks of a whole test know a high reading by the fall after it, which is too late for a
# second sample. So the newest is also compared with the one before: in mmol/L, and as a ratio.
_HIGH_START, _JUMP, _JUMP_RATIO = 4, 1, 2.2
_REMEDIES = {
    "load": translatable("Type this stage's load. The loads must rise."),
    "date": translatable("Type a date, as in 2026-03-25."),
    "stage_duration": translatable("Type a time, as in 4:00."),
    "last_stage_duration": translatable(
        "Type a time, as in 2:30. It needs the length of a full stage, and cannot be longer."
    ),
    "heart_rate_limit": translatable("Type a heart rate in beats per minute."),
}
_NO_NUMBER = translatable("This cannot be read. Type a number.")
_ABOUT = {"impossible_mass": "mass", "impossible_max_heart_rate": "max_heart_rate"}


@dataclass
class Checked:
    result: TestResult
    errors: dict[str, str] = field(default_factory=dict)
    """By field. A test cannot be finished with one."""
    doubts: dict[str, str] = field(default_factory=dict)


def checked(
    file: EnteredFile, typed: TypedTest, settings: LactateSettings, loads: Loads
) -> Checked:
    say, (test,) = loads.say, read_typed(file, [typed], settings)
    fields = {
        f"{column_letters(column)}{at + 1}": field_of(heading, row["stage"])
        for at, row in zip(typed.at, typed.rows, strict=True)
        for column, heading in enumerate(file.headings)
    }

    def field_at(place: Place | None) -> str:
        return fields.get((place and place.cell) or "", "subject")

    found = Checked(evaluate(replace(test, doubts=()), settings))
    for doubt in test.doubts:
        name = field_at(doubt.problem.place)
        if doubt.cause in ("unreadable_cell", "unused_value"):
            found.errors[name] = say(_REMEDIES.get(name.partition("-")[0], _NO_NUMBER))
        else:
            found.doubts[name] = lactate_finding(Finding(doubt.cause), loads)
    if not typed["subject"]:
        found.errors["subject"] = say("Fill this in.")
    if typed["email"] and not addresses_in(typed["email"]):
        text = say("“{text}” is not a mail address. Correct the cell.", text=typed["email"])
        found.doubts["email"] = text
    for finding in found.result.findings:
        if finding.level != "note" or finding.code.startswith(("impossible", "heart_rate_falls")):
            name = _ABOUT.get(finding.code) or field_at(finding.place)
            found.doubts.setdefault(name, lactate_finding(finding, loads))
    readings = [s for s in test.samples if s.lactate is not None and s.role != "recovery"]
    if readings and not typed.is_finished and is_jump(readings):
        text = say(
            "This is unexpectedly high. Take a second sample, and type over it if it differs."
        )
        found.doubts.setdefault(field_at(readings[-1].place), text)
    return found


def is_jump(readings: list[Sample]) -> bool:
    """Whether the newest reading is far above the stage before it, or is high for a start."""
    newest = readings[-1].lactate or 0
    before = [sample.lactate or 0 for sample in readings[:-1] if sample.role == "stage"]
    return newest > (_JUMP_RATIO * before[-1] + _JUMP if before else _HIGH_START)
