"""What the appendix shows of each analysis, numbered, and with nothing said twice."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from stagewise.analysis.flow import participant_flow
from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.models.outcomes import OutcomeSettings, OutcomesResult
from stagewise.analysis.study import AnyResult
from stagewise.documents.appendix.anonymous import WITHHELD
from stagewise.documents.sections import Section, make_section, with_known_labels, with_labels
from stagewise.figures.appendix.curves import curve_sheets
from stagewise.figures.appendix.flow import flow_plot
from stagewise.figures.appendix.journal import styled
from stagewise.figures.canvas import Plot
from stagewise.kinds import model_kind
from stagewise.problems import DocumentError, suggest
from stagewise.spec.reports import AppendixReport
from stagewise.wording.appendix.lactate import for_reviewers
from stagewise.wording.language import Language
from stagewise.wording.models.common import capitalised, label
from stagewise.wording.models.outcomes import ANY_OUTCOME, MOST_IN_DETAIL, unnamed
from stagewise.wording.prose import TextTable, sentences

# Beside the summary's tables and figures, what a reviewer asks for and what only the lab does.
_FOR_REVIEWERS = {"pairs", "means", "effect_sizes", "trials", "fit", "residuals"}
_FOR_THE_LAB = {"squad"}
_SHORTEST_NOTE_CITED = 60


@dataclass(frozen=True)
class Part:
    """An analysis as it is printed. Tables and figures are by their number, such as "S1"."""

    title: str
    methods: Sequence[str]
    headline: str
    paragraphs: Sequence[str]
    findings: Sequence[str]
    gaps: Mapping[str, str]
    tables: Mapping[str, TextTable]
    plots: Mapping[str, Plot]
    references: Sequence[str]


def lactate_section(result: LactateResult, columns: Sequence[str], say: Language) -> Section:
    section, flow = make_section("", result, say), participant_flow(result)
    plots = [flow_plot(flow, result.design, say), *section.plots, *curve_sheets(result, say)]
    prose = for_reviewers(section.prose, flow, result.settings, columns, say)
    return replace(section, prose=prose, plots=plots)


def with_readable_labels(result: AnyResult, say: Language) -> AnyResult:
    """A column that nobody has named is at least written as words."""
    result, origin = with_known_labels(result, say), result.origin
    labels = {
        name: re.sub(r"_+|(?<=\w)\.(?=[^\W\d])", " ", name) for name in result.settings.columns()
    }
    if origin and origin.test:
        labels[origin.test] = say("time")
    if origin and origin.mass:
        labels[origin.mass] = say("body mass")
    return with_labels(result, labels)


def make_parts(
    analyses: Mapping[str, Section | AnyResult], report: AppendixReport, say: Language
) -> list[Part]:
    sections = {
        name: each if isinstance(each, Section) else make_section(name, each, say)
        for name, each in analyses.items()
    }
    _check_choices(sections, report)
    tables, figures, parts = count(1), count(1), []
    for number, (name, section) in enumerate(sections.items(), 1):
        prose, result = section.prose, analyses[name]
        brief = isinstance(result, OutcomesResult) and len(result.answered) > MOST_IN_DETAIL
        parts.append(
            Part(
                f"{number}. {capitalised(prose.title)}",
                prose.methods.splitlines(),
                prose.headline,
                prose.paragraphs,
                list(filter(None, map(_without_places, section.findings))),
                section.gaps,
                {
                    f"{report.prefix}{next(tables)}": table
                    for table in prose.tables
                    if _is_shown(name, table, report, brief)
                },
                {
                    f"{report.prefix}{next(figures)}": styled(plot, report.figures)
                    for plot in section.plots
                    if _is_shown(name, plot, report, brief)
                },
                prose.references,
            )
        )
    parts = list(_methods_once(parts, list(analyses.values()), say))
    return list(_notes_once(list(_paragraphs_once(parts, say)), say))


def _without_places(text: str) -> str:
    text = re.sub(rf" \({WITHHELD}\)", "", text)
    return " ".join(sentence for sentence in sentences(text) if WITHHELD not in sentence)


def _names(analysis: str, key: str) -> set[str]:
    return {key, f"{analysis}/{key}", f"{analysis}/all", "all"}


def _is_shown(analysis: str, item: TextTable | Plot, report: AppendixReport, brief: bool) -> bool:
    """A choice that names the item comes before one of `all`."""
    named = {item.key, f"{analysis}/{item.key}"}
    for names in (named, _names(analysis, item.key)):
        if names & {*report.hide, *report.show}:
            return names.isdisjoint(report.hide)
    if brief:
        return item.key in ("overview", "forest")
    return (item.main or item.key in _FOR_REVIEWERS) and item.key not in _FOR_THE_LAB


def _check_choices(sections: Mapping[str, Section], report: AppendixReport) -> None:
    """What a failed analysis would have had is not known."""
    keys = [
        (name, item.key)
        for name, section in sections.items()
        for items in (section.prose.tables, section.plots)
        for item in items
    ]
    known = {choice for name, key in keys for choice in _names(name, key)}
    if any(section.failed for section in sections.values()):
        return
    for setting, choices in [("show", report.show), ("hide", report.hide)]:
        for index, choice in enumerate(choices):
            if choice not in known:
                listed = ", ".join(dict.fromkeys(f"{name}/{key}" for name, key in keys))
                raise DocumentError(
                    f"{report.place(setting, index)}: There is no table or figure '{choice}'. "
                    f"{suggest(choice, known).partition('Choose')[0]}There are: {listed}."
                )


def _methods_once(
    parts: Sequence[Part], results: Sequence[Section | AnyResult], say: Language
) -> Iterator[Part]:
    """An analysis that differs from an earlier one only in its outcome refers to that one."""
    earlier: dict[str, int] = {}
    for number, (part, result) in enumerate(zip(parts, results, strict=True), 1):
        general, outcome = "\n".join(part.methods), ""
        if (
            general
            and not isinstance(result, Section | OutcomesResult)
            and isinstance(result.settings, OutcomeSettings)
        ):
            general = model_kind(result.settings).wording.describe(unnamed(result), say).methods
            outcome = label(result.settings, result.settings.outcome)
        first = earlier.setdefault(general, number)
        if first == number or not general:
            yield part
        elif ANY_OUTCOME in general:
            text = say(
                "As in section {n}, with {outcome} as the outcome.", n=first, outcome=outcome
            )
            yield replace(part, methods=[text])
        else:
            yield replace(part, methods=[say("As in section {n}.", n=first)])


def _paragraphs_once(parts: Sequence[Part], say: Language) -> Iterator[Part]:
    """A paragraph that several sections share stands in the first, and names the others."""
    sections: dict[str, list[int]] = {}
    for number, part in enumerate(parts, 1):
        shared_methods = part.methods if len(part.methods) > 1 else ()
        for text in dict.fromkeys([*shared_methods, *part.paragraphs, *part.findings]):
            sections.setdefault(text, []).append(number)

    def once(texts: Sequence[str], number: int) -> Iterator[str]:
        for text in dict.fromkeys(texts):
            first, *others = sections.get(text, [number])
            if first == number and others:
                also = say.join(map(str, others))
                yield f"{text} {say('The same holds in section {n}.', n=also)}"
            elif first == number:
                yield text

    for number, part in enumerate(parts, 1):
        yield replace(
            part,
            methods=list(once(part.methods, number)),
            paragraphs=list(once(part.paragraphs, number)),
            findings=list(once(part.findings, number)),
        )


def _notes_once(parts: Sequence[Part], say: Language) -> Iterator[Part]:
    first: dict[str, str] = {}

    def note(text: str, item: str) -> str:
        if len(text) < _SHORTEST_NOTE_CITED or first.setdefault(text, item) == item:
            return text
        return say("As for {item}.", item=first[text])

    for part in parts:
        yield replace(
            part,
            tables={
                n: replace(table, note=note(table.note, say("Table {number}", number=n)))
                for n, table in part.tables.items()
            },
            plots={
                n: replace(plot, note=note(plot.note, say("Figure {number}", number=n)))
                for n, plot in part.plots.items()
            },
        )
