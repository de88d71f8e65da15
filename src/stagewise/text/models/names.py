"""How columns, times, groups and terms are named."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from stagewise.data.cells import natural_key
from stagewise.data.table import means_column
from stagewise.messages import translatable
from stagewise.spec.model import Form, Model
from stagewise.text.language import NBSP, Language

_Titled = TypeVar("_Titled", bound=Any)
# Not %, which beside a change would read as a relative one.
_WITH_UNIT = re.compile(r"(.+) \(([^\s()]+/[^\s()]+|W|bpm|[mk]?g|[mck]?m|m?L|m?s|min|h|kJ|N|Nm)\)")
_DEGREES = {
    1: translatable("Linear"),
    2: translatable("Quadratic"),
    3: translatable("Cubic"),
    4: translatable("Quartic"),
}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def label(settings: Model, name: str) -> str:
    """How documents name a column. The spec may spell the column in another case."""
    alike = (text for key, text in settings.labels.items() if means_column(key, name))
    return settings.labels.get(name) or next(alike, name)


@dataclass(frozen=True)
class Quantity:
    """A label such as "LT2 (W)" taken apart, so that a sentence can say "LT2 rose by 24 W"."""

    name: str
    unit: str = ""
    form: Form = "plain"

    def of(self, number: str) -> str:
        return f"{number}{NBSP}{self.unit}" if self.unit else number


def quantity(settings: Model, column: str) -> Quantity:
    text = label(settings, column)
    found = _WITH_UNIT.fullmatch(text)
    name, unit = found.groups() if found else (text, "")
    form = settings.form_of(column)
    return Quantity(name, "" if form == "time" else unit, form)


def difference_in(settings: Model, column: str, say: Language) -> Quantity:
    """As `quantity`, for differences: those between percentages are in points."""
    text = label(settings, column)
    if settings.forms.get(column) == "log":
        return replace(quantity(settings, column), unit="")
    if text.endswith(" (%)"):
        return Quantity(text.removesuffix(" (%)"), say("percentage points"))
    return quantity(settings, column)


def capitalised(text: str) -> str:
    """The text with a capital, for a heading or a cell. pH and eGFR keep their case."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def time_name(settings: Model, column: str, level: str) -> str:
    """A time's name. A number follows its column's, as "rose from 0 to 12" would mislead."""
    is_number = re.fullmatch(r"[-−]?[\d.,]+", level)
    return f"{label(settings, column)} {level}" if is_number else level


def term_name(column: str, term: Any, settings: Model, say: Language) -> str:
    """A term's name, from a row with `level` and `reference`, which are empty for a number."""
    name = capitalised(label(settings, column))
    if not isinstance(term.level, str):
        is_time = settings.form_of(column) == "time"
        return say("{predictor}, per {step}", predictor=name, step=f"1{NBSP}s") if is_time else name
    values = {"level": term.level, "reference": term.reference}
    return say("{predictor}: {level} vs {reference}", predictor=name, **values)


def higher_or_lower(name: str, slope: float, say: Language) -> str:
    """The end of a predictor at which the outcome is higher."""
    if slope > 0:
        return say("higher {predictor}", predictor=name)
    return say("lower {predictor}", predictor=name)


def titled_with(outcome: str, items: Iterable[_Titled], say: Language) -> list[_Titled]:
    """Tables or figures with titles that say what they are about, wherever they are pasted."""
    return [
        item
        if outcome in item.title
        else replace(item, title=say("{title}: {outcome}", title=item.title, outcome=outcome))
        for item in items
    ]


def sorted_ids(subjects: Iterable[str]) -> list[str]:
    """Sorts ids or codes. Codes left in the order of the ids would give away whom they mean."""
    return sorted(subjects, key=natural_key)


def degree_name(degree: int, say: Language) -> str:
    return say(_DEGREES[degree]) if degree in _DEGREES else say("Degree {n}", n=degree)


def power_name(name: str, power: int, say: Language) -> str:
    if not power:
        return say("Intercept")
    return name + str(power).translate(_RAISED) if power > 1 else name
