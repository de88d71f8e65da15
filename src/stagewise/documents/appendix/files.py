"""A paper's appendix: a PDF, the same for Word, its tables for LaTeX, figures, and an R script."""

from collections.abc import Mapping, Sequence
from functools import partial

from stagewise.documents.appendix.choices import chosen, unknown_choices
from stagewise.documents.appendix.contents import Part, make_parts
from stagewise.documents.appendix.latex import latex_tables
from stagewise.documents.appendix.reproduce import reproduction_files
from stagewise.documents.appendix.software import software_used
from stagewise.documents.appendix.word import word_document
from stagewise.kinds import kind_of
from stagewise.plots.journal import figure_file
from stagewise.problems import DocumentError
from stagewise.protocol import ReportRequest, Section
from stagewise.rendering.job import Job, Render, TwoSteps
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source, write_pdf
from stagewise.result import AnyResult
from stagewise.spec.reports import AppendixReport
from stagewise.study import Study
from stagewise.text.language import Language
from stagewise.text.personal import Personal


def appendix_jobs(report: AppendixReport, study: Study, request: ReportRequest) -> list[Job]:
    return [Job(f"{request.name}.pdf", TwoSteps(partial(_for_the_worker, report, study, request)))]


def _for_the_worker(report: AppendixReport, study: Study, request: ReportRequest) -> Render:
    """Prepares the rendering, which gets only the anonymous results and one count."""
    codes, say = request.codes, request.look.say
    if problems := list(unknown_choices(report, study)):
        raise DocumentError("\n".join(map(str, problems)))
    names = [test.name for tests in study.athlete_tests.values() for test in tests if test.name]
    personal = Personal.of([*codes, *names])
    results = {
        name: kind_of(result.settings).anonymous(result, study.inputs[name], codes, personal, say)
        for name in report.analyses or study.results
        for result in [study.results[name]]
    }
    # Athletes' tests are too many to send to a worker, so their sections are made here.
    analyses = {
        name: _section(name, result, report, say) if result.settings.tests_athletes else result
        for name, result in results.items()
    }
    unread = len({problem.place and problem.place.file for problem in study.unreadable})
    script = reproduction_files(results)
    return partial(_files, request.name, request.look, report, analyses, script, unread)


def _section(name: str, result: AnyResult, report: AppendixReport, say: Language) -> Section:
    return chosen(name, kind_of(result.settings).appendix_section(name, result, say), report)


def _files(
    name: str,
    look: Look,
    report: AppendixReport,
    analyses: Mapping[str, Section | AnyResult],
    script: Mapping[str, bytes],
    unread: int,
) -> dict[str, bytes]:
    say = look.say
    sections = [
        each if isinstance(each, Section) else _section(key, each, report, say)
        for key, each in analyses.items()
    ]
    parts = make_parts(sections, report, say)
    left_out = say.plural(
        "{n} data file could not be read, and was left out.",
        "{n} data files could not be read, and were left out.",
        unread,
    )
    notices = [left_out] if unread else []
    plots = {number: plot for part in parts for number, plot in part.plots.items()}
    files = {
        f"{name}/figure-{number}.{kind}": figure_file(plot, report.figures, kind, say, look.colour)
        for number, plot in plots.items()
        for kind in report.figures.formats
    }
    pictures = {
        number: files.get(f"{name}/figure-{number}.png")
        or figure_file(plot, report.figures, "png", say, look.colour)
        for number, plot in plots.items()
    }
    tables = {
        say("Table {number}", number=number): table
        for part in parts
        for number, table in part.tables.items()
    }
    references = sorted({reference for part in parts for reference in part.references})
    models = [each for each in analyses.values() if not isinstance(each, Section)]
    software = say.join(software_used(models, has_figures=bool(plots)))
    return {
        f"{name}.pdf": write_pdf(_source(look, parts, notices, software, references)),
        f"{name}/tables.docx": word_document(
            look, parts, pictures, notices, _software_paragraph(software, say), references
        ),
        f"{name}/tables.tex": latex_tables(tables, look.lab.paper, say),
        **files,
        **{f"{name}/{path}": content for path, content in script.items()},
    }


def _software_paragraph(software: str, say: Language) -> str:
    return say(
        "The analyses were run with {software}. Where participants are named, generated codes "
        "stand in for them.",
        software=software,
    )


def _source(
    look: Look,
    parts: Sequence[Part],
    notices: Sequence[str],
    software: str,
    references: Sequence[str],
) -> Source:
    page = Page(look)
    context = {
        "unreadable": notices,
        "sections": [
            {
                "title": part.title,
                "headline": part.headline,
                "methods": " ".join(part.methods),
                "methods_paragraphs": part.methods,
                "paragraphs": part.paragraphs,
                "findings": part.findings,
                "gaps": part.gaps,
                "tables": part.tables,
                "figures": {number: page.picture(plot) for number, plot in part.plots.items()},
            }
            for part in parts
        ],
        "references": references,
        "software": software,
        "software_paragraph": _software_paragraph(software, look.say),
    }
    return page.fill("appendix.html", context)
