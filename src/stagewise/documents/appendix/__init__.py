"""A paper's appendix: a PDF, the same for Word, its tables for LaTeX, figures, and an R script."""

from collections.abc import Mapping, Sequence
from functools import partial

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.reports.anonymous import anonymous_tests
from stagewise.documents.appendix.choices import chosen, unknown_choices
from stagewise.documents.appendix.contents import Part, make_parts
from stagewise.documents.appendix.latex import latex_tables
from stagewise.documents.appendix.sections import lactate_section, with_readable_labels
from stagewise.documents.appendix.software import software_used
from stagewise.documents.appendix.word import word_document
from stagewise.documents.commission import Commission
from stagewise.documents.sections import Section
from stagewise.models.anonymous import anonymous_model
from stagewise.models.reproduce import reproduction
from stagewise.plots.journal import figure_file
from stagewise.problems import DocumentError
from stagewise.rendering.job import Job, Render, TwoSteps
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source, write_pdf
from stagewise.spec.reports import AppendixReport
from stagewise.study import AnyResult
from stagewise.text.language import Language
from stagewise.text.personal import Personal


def appendix_jobs(report: AppendixReport, commission: Commission) -> list[Job]:
    return [Job(f"{commission.name}.pdf", TwoSteps(partial(_for_the_worker, report, commission)))]


def _for_the_worker(report: AppendixReport, commission: Commission) -> Render:
    """Nothing of the study goes further than this but its anonymous results and one count."""
    study, codes, say = commission.study, commission.codes, commission.look.say
    if problems := list(unknown_choices(report, study)):
        raise DocumentError("\n".join(map(str, problems)))
    personal = Personal.of(study, codes)
    analyses: dict[str, Section | AnyResult] = {}
    for name, result in commission.results(report.analyses).items():
        if isinstance(result, LactateResult):
            tests = anonymous_tests(result, codes, personal, say)
            section = lactate_section(tests, study.spec.columns_used_from(name), say)
            analyses[name] = chosen(name, section, report)
        else:
            model = anonymous_model(result, study.inputs[name], codes, personal, say)
            analyses[name] = with_readable_labels(model, say)
    unread = len({problem.place and problem.place.file for problem in study.unreadable})
    return partial(_files, commission.name, commission.look, report, analyses, unread)


def _files(
    name: str,
    look: Look,
    report: AppendixReport,
    analyses: Mapping[str, Section | AnyResult],
    unread: int,
) -> dict[str, bytes]:
    say = look.say
    parts = make_parts(analyses, report, say)
    notices = [_left_out(unread, say)] if unread else []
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
    models = {key: None if isinstance(each, Section) else each for key, each in analyses.items()}
    references = sorted({reference for part in parts for reference in part.references})
    software = say.join(software_used(filter(None, models.values()), has_figures=bool(plots)))
    return {
        f"{name}.pdf": write_pdf(_source(look, parts, notices, software, references)),
        f"{name}/tables.docx": word_document(
            look, parts, pictures, notices, _software_paragraph(software, say), references
        ),
        f"{name}/tables.tex": latex_tables(tables, look.lab.paper, say),
        **files,
        **{f"{name}/{path}": content for path, content in reproduction(models).items()},
    }


def _left_out(files: int, say: Language) -> str:
    return say.plural(
        "{n} data file could not be read, and was left out.",
        "{n} data files could not be read, and were left out.",
        files,
    )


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
