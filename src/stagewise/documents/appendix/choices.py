"""Which of a section's tables and figures the appendix shows."""

from collections.abc import Iterator
from dataclasses import replace

from stagewise.kinds import kind_of
from stagewise.plots.canvas import Plot
from stagewise.problems import Problem, suggest
from stagewise.protocol import Section
from stagewise.spec.reports import AppendixReport
from stagewise.study import Study
from stagewise.text.language import language
from stagewise.text.prose import Prose, TextTable

# Beside the summary's tables and figures, what a reviewer asks for and what only the lab does.
_FOR_REVIEWERS = {"pairs", "means", "trials", "fit", "residuals"}
_FOR_THE_LAB = {"squad"}


def chosen(analysis: str, section: Section, report: AppendixReport) -> Section:
    """The section less the tables and figures that the report does not show."""

    def is_shown(item: TextTable | Plot) -> bool:
        for names in _names(analysis, item.key):
            if names & {*report.hide, *report.show}:
                return names.isdisjoint(report.hide)
        if section.brief:
            return item.key in ("overview", "forest")
        if isinstance(item, TextTable) and item.repeats:
            return False
        return (item.main or item.key in _FOR_REVIEWERS) and item.key not in _FOR_THE_LAB

    prose = replace(section.prose, tables=list(filter(is_shown, section.prose.tables)))
    for table in section.prose.tables:
        if table.method and not any(shown.method == table.method for shown in prose.tables):
            prose = _without_method(prose, table.method)
            general = section.general_methods.replace(f" {table.method}", "")
            section = replace(section, general_methods=general)
    return replace(section, prose=prose, plots=list(filter(is_shown, section.plots)))


def _without_method(prose: Prose, method: str) -> Prose:
    """Less this sentence, and less the works that only it cites."""
    methods = prose.methods.replace(f" {method}", "")
    authors = {reference: reference.partition(",")[0] for reference in prose.references}
    cited = [work for work, author in authors.items() if author in methods or author not in method]
    return replace(prose, methods=methods, references=cited)


def _names(analysis: str, key: str) -> list[set[str]]:
    """The names that choose an item: its own, which come first, and then those of `all`."""
    return [{key, f"{analysis}/{key}"}, {"all", f"{analysis}/all"}]


def unknown_choices(report: AppendixReport, study: Study) -> Iterator[Problem]:
    """The names in `show` and `hide` that mean nothing in this study."""
    if not report.show and not report.hide:
        return
    say, keys = language(), list[tuple[str, str]]()
    for name in report.analyses or study.results:
        result = study.results[name]
        section = kind_of(result.settings).appendix_section(name, result, say)
        # What a failed analysis would have had is not known.
        if section.failed:
            return
        keys += [(name, i.key) for items in (section.prose.tables, section.plots) for i in items]
    known = {choice for key in keys for names in _names(*key) for choice in names}
    listed = ", ".join(dict.fromkeys(map("/".join, keys)))
    for setting, choices in [("show", report.show), ("hide", report.hide)]:
        for index, choice in enumerate(choices):
            if choice not in known:
                guess = suggest(choice, known).partition("Choose")[0]
                message = f"There is no table or figure '{choice}'. {guess}There are: {listed}."
                yield Problem(report.place(setting, index), message)
