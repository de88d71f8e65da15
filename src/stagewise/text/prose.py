"""An analysis as plain text, ready for any document: PDF, Word or LaTeX."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from stagewise.text.language import MISSING, Language

_MOST_ROWS_TOGETHER = 17


@dataclass(frozen=True)
class TextTable:
    """A formatted table that fits an upright page, so at most about nine columns."""

    key: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1
    """How many columns, from the left, hold words. The rest are set as numbers."""
    main: bool = False
    """The summary shows the main tables. The appendix shows those and a few more by default."""
    spanners: frozenset[int] = frozenset()
    """The rows whose first cell is a heading, across all columns, for the rows below it."""
    method: str = ""
    """The sentence of the methods that explains this table alone, and is left out with it."""
    repeats: bool = False
    """Whether other tables already hold its results, so that the appendix need not show it."""

    @classmethod
    def of_columns(
        cls,
        key: str,
        title: str,
        words: Mapping[str, Sequence[str]],
        numbers: Mapping[str, Sequence[str]],
        main: bool = False,
    ) -> Self:
        """From columns by heading, less those that hold nothing."""
        left, right = (
            {heading: cells for heading, cells in side.items() if set(cells) - {"", MISSING}}
            for side in (words, numbers)
        )
        rows = list(zip(*left.values(), *right.values(), strict=True))
        return cls(key, title, [*left, *right], rows, text_columns=len(left), main=main)

    @property
    def is_dense(self) -> bool:
        """Whether it needs smaller type to fit the page."""
        return len(self.header) > 7

    def shares(self) -> list[float]:
        """Each column's share of the width. Headings and long text may wrap; numbers may not.

        Whole sentences stand in the last column, which may therefore take the most.
        """
        widths = []
        rows = [row for index, row in enumerate(self.rows) if index not in self.spanners]
        for index, heading in enumerate(self.header):
            longest = max((len(row[index]) for row in rows), default=0)
            longest_word = max(map(len, heading.split()), default=0)
            letters = max(
                min(longest, 100 if index == len(self.header) - 1 else 40),
                longest_word,
                min(len(heading), 8),
            )
            widths.append((1.2 if index < self.text_columns else 1) * letters + 2.5)
        return [width / sum(widths) for width in widths]

    def stays_with_next(self, row: int) -> bool:
        """Whether no page may end here: near the table's ends, or in a short block of rows."""
        start = max((at for at in self.spanners if at <= row), default=0)
        end = min((at for at in self.spanners if at > row), default=len(self.rows))
        is_short = bool(self.spanners) and end - start <= _MOST_ROWS_TOGETHER
        return row < end - 1 and (is_short or row < start + 2 or row >= end - 3)

    def with_notes(self, *notes: str) -> Self:
        """With these after its own note."""
        return replace(self, note=" ".join(filter(None, [self.note, *notes])))


@dataclass(frozen=True)
class Prose:
    title: str
    headline: str
    """The result in one or two plain sentences that can stand alone on a first page."""
    paragraphs: Sequence[str]
    """What follows the headline: who was analysed, the details, the assumptions."""
    tables: Sequence[TextTable]
    methods: str
    """For a paper's methods section: what was really run. Each line is a paragraph."""
    references: Sequence[str] = ()


def sentences(text: str) -> list[str]:
    """Splits at a full stop before a capital or a digit, but not in "et al. 2018"."""
    return [
        piece
        for piece in re.split(r"(?<=[.?])(?<!\bal\.)(?<!\bvs\.) (?=[A-ZÄÖÜÆØÅ\d])|\n", text)
        if piece
    ]


def citation(reference: str) -> str:
    """A reference of three authors or more, as the text cites it."""
    return re.sub(r"^(\w+),.*?\((\d{4})\).*", r"\1 et al., \2", reference)


def in_print(message: str) -> str:
    """A message for the terminal, with quotes in place of its backticks."""
    return re.sub(r"`([^`]+)`", r"'\1'", message)


def called(subject: str, say: Language) -> str:
    """An athlete's id for a sentence. A name stands alone; a code such as 7 gets a word first."""
    is_name = any(map(str.islower, subject)) and not any(map(str.isdigit, subject))
    return subject if is_name else say("Athlete {id}", id=subject)
