"""What an athlete's report shows of their step tests in one sport."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.outline import Outline, outline
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.athlete import curve_plot
from stagewise.analyses.lactate.figures.history import history_plots
from stagewise.analyses.lactate.figures.marks import measured
from stagewise.analyses.lactate.reports.gas import gas_page
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording import athlete as words
from stagewise.analyses.lactate.wording import changes, zones
from stagewise.analyses.lactate.wording.advice import next_steps
from stagewise.analyses.lactate.wording.cautions import cautions
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.analyses.lactate.wording.stages import stages_tables
from stagewise.measures import MEASURES, measures_in
from stagewise.plots.colours import zone_colours
from stagewise.rendering.chapter import Pages, Placement
from stagewise.rendering.page import Page
from stagewise.rendering.pdf import Attachment
from stagewise.text.language import Language
from stagewise.text.loads import Loads

# In mm: the first page's room for text, zones and curve, and the limits of the curve's height.
_ROOM = {"A4": 179, "Letter": 161}
_LINES_BESIDE_ADVICE = {"A4": 18, "Letter": 14}
_RUNNING_HEAD = 5
_CURVE = 62, 104


@dataclass(frozen=True)
class AthletePages:
    """One analysis's report on `records[at]`. Any later records are tests without a result."""

    analysis: str
    settings: LactateSettings
    records: Sequence[Record]
    at: int
    outlines: Sequence[Outline] = ()
    """The course, where `records` may skip some of it."""

    @property
    def usable(self) -> list[TestResult]:
        return [record.result for record in self.records if record.result.status == "ok"]

    def course(self, say: Language) -> Sequence[Outline]:
        """Each test with a result by then."""
        return self.outlines or [outline(each, test_name(each.test, say)) for each in self.usable]


def athlete_pages(chapter: AthletePages, page: Page, placement: Placement) -> Pages:
    say, hide = placement.look.say, placement.hide
    room = _ROOM[placement.look.lab.paper] - (0 if placement.is_first else _RUNNING_HEAD)
    context = _context(
        page, say, chapter, hide, 0 if placement.crowded else room, placement.look.lab.paper
    )
    samples = Attachment(
        "samples.csv" if placement.is_alone else f"samples-{chapter.analysis}.csv",
        say("Your samples"),
        _samples_csv(chapter.course(say), Loads(chapter.settings.unit, say)),
    )
    has_history = context["history"] and "history" not in hide
    # Without the stages, the history may fit on the second page but for the built-in advice.
    is_tight = has_history and "stages" in hide and not chapter.settings.advice.model_fields_set
    history_pages = bool(has_history and not (is_tight and context["advice"]))
    if is_tight and placement.crowded:
        context["advice"] = None
    return Pages(
        "athlete.html",
        context,
        most_pages=2 + history_pages + bool(context["gas"] and context["gas"]["figures"]),
        attachments=[samples] if chapter.usable else [],
        only_drawn=[] if "history" in hide else list(_course_words(chapter, say)),
    )


def _course_words(chapter: AthletePages, say: Language) -> Iterator[str]:
    loads = Loads(chapter.settings.unit, say)
    for test in chapter.course(say):
        yield test.name
        for ends in test.anchors.values():
            yield from (loads.number(at if at and math.isfinite(at) else None) for at in ends)


def _context(
    page: Page, say: Language, chapter: AthletePages, hide: Sequence[str], room: float, paper: str
) -> dict[str, Any]:
    """With no `room`, the figures are as low as they can be."""
    settings, record = chapter.settings, chapter.records[chapter.at]
    result, zoning, loads = record.result, record.zoning, Loads(settings.unit, say)
    usable, is_ok = chapter.usable, result.status == "ok"
    has_history = any(each is not result and each.curve for each in usable)
    # The samples of a held test may be mistyped, or somebody else's.
    has_samples = is_ok and bool(measured(result))
    stages, *more_stages = stages_tables(result, settings, loads) if has_samples else [None]
    comment = (result.test.comment or "") if result.status != "review" else ""
    later = [each.result for each in chapter.records[chapter.at + 1 :]]
    told = record.previous.doubts if record.previous and "meaning" not in hide else []
    context: dict[str, Any] = {
        "facts": words.facts(result, settings, say),
        "notices": [*words.notices(result, later, say), *cautions(record, loads)],
        "cards": words.cards(record, settings, loads),
        "progress": changes.change_sentences(record, loads),
        "doubts": changes.doubts(record, loads),
        "meaning": words.meaning(record, loads),
        "comment": [line for line in comment.splitlines() if line.strip()],
        "load_heading": loads.heading,
        "zones": [
            asdict(row) | dict(zip(("fill", "ink"), colours, strict=True))
            for row in zones.zone_rows(zoning, settings, loads)
            for colours in [zone_colours(row.number - 1, len(zoning.zones))]
        ],
        "zone_advice": zones.zone_advice(zoning, loads),
        "zone_basis": zones.zone_basis(settings, say),
        "no_zones": is_ok and zoning.reason and lactate_finding(zoning.reason, loads),
        "watch": zones.watch_table(record, settings, loads),
        "advice": "advice" not in hide and next_steps(record, settings, loads),
        "stages": stages,
        "more_stages": more_stages,
        "small_print": words.small_print(result, settings, loads),
        "method_details": words.method_details(result, say),
        "history": has_history
        and changes.history(record, usable, len(chapter.course(say)), loads, told),
        "gas": "gas" not in hide
        and gas_page(page, chapter.records[: chapter.at + 1], settings, loads),
    }
    if not room and _fills_second_page(context, paper) and not settings.advice.model_fields_set:
        context["advice"] = None
    height = _curve_height(context, hide, room) if room else _CURVE[0]
    curve = replace(curve_plot(record, loads, "zones" not in hide), height=height)
    over_time = history_plots(usable, chapter.course(say), zoning, loads) if has_history else []
    if not room:
        over_time = [replace(plot, height=0.8 * plot.height) for plot in over_time]
    return context | {
        "curve": has_samples and page.picture(curve),
        "history_figures": [page.picture(plot) for plot in over_time],
    }


def _fills_second_page(context: Mapping[str, Any], paper: str) -> bool:
    """Whether stages and a long comment leave no room for the built-in advice, which then goes."""
    tables = filter(None, [context["stages"], *context["more_stages"]])
    lines = sum(len(table.rows) for table in tables) + len(" ".join(context["comment"])) / 112
    return lines > _LINES_BESIDE_ADVICE[paper]


def _curve_height(context: Mapping[str, Any], hide: Sequence[str], room: float) -> float:
    """What the text leaves of the first page. An estimate, since a trial layout would cost more."""

    def height(*paragraphs: str) -> float:
        return sum(2 + 4.6 * math.ceil(len(text) / 112) for text in paragraphs if text)

    room -= sum(height(notice) + 7 for notice in context["notices"])
    room -= 4 * any(card.beside for card in context["cards"])
    room -= 4 * any(len(card.note) > 40 for card in context["cards"])
    if "meaning" not in hide:
        room -= 5 + height(context["progress"], context["doubts"], *context["meaning"])
    if context["comment"] and "comment" not in hide:
        room -= 6 + height(*context["comment"])
    if "zones" not in hide:
        room -= 9.6 * len(context["zones"]) + height(context["zone_advice"]) + 12
    # Where even the lowest would not fit, the curve goes on the second page.
    return min(room, _CURVE[1]) if room >= _CURVE[0] else 84


def _samples_csv(course: Sequence[Outline], loads: Loads) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    recorded = ["role", "intensity", "lactate", "at_most"]
    known = {key for test in course for sample in test.readings for key in sample.measures}
    measures = [key for key in MEASURES if key in known or key in measures_in("zones")]
    header = ["test_number", "date", *recorded, *measures, "minutes_after", "excluded", "unit"]
    writer.writerow(header)
    unit = "m/s" if loads.is_pace else loads.unit
    for number, test in enumerate(course, 1):
        for sample in test.readings:
            values = [getattr(sample, name) for name in recorded]
            values += [*map(sample.measures.get, measures), sample.minutes_after]
            writer.writerow([number, test.date, *values, sample.excluded, unit])
    return file.getvalue().encode()
