"""The athlete report. It is made from one athlete's records, so it can hold no one else's data."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from stagewise.analysis.lactate.history import Record
from stagewise.analysis.lactate.results import TestResult
from stagewise.documents.page import Look, Page
from stagewise.documents.pdf import Attachment, Source
from stagewise.figures.colours import zone_colours
from stagewise.figures.lactate.athlete import curve_plot
from stagewise.figures.lactate.history import history_plots
from stagewise.figures.lactate.marks import measured
from stagewise.spec.lactate import LactateSettings
from stagewise.wording.lactate import athlete as words
from stagewise.wording.lactate.changes import change_sentences, history
from stagewise.wording.lactate.names import lactate_finding
from stagewise.wording.lactate.zones import zone_basis, zone_rows
from stagewise.wording.loads import Loads


def athlete_source(
    look: Look,
    settings: LactateSettings,
    hide: Sequence[str],
    records: Sequence[Record],
    at: int,
    crowded: bool = False,
) -> Source:
    """The report on `records[at]`. Any later records are tests without a result."""
    page, say, record = Page(look), look.say, records[at]
    result, loads = record.result, Loads(settings.unit, say)
    usable = [each.result for each in records[: at + 1] if each.result.status == "ok"]
    has_history = any(each is not result and each.curve for each in usable)
    has_samples = result.status != "excluded" and bool(measured(result))
    zones = zone_rows(record.zoning, settings, loads)
    reason = record.zoning.reason if result.status == "ok" else None
    names = [each.result.test.name for each in records[: at + 1] if each.result.test.name]
    comment = [line for line in (result.test.comment or "").splitlines() if line.strip()]
    curve = curve_plot(record, loads, "zones" not in hide)
    over_time = history_plots(usable, loads) if has_history else []
    if crowded:
        curve, *over_time = (replace(p, height=0.78 * p.height) for p in [curve, *over_time])
    context = {
        "crowded": crowded,
        "athlete": names[-1] if names else words.called(result.test.subject, say),
        "facts": words.facts(result, settings, say),
        "notices": words.notices(result, [each.result for each in records[at + 1 :]], say),
        "cards": words.cards(result, settings, loads),
        "curve": has_samples and page.picture(curve),
        "meaning": words.meaning(result, loads),
        "progress": change_sentences(record, loads),
        "comment": comment,
        "load_heading": loads.heading,
        "zones": [
            asdict(zone)
            | dict(zip(("fill", "ink"), zone_colours(look.colour, n, len(zones)), strict=True))
            for n, zone in enumerate(zones)
        ],
        "zone_basis": zone_basis(settings, say),
        "no_zones": reason and lactate_finding(reason, loads),
        "stages": has_samples and words.stages_table(result, loads),
        "small_print": words.small_print(result, settings, loads),
        "history": has_history and history(record, usable, loads),
        "history_figures": [page.picture(plot) for plot in over_time],
        "hide": tuple(hide),
    }
    shown = [each.result for each in records[: at + 1]]
    samples = Attachment("samples.csv", say("Your samples"), _samples_csv(shown, loads))
    source = page.fill("athlete.html", context, [samples])
    if crowded:
        return source
    tighter = partial(athlete_source, look, settings, hide, records, at, crowded=True)
    return replace(source, most_pages=2 + (has_history and "history" not in hide), tighter=tighter)


def _samples_csv(results: Sequence[TestResult], loads: Loads) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    measures = ["role", "intensity", "lactate", "at_most", "heart_rate", "rpe", "minutes_after"]
    writer.writerow(["test_number", "date", *measures, "excluded", "unit"])
    for number, result in enumerate(results, 1):
        for sample in result.test.samples:
            excluded = bool(sample.excluded or result.test.excluded)
            values = [getattr(sample, measure) for measure in measures]
            unit = "m/s" if loads.is_pace else loads.unit
            writer.writerow([number, result.test.date, *values, excluded, unit])
    return file.getvalue().encode()
