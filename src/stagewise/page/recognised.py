"""A drafted spec in plain words."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from stagewise.analyses.lactate.draft.loads import NO_COLUMN
from stagewise.analyses.lactate.draft.visits import ONE_EACH
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.analyses.lactate.reading.patterns import FIELD
from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.messages import translatable
from stagewise.page.offers.folder import table_of
from stagewise.page.offers.roles import ROLES
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.settings.example import example_view
from stagewise.page.settings.fields import SPELLINGS
from stagewise.problems import InputError
from stagewise.spec.yaml_text import SpecText
from stagewise.text.language import Language

_CHOICES = {
    **SPORTS,
    **SPELLINGS,
    NO_COLUMN: translatable("None: the protocol gives the loads"),
    ONE_EACH: translatable("Nothing: each athlete has one test"),
}
_NAMES = {
    "file": translatable("The file's name, as in {example}"),
    "sheet": translatable("The sheet's name, as in {example}"),
    "folder": translatable("The folder's name, as in {example}"),
}
_KEYS = {
    "sport": translatable("Sport"),
    "unit": translatable("Unit of the loads"),
    **ROLES,
    "order": translatable("Order of tests"),
    "date_order": translatable("Dates"),
}
_MOST_PROBLEMS = 5


def choice_words(choice: str, say: Language) -> str:
    if named := re.fullmatch(r"the (file|sheet|folder)'s name, as in (.*)", choice):
        return say(_NAMES[named[1]], example=named[2])
    return say(_CHOICES[choice]) if choice in _CHOICES else choice


def recognised(path: Path, text: str, say: Language) -> list[dict[str, Any]]:
    """For each analysis: its settings and, once no question is open, one test as it is read."""
    file = None
    with suppress(InputError):
        file = SpecFile(path, text)
    return [
        {
            "settings": [
                (say(title), _value(key, keys[key], say))
                for key, title in _KEYS.items()
                if key in keys
            ],
            **(_tried(file, name, say) if file else {"example": None, "problems": []}),
        }
        for name, keys in SpecText(text, path.name).value["analyses"].items()
    ]


def _value(key: str, value: str | list[str], say: Language) -> str:
    text = value if isinstance(value, str) else ", ".join(value)
    return choice_words(text, say) if key in ("sport", "date_order") else FIELD.sub("…", text)


def _tried(file: SpecFile, name: str, say: Language) -> dict[str, Any]:
    settings = file.step_tests[name]
    try:
        found = read_step_tests(table_of(file, name), settings)
    except InputError as error:
        return {"example": None, "problems": error.problems[:_MOST_PROBLEMS]}
    example = example_view(found.tests, settings, say)
    return {"example": example, "problems": found.unreadable[:_MOST_PROBLEMS]}
