"""The coach's sheet: a row for each athlete, on paper and as a workbook."""

from collections.abc import Mapping, Sequence
from functools import partial

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.reports.squad_workbook import (
    SheetColumn,
    squad_columns,
    squad_workbook,
)
from stagewise.analyses.lactate.wording import squad as words
from stagewise.analyses.lactate.wording.study import who_was_tested
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.plots.colours import zone_colours
from stagewise.protocol import ReportRequest
from stagewise.rendering.job import Job, Render, TwoSteps
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import write_pdf
from stagewise.text.loads import Loads


def squad_jobs(result: LactateResult, request: ReportRequest) -> list[Job]:
    name = request.name
    prepare = partial(_prepare, name, request.look, result, bool(request.unreadable))
    return [Job(f"{name}.pdf", TwoSteps(prepare))]


def _prepare(name: str, look: Look, result: LactateResult, unreadable: bool) -> Render:
    say, settings = look.say, result.settings
    loads, squad = Loads(settings.unit, say), words.members(result)
    zones = zone_names(settings, say)
    context = {
        "who": who_was_tested(result, loads, dated=True),
        "notices": words.notices(result, say, unreadable=unreadable),
        "threshold_unit": words.threshold_unit(settings, loads),
        "zone_unit": words.zone_heading(settings, loads),
        "has_splits": words.has_splits(settings),
        "zones": [
            {"number": index + 1, "name": title}
            | dict(zip(("fill", "ink"), zone_colours(index, len(zones)), strict=True))
            for index, (title, _) in enumerate(zones)
        ],
        "rows": words.sheet_rows(squad, settings, loads),
        "notes": words.notes(squad, settings, loads),
    }
    return partial(_files, name, look, context, squad_columns(squad, settings, loads))


def _files(
    name: str, look: Look, context: Mapping[str, object], columns: Sequence[SheetColumn]
) -> dict[str, bytes]:
    return {
        f"{name}.pdf": write_pdf(Page(look).fill("squad.html", context)),
        f"{name}.xlsx": squad_workbook(columns, look.colour),
    }
