"""An analysis as plain text, ready for any document: PDF, Word or LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass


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
