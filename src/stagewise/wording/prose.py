"""An analysis as plain text, ready for any document: PDF, Word or LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from stagewise.wording.language import MISSING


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
    """The summary shows the main tables; the appendix shows all."""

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
        """Each column's share of the width. Headings and long text may wrap; numbers may not."""
        widths = []
        for index, heading in enumerate(self.header):
            longest = max((len(row[index]) for row in self.rows), default=0)
            longest_word = max(map(len, heading.split()), default=0)
            letters = max(min(longest, 40), longest_word, min(len(heading), 8))
            widths.append((1.2 if index < self.text_columns else 1) * letters + 2.5)
        return [width / sum(widths) for width in widths]

    def with_notes(self, *notes: str) -> Self:
        return replace(self, note=" ".join(filter(None, notes)))


@dataclass(frozen=True)
class Prose:
    title: str
    headline: str
    """The result in one or two plain sentences that can stand alone on a first page."""
    paragraphs: Sequence[str]
    """What follows the headline: who was analysed, the details, the assumptions."""
    tables: Sequence[TextTable]
    methods: str
    """For a paper's methods section: what was really run."""
    references: Sequence[str] = ()
