"""Each analysis as the appendix prints it: numbered, and with nothing said twice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from stagewise.plots.canvas import Plot
from stagewise.plots.journal import styled
from stagewise.protocol import Section
from stagewise.spec.reports import AppendixReport
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised
from stagewise.text.prose import TextTable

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


def make_parts(sections: Sequence[Section], report: AppendixReport, say: Language) -> list[Part]:
    tables, figures, parts = count(1), count(1), list[Part]()
    for number, section in enumerate(sections, 1):
        prose = section.prose
        printed = [(t.title, t.header, t.rows) for part in parts for t in part.tables.values()]
        new = [t for t in prose.tables if (t.title, t.header, t.rows) not in printed]
        parts.append(
            Part(
                f"{number}. {capitalised(prose.title)}",
                prose.methods.splitlines(),
                prose.headline,
                prose.paragraphs,
                section.findings,
                section.gaps,
                {f"{report.prefix}{next(tables)}": table for table in new},
                {
                    f"{report.prefix}{next(figures)}": styled(plot, report.figures)
                    for plot in section.plots
                },
                prose.references,
            )
        )
    parts = list(_methods_once(parts, sections, say))
    return list(_notes_once(list(_paragraphs_once(parts, say)), say))


def _methods_once(
    parts: Sequence[Part], sections: Sequence[Section], say: Language
) -> Iterator[Part]:
    """An analysis that differs from an earlier one only in its outcome refers to that one."""
    earlier: dict[str, int] = {}
    for number, (part, section) in enumerate(zip(parts, sections, strict=True), 1):
        general, outcome = section.general_methods or section.prose.methods, section.outcome
        first = earlier.setdefault(general, number)
        if first == number or not general:
            yield part
        elif outcome:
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
