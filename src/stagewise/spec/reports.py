"""The `lab` and `reports` sections: which documents are written, and how they look."""

from typing import Annotated, Literal

from pydantic import Field

from stagewise.spec.base import Label, OneOrMore, Settings

AthleteSection = Literal[
    "meaning", "comment", "zones", "watch", "advice", "stages", "gas", "method", "history"
]
FigureFormat = Literal["pdf", "png", "tiff"]


class Lab(Settings):
    """The lab's own look."""

    name: str = ""
    """Printed at the head of each document."""
    logo: str | None = None
    """A PNG, JPEG or SVG file."""
    colour: str = Field("#14587a", pattern=r"^#[0-9a-fA-F]{6}$")
    """The main colour, in quotes, as in `"#14587a"`."""
    contact: str = ""
    """A line at the foot of each page."""
    paper: Literal["A4", "Letter"] = "A4"
    """The paper size."""
    templates: str | None = None
    """A folder of templates, CSS and message catalogues that override the built-in ones."""


class Report(Settings):
    """What all reports share."""

    language: str | None = None
    """This report's language. Default: the spec's."""


class AthleteReport(Report):
    """A folder with a PDF for each athlete."""

    kind: Literal["athlete"]
    analysis: str | None = None
    """The lactate analysis. Default: all, with a chapter for each in one report per athlete."""
    per: Literal["athlete", "test"] = "athlete"
    """One report for each athlete's latest test, or one for every test."""
    hide: OneOrMore[AthleteSection] = ()
    """Sections to leave out."""


class ReviewReport(Report):
    """For staff: what needs a decision, then the tests."""

    kind: Literal["review"]
    analysis: str | None = None
    """The lactate analysis. Needed where there are several."""
    show: Literal["noted", "all"] = "noted"
    """The tests to show in detail: those that need a person or carry a note, or all."""
    max_tests: int = Field(100, ge=0)
    """The most tests to show in detail. Those that await review come first, then the latest."""


class SquadReport(Report):
    """For the coach: a landscape sheet of thresholds, zones and changes, and a workbook of it."""

    kind: Literal["squad"]
    analysis: str | None = None
    """The lactate analysis. Needed where there are several."""


class SummaryReport(Report):
    """For the study or squad."""

    kind: Literal["summary"]
    analyses: OneOrMore[str] | None = None
    """The analyses to include. Default: all."""


class FigureSettings(Settings):
    """The appendix's figures, as a journal asks for them."""

    letters: bool = False
    """Marks a figure's panels A, B, C."""
    grey: bool = False
    """Draws in shades of grey."""
    width: Literal["single", "double"] | Annotated[float, Field(ge=80, le=200)] = "double"
    """The files' width: one column (85 mm), two (174 mm), or 80 to 200 mm."""
    formats: OneOrMore[FigureFormat] = ("pdf", "png")
    """The files to write of each figure."""
    dpi: int = Field(300, ge=72, le=1200)
    """The resolution of PNG and TIFF files."""


class AppendixReport(Report):
    """For a journal: a PDF, a Word file, tables for LaTeX, figures as files, and an R script."""

    kind: Literal["appendix"]
    analyses: OneOrMore[str] | None = None
    """The analyses to include. Default: all."""
    prefix: Label = Field("S", pattern=r"^[A-Za-z0-9.-]{0,8}$")
    """The S of "Table S1"."""
    show: OneOrMore[str] = ()
    """Further tables and figures, as in `anova`, `progress/anova`, `progress/all` or `all`."""
    hide: OneOrMore[str] = ()
    """Tables and figures to leave out, named in the same way."""
    figures: FigureSettings = FigureSettings()
    """Panel letters, grey, width and file formats."""


ReportSettings = AthleteReport | ReviewReport | SquadReport | SummaryReport | AppendixReport
