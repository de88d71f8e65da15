"""The settings that are one value each, and the edits that a filled-in form asks for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from babel import Locale

from stagewise.analyses.lactate.compute.methods.registry import METHODS
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.messages import translatable
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.session import LANGUAGES
from stagewise.page.watch import pictures
from stagewise.spec.base import KeyPath
from stagewise.spec.units import SPORTS_BY_UNIT
from stagewise.text.language import Language

SCHEMES = {
    "three": translatable("Three zones, parted by LT1 and LT2"),
    "five": translatable("Five zones"),
    "olympiatoppen": translatable("Olympiatoppen's scale"),
    "lactate": translatable("By lactate levels"),
    "friel_running": translatable("Friel, for running"),
    "friel_cycling": translatable("Friel, for cycling"),
    "rowing": translatable("Rowing's training bands"),
}
SPELLINGS = {
    "day_first": translatable("The day comes first"),
    "month_first": translatable("The month comes first"),
    "minutes.seconds": translatable("Minutes and seconds"),
    "decimal_minutes": translatable("Decimal minutes"),
}
_OWN = "own"


@dataclass(frozen=True)
class Field:
    label: str
    path: tuple[str, ...]
    choices: Mapping[str, str] = field(default_factory=dict)
    default: str = ""
    """What is shown while the spec is silent. Left so, it is not written."""
    kind: str = "text"
    note: str = ""

    @property
    def name(self) -> str:
        return "/".join(self.path)

    def saved(self, file: SpecFile) -> str:
        value = file.get(*self.path) or self.default
        text = " ".join(value.split()) if isinstance(value, str) else _OWN
        return text.lower() if self.kind == "color" else text

    def view(self, file: SpecFile, form: Mapping[str, str]) -> dict[str, Any]:
        saved = self.saved(file)
        choices = self.choices and {**self.choices, saved: self.choices.get(saved, saved)}
        return {"field": self, "value": form.get(self.name, saved), "choices": choices}


@dataclass
class Changes:
    """What a form would change: the edits, and the same in words."""

    edits: dict[tuple[str, ...], Any] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    labels: dict[KeyPath, str] = field(default_factory=dict)
    """What the page calls each key, for messages about it."""

    def note(self, label: str, before: str, after: str) -> None:
        self.lines.append(f"{label}: {before or '–'} → {after or '–'}")

    def from_fields(self, fields: Iterable[Field], file: SpecFile, form: Mapping[str, str]) -> None:
        for each in fields:
            self.labels[each.path], saved = each.label, each.saved(file)
            if (given := " ".join(form.get(each.name, saved).split())) != saved:
                self.edits[each.path] = given or None
                self.note(each.label, *(each.choices.get(text, text) for text in (saved, given)))


def lab_sections(file: SpecFile, say: Language) -> dict[str, list[Field]]:
    spec = file.spec
    logos = {"": say("None")} | {name: name for name in pictures(spec.folder)[:100]}
    languages = {code: str(Locale.parse(code).language_name).capitalize() for code in LANGUAGES}
    sections = {
        say("On the reports"): [
            Field(say("Lab's name"), ("lab", "name")),
            Field(say("Title of the study or squad"), ("title",)),
            Field(say("Contact, at the foot of each page"), ("lab", "contact")),
            Field(
                say("Logo"),
                ("lab", "logo"),
                logos,
                note=say("Copy a PNG, JPEG or SVG file into the folder, and it appears here."),
            ),
            Field(say("Colour"), ("lab", "colour"), default=spec.lab.colour, kind="color"),
            Field(say("Language of the reports"), ("language",), languages, spec.language),
        ]
    }
    for name in file.step_tests:
        title = say("Thresholds and zones")
        title += f": {analysis_title(file, name, say)}" if len(file.step_tests) > 1 else ""
        sections[title] = _method_fields(file, name, say)
    security = {"starttls": "STARTTLS", "tls": "SSL/TLS", "none": say("None")}
    password = say("The password is never saved. You are asked for it when you send.")
    sections[say("Mail server")] = [
        Field(say("Sender's address"), ("mail", "from")),
        Field(say("Server"), ("mail", "host")),
        Field(say("Encryption"), ("mail", "security"), security, spec.mail.security),
        Field(say("Port, if not the usual one"), ("mail", "port"), kind="number"),
        Field(say("User name"), ("mail", "user"), note=password),
    ]
    return sections


def analysis_title(file: SpecFile, name: str, say: Language) -> str:
    sport = file.step_tests[name].sport
    is_alone = [each.sport for each in file.step_tests.values()].count(sport) == 1
    return say(SPORTS[sport]) + ("" if is_alone else f" ({name})")


def _method_fields(file: SpecFile, name: str, say: Language) -> list[Field]:
    settings, at = file.step_tests[name], ("analyses", name)
    usual = type(settings).model_validate(
        {k: v for k, v in file.get(*at).items() if k not in ("lt1", "lt2", "zones")}
    )

    def methods(marker: str) -> dict[str, str]:
        able = (
            key
            for key, method in METHODS.items()
            if method.marks in (marker, None)
            and (method.needs != "running_speed" or settings.sport == "running")
        )
        names = {key: method_name(key, say) for key in able}
        return {"": say("The usual: {name}", name=method_name(getattr(usual, marker), say))} | names

    schemes = {key: say(title) for key, title in SCHEMES.items()}
    schemes = {"": say("The usual: {name}", name=schemes[str(usual.zones)])} | schemes
    schemes |= {} if isinstance(settings.zones, str) else {_OWN: say("The lab's own zones")}
    return [
        Field(say("Method for {threshold}", threshold="LT1"), (*at, "lt1"), methods("lt1")),
        Field(say("Method for {threshold}", threshold="LT2"), (*at, "lt2"), methods("lt2")),
        Field(say("Training zones"), (*at, "zones"), schemes),
    ]


def test_fields(file: SpecFile, name: str, say: Language) -> list[Field]:
    """How an analysis's columns are understood."""
    settings, at = file.step_tests[name], ("analyses", name)
    sports = {key: say(title) for key, title in SPORTS.items()}
    dates = {key: say(SPELLINGS[key]) for key in ("day_first", "month_first")}
    fields = [
        Field(say("Sport"), (*at, "sport"), sports, settings.sport),
        Field(
            say("Unit of the loads"), (*at, "unit"), {u: u for u in SPORTS_BY_UNIT}, settings.unit
        ),
        Field(say("Length of a stage"), (*at, "stage_duration"), note=say("As in 4:00.")),
        Field(say("Dates"), (*at, "date_order"), {"": say("As the data show")} | dates),
    ]
    if settings.loads:
        fields.append(Field(say("First load"), (*at, "loads", "start")))
        fields.append(Field(say("Step between loads"), (*at, "loads", "step")))
    if origin := file.origin(name):
        label = say("Row of the headings, if it is not found")
        fields.append(Field(label, ("data", origin, "header_row"), kind="number"))
    return fields
