"""One analysis's part of an athlete's report, and what any kind tells of an athlete's tests."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Attachment, Source

_NEW_PAGE = '<div style="break-before: page"></div>'


@dataclass(frozen=True, slots=True)
class AthleteTest:
    """Whose a test of any kind is, and how it stands."""

    label: str
    date: datetime.date | None
    has_result: bool
    needs_person: bool
    """Whether it is held, or something in it failed."""
    is_left_out: bool = False
    name: str | None = None
    birth_date: str | None = None
    email: str | None = None
    files: tuple[str, ...] = ()
    readings: tuple[tuple[float | None, float | None], ...] = ()
    """What was measured, such as each load and its lactate. A mail knows its test by them."""


class Stated(NamedTuple):
    """A result that an athlete trains by. If it prints differently later, a mail was wrong."""

    key: str
    """Its name in the decisions file, which must last, and must change with the unit."""
    name: str
    value: float | None
    printed: Callable[[float | None], str]
    outlasts_retest: bool = False
    """Whether reports on later tests still show it."""


@dataclass(frozen=True)
class Placement:
    """Where in its report a chapter stands, and how it is to be set."""

    look: Look
    hide: Sequence[str]
    is_first: bool
    is_alone: bool
    crowded: bool
    """Whether the report ran past its pages, and is now set tighter."""


@dataclass(frozen=True)
class Pages:
    """A chapter as a template and its context."""

    template: str
    context: Mapping[str, Any]
    most_pages: int
    attachments: Sequence[Attachment] = ()
    only_drawn: Sequence[str] = ()
    """Values that a figure shows and the text may not, as they would be printed."""


@dataclass(frozen=True)
class Chapter:
    tests: Sequence[AthleteTest]
    """Every test that it shows."""
    name: str | None
    """The athlete's latest name."""
    content: Callable[[], str]
    """Gives a hash of all in the settings and the data that it can show."""
    pages: Callable[[Page, Placement], Pages]
    """May run in a worker, so it must be fit for pickling, and hold nobody else's data."""
    by_test: Callable[[], Iterable[tuple[str, "Chapter"]]] | None = None
    """For `per: test`: each test's file name and chapter. None where tests have no labels."""


def joined(
    look: Look,
    hide: Sequence[str],
    name: str,
    chapters: Sequence[Callable[[Page, Placement], Pages]],
    crowded: bool = False,
) -> Source:
    """The chapters as one report. Each fills a template, so a lab's needs no loop over sports."""
    page = Page(look)
    shared = {"athlete": name, "hide": tuple(hide), "crowded": crowded}
    filled = [
        pages(page, Placement(look, hide, index == 0, len(chapters) == 1, crowded))
        for index, pages in enumerate(chapters)
    ]
    attachments = [attachment for each in filled for attachment in each.attachments]
    sources = [page.fill(each.template, {**shared, **each.context}, attachments) for each in filled]
    source = replace(
        sources[-1],
        # An HTML parser reads what follows the first document's end as more of its body.
        html=_NEW_PAGE.join(each.html for each in sources),
        only_drawn=[text for each in filled for text in each.only_drawn],
    )
    if crowded:
        return source
    tighter = partial(joined, look, hide, name, chapters, crowded=True)
    return replace(source, most_pages=sum(each.most_pages for each in filled), tighter=tighter)
