"""The offer for the first file of a lab that has so far only typed its tests."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.analyses.lactate.layout import Layout
from stagewise.page.offers.offer import Offer
from stagewise.page.offers.spec_file import SpecFile
from stagewise.problems import InputError
from stagewise.spec.entered import TYPED_COLUMNS
from stagewise.text.language import Language


def first_file_offers(file: SpecFile, name: str, say: Language) -> Iterator[Offer]:
    """What `init` drafts. A sport that has been typed keeps its analysis's name and methods."""
    with suppress(InputError):
        draft = draft_spec(file.spec.folder / name, file.spec.folder)
        if any(question.required for question in draft.questions):
            text = say(
                "{file} holds tests, but some of its columns or units are not clear. Give the "
                "athletes, dates, loads and lactate plain headings with their units.",
                file=name,
            )
            yield Offer(name, text, "", {})
            return
        drafted = SpecFile(file.path, draft.text)
        typed = {_measured(each): own for own, each in file.step_tests.items()}
        edits: dict[tuple[str, ...], Any] = {("data",): drafted.get("data")}
        for new, settings in drafted.step_tests.items():
            keys = drafted.get("analyses", new)
            if own := typed.pop(_measured(settings), None):
                edits |= {("analyses", own, key): None for key in TYPED_COLUMNS}
                layout = (key for key in keys if key in Layout.model_fields)
                edits |= {("analyses", own, key): keys[key] for key in layout}
            else:
                edits["analyses", f"{new}-file" if new in file.spec.analyses else new] = keys
        text = say.plural(
            "{files} holds tests, and is not read yet.",
            "{files} hold tests, and are not read yet.",
            1,
            files=name,
        )
        yield Offer(name, text, say("Read these tests"), {name: edits})


def _measured(settings: Layout) -> tuple[str, str]:
    return settings.sport, settings.unit
