"""A paper's appendix, with its tables for Word and LaTeX and its figures as files."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import count

from stagewise import __version__
from stagewise.analysis.study import AnyResult
from stagewise.documents.commission import Commission
from stagewise.documents.job import DocumentError, Job
from stagewise.documents.latex import latex_tables
from stagewise.documents.page import Look, Page
from stagewise.documents.pdf import Source, write_pdf
from stagewise.documents.sections import Section, make_section
from stagewise.documents.word import word_tables
from stagewise.figures.canvas import Plot
from stagewise.spec.reports import AppendixReport
from stagewise.wording.prose import TextTable


@dataclass(frozen=True)
class Numbered:
    """A section, with its tables and figures by their number, such as "S1"."""

    section: Section
    tables: Mapping[str, TextTable]
    plots: Mapping[str, Plot]


def appendix_jobs(report: AppendixReport, commission: Commission) -> list[Job]:
    files = partial(
        appendix_files, commission.name, commission.look, commission.results(report.analyses),
        report.prefix, commission.codes, commission.unreadable,
    )  # fmt: skip
    return [Job(f"{commission.name}.pdf", files)]


def number_sections(
    look: Look, results: Mapping[str, AnyResult], prefix: str, codes: Mapping[str, str]
) -> list[Numbered]:
    tables, figures = count(1), count(1)
    sections = [make_section(name, result, look.say, codes) for name, result in results.items()]
    return [
        Numbered(
            section,
            {f"{prefix}{next(tables)}": table for table in section.prose.tables},
            {f"{prefix}{next(figures)}": plot for plot in section.plots},
        )
        for section in sections
    ]


def appendix_source(look: Look, parts: Sequence[Numbered], unreadable: Sequence[str]) -> Source:
    page = Page(look)
    libraries = {name: version(name) for name in ("NumPy", "SciPy", "pandas", "Matplotlib")}
    software = {"stagewise": __version__, "Python": platform.python_version(), **libraries}
    context = {
        "unreadable": unreadable,
        "sections": [
            {
                "title": part.section.prose.title,
                "headline": part.section.prose.headline,
                "methods": part.section.prose.methods,
                "paragraphs": part.section.prose.paragraphs,
                "findings": part.section.findings,
                "gaps": part.section.gaps,
                "tables": part.tables,
                "figures": {number: page.picture(plot) for number, plot in part.plots.items()},
            }
            for part in parts
        ],
        "references": sorted({ref for part in parts for ref in part.section.prose.references}),
        "software": look.say.join(f"{name} {number}" for name, number in software.items()),
    }
    return page.fill("appendix.html", context)


def appendix_files(
    name: str,
    look: Look,
    results: Mapping[str, AnyResult],
    prefix: str,
    codes: Mapping[str, str],
    unreadable: Sequence[str],
) -> dict[str, bytes]:
    say, parts = look.say, number_sections(look, results, prefix, codes)
    tables = {
        say("Table {number}", number=number): table
        for part in parts
        for number, table in part.tables.items()
    }
    files = {
        f"{name}.pdf": write_pdf(appendix_source(look, parts, unreadable)),
        f"{name}/tables.docx": word_tables(tables, look.lab.paper, say),
        f"{name}/tables.tex": latex_tables(tables, look.lab.paper, say),
    }
    for number, plot in (item for part in parts for item in part.plots.items()):
        try:
            files[f"{name}/figure-{number}.pdf"] = plot.render(say, look.colour, "pdf")
            files[f"{name}/figure-{number}.png"] = plot.render(say, look.colour, "png")
        except UserWarning as missing_glyph:
            raise DocumentError(
                f"Figure {number} cannot be written as a file: {missing_glyph} Give the column "
                "or level a name in Latin, Greek or Cyrillic letters."
            ) from None
    return files
