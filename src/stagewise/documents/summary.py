"""The summary of a study or squad. Its first page can be read alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from stagewise.kinds import kind_of
from stagewise.protocol import ReportRequest, Section
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source, one_pdf
from stagewise.result import AnyResult
from stagewise.spec.reports import SummaryReport
from stagewise.study import Study
from stagewise.text.prose import in_print


def summary_jobs(report: SummaryReport, study: Study, request: ReportRequest) -> list[Job]:
    results = {name: study.results[name] for name in report.analyses or study.results}
    notes = [in_print(str(note)) for note in study.notes]
    source = partial(_source, request.look, results, request.unreadable, notes)
    path = f"{request.name}.pdf"
    return [Job(path, one_pdf(path, source))]


def _source(
    look: Look, results: Mapping[str, AnyResult], unreadable: Sequence[str], notes: Sequence[str]
) -> Source:
    tests: list[Section] = []
    models: list[Section] = []
    for name, result in results.items():
        section = kind_of(result.settings).section(name, result, look.say)
        (tests if result.settings.tests_athletes else models).append(section)
    if len(tests) > 1:
        # With several sports, the first page has room only for the change since the first test.
        tests = [replace(section, changes=section.changes[:1]) for section in tests]
    page, sections = Page(look), [*tests, *models]
    # One model needs no page that sums it up.
    single = len(sections) == 1 and not tests
    main_plots = [(s.prose.title, p) for s in sections for p in s.plots if p.main and not single]
    about, lead = main_plots[0] if main_plots else ("", None)
    named = replace(lead, title=f"{about} · {lead.title}") if lead and len(tests) > 1 else lead
    context = {
        "single": single,
        "who": [section.who for section in sections if section.who],
        "unreadable": unreadable,
        "data_notes": notes,
        "lead_figure": named and page.picture(named),
        "sections": [
            {
                "title": section.prose.title,
                "headline": section.prose.headline,
                "changes": section.changes,
                "failed": section.failed,
                "paragraphs": section.prose.paragraphs,
                "findings": section.findings,
                "gaps": section.gaps,
                "tables": [table for table in section.prose.tables if table.main],
                "figures": [page.picture(p) for p in section.plots if p.main and p is not lead],
            }
            for section in sections
        ],
    }
    return page.fill("summary.html", context)
