"""The athlete report. It is made from one athlete's records, so it can hold no one else's data."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from stagewise.analysis.lactate.history import Record, latest_index
from stagewise.analysis.lactate.results import TestResult
from stagewise.content import content_hash
from stagewise.documents.commission import Commission
from stagewise.documents.file_names import subject_stem, test_stem
from stagewise.documents.job import Job
from stagewise.documents.page import Look, Page
from stagewise.documents.pdf import Attachment, Source, one_pdf
from stagewise.figures.colours import zone_colours
from stagewise.figures.lactate.athlete import curve_plot
from stagewise.figures.lactate.history import history_plots
from stagewise.figures.lactate.marks import measured
from stagewise.measures import MEASURES
from stagewise.spec.lactate import LactateSettings
from stagewise.spec.reports import AthleteReport
from stagewise.wording.lactate import athlete as words
from stagewise.wording.lactate.changes import change_sentences, history
from stagewise.wording.lactate.names import lactate_finding
from stagewise.wording.lactate.zones import zone_basis, zone_rows
from stagewise.wording.loads import Loads

# Entries about single athletes reach a report through its records.
_ABOUT_SINGLE_ATHLETES = {"exclude", "accept", "tester", "order", "spellings"}


def athlete_jobs(report: AthleteReport, commission: Commission) -> Iterator[Job]:
    look, result = commission.look, commission.study.lactate(report.analysis)
    # A worker is sent these settings with every job, so they must not grow with the squad.
    settings = result.settings.without(_ABOUT_SINGLE_ATHLETES)
    shared = content_hash(settings, look.lab, look.study_title, look.language, report.hide)
    for subject, records in result.athletes.items():
        stem = f"{commission.name}/{subject_stem(subject)}"
        reports = {f"{stem}.pdf": (records, latest_index(records))}
        if report.per == "test" and (labels := [r.result.test.test for r in records]) != [""]:
            reports = {
                f"{stem}/{test_stem(labels[at], labels[:at])}.pdf": (records[: at + 1], at)
                for at, record in enumerate(records)
                if record.result.status != "absent"
            }
        for path, (known, at) in reports.items():
            source = partial(athlete_source, look, settings, report.hide, known, at)
            content = content_hash(shared, known, at)
            files = sorted({file for record in known for file in record.result.test.files})
            yield Job(path, partial(one_pdf, path, source), subject, content, tuple(files))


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
    recorded = ["role", "intensity", "lactate", "at_most"]
    header = ["test_number", "date", *recorded, *MEASURES, "minutes_after", "excluded", "unit"]
    writer.writerow(header)
    for number, result in enumerate(results, 1):
        for sample in result.test.samples:
            excluded = bool(sample.excluded or result.test.excluded)
            values = [getattr(sample, name) for name in recorded]
            values += [*map(sample.measures.get, MEASURES), sample.minutes_after]
            unit = "m/s" if loads.is_pace else loads.unit
            writer.writerow([number, result.test.date, *values, excluded, unit])
    return file.getvalue().encode()
