"""The whole spec, and the names that tie its sections together."""

import re
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated

from pydantic import Field, PrivateAttr

from stagewise.problems import Problems, suggest
from stagewise.spec.analysis import Analysis
from stagewise.spec.base import OneOrMore, Settings
from stagewise.spec.data import DataSettings
from stagewise.spec.decisions import Log
from stagewise.spec.entered import ENTERED, entered_path, holds_address
from stagewise.spec.mail import Mail
from stagewise.spec.reports import (
    AthleteReport,
    Lab,
    ReportSettings,
    ReviewReport,
    SquadReport,
    SummaryReport,
)

# Names of analyses and reports become file names, also on Windows.
_FILE_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w([\w -]{0,58}\w)?", re.IGNORECASE)


class Spec(Settings):
    """The keys at the spec's left margin. `kinds.py` says which kinds `analyses` can hold."""

    title: str = ""
    """The study's or squad's name."""
    language: str = "en"
    """The documents' language: `en`, `de`, `nb`, or one with a catalogue in `lab.templates`."""
    lab: Lab = Lab()
    """The lab's name and look."""
    output: str = "reports"
    """The folder to write to."""
    data: dict[str, DataSettings] = Field(default_factory=dict)
    """The data sets, by name."""
    other_files: OneOrMore[str] = ()
    """Spreadsheets beside the spec that the page is not to offer for reading."""
    analyses: Mapping[str, Analysis]
    """The analyses, by name."""
    reports: dict[str, Annotated[ReportSettings, Field(discriminator="kind")]] | None = None
    """The documents, by file or folder name. Default: athletes, review and summary."""
    mail: Mail = Mail()
    """The lab's mail server, and what a mail to an athlete says."""

    _path: Path = PrivateAttr(Path("stagewise.yaml"))
    _log: Log = PrivateAttr(Log())

    @property
    def log(self) -> Log:
        """What the decisions file held when the spec was loaded."""
        return self._log

    @property
    def path(self) -> Path:
        return self._path

    @property
    def folder(self) -> Path:
        """What the spec's paths are relative to."""
        return self._path.parent

    @property
    def athlete_analyses(self) -> dict[str, Analysis]:
        """Those that the athletes' reports have a chapter for."""
        return {name: each for name, each in self.analyses.items() if each.tests_athletes}

    def note_typed_addresses(self) -> None:
        """A test typed on the page can have a mail address, where the lab's files have none."""
        has_any = holds_address(self.path)
        for analysis in self.athlete_analyses.values():
            analysis._has_typed_addresses = has_any

    def has_typed_beside(self, data: DataSettings) -> bool:
        """Whether tests typed on the page may stand in for all of this data set's rows."""
        kinds = {each.kind for each in self.analyses.values() if self.data.get(each.data) is data}
        return kinds == {"lactate"} and entered_path(self.path).exists()

    def analyses_for(self, report: str) -> dict[str, Analysis]:
        """Those that this kind of report can show."""
        if report == "athlete":
            return self.athlete_analyses
        return {name: each for name, each in self.analyses.items() if report in each.own_reports}

    def chosen_reports(self) -> dict[str, ReportSettings]:
        """The spec's reports, or the default ones."""
        if self.reports is not None:
            return self.reports
        reports: dict[str, ReportSettings] = {}
        analyses, reviewed = self.athlete_analyses, self.analyses_for("review")
        # Two analyses of one sport are two views of the same tests, or two studies.
        together = len({each.discipline for each in analyses.values()}) == len(analyses) > 0
        if together:
            reports["athletes"] = AthleteReport(kind="athlete")
        for name in analyses:
            if not together:
                reports[f"athletes-{name}"] = AthleteReport(kind="athlete", analysis=name)
            if name in reviewed:
                suffix = f"-{name}" if len(reviewed) > 1 else ""
                reports[f"review{suffix}"] = ReviewReport(kind="review", analysis=name)
        return reports | {"summary": SummaryReport(kind="summary")}

    def users_of(self, analysis: str) -> list[Analysis]:
        """The analyses that run on this one's table, or on a data set made from it."""
        return [each for each in self.analyses.values() if analysis in self._origins(each.data)]

    def columns_used_from(self, analysis: str) -> list[str]:
        """The columns that later data sets and analyses may read from this analysis's table."""
        made = [
            data for name, data in self.data.items() if analysis in self._origins(name) - {name}
        ]
        users: list[DataSettings | Analysis] = [*made, *self.users_of(analysis)]
        return [column for user in users for column in user.columns()]

    def analysis_behind(self, table: str) -> Analysis | None:
        """The analysis that a table is made from, if there is just one."""
        found = [each for name, each in self._offering().items() if name in self._origins(table)]
        return found[0] if len(found) == 1 else None

    def _offering(self) -> dict[str, Analysis]:
        return {name: each for name, each in self.analyses.items() if each.offers_table}

    def _needs(self) -> dict[str, tuple[str, ...]]:
        needs = {name: (analysis.data,) for name, analysis in self._offering().items()}
        return needs | {name: data.needs() for name, data in self.data.items()}

    def _origins(self, name: str) -> set[str]:
        """A table's name and those of all that it is made from."""
        needs, found = self._needs(), [name]
        for table in found:
            found += [origin for origin in needs.get(table, ()) if origin not in found]
        return set(found)

    def check_names(self) -> None:
        """Raises InputError where one section names something that another does not define."""
        problems = Problems()
        self._check_file_names(problems)
        self._check_data_names(problems)
        self._check_report_names(problems)
        for analysis in self.analyses.values():
            analysis.check_names(self.analyses, problems)
        problems.raise_any()

    def _check_file_names(self, problems: Problems) -> None:
        sections = {"analyses": list(self.analyses), "reports": list(self.reports or {})}
        for section, names in sections.items():
            taken = {"results"} if section == "reports" else set()
            for name in names:
                place = self.place(section, name)
                if not _FILE_NAME.fullmatch(name):
                    problems.add(
                        place, f"'{name}' cannot be a file name. Use letters, digits, - and _."
                    )
                elif name.casefold() in taken:
                    problems.add(place, f"The file name '{name}' is taken. Choose another name.")
                taken.add(name.casefold())

    def _check_data_names(self, problems: Problems) -> None:
        tables = [*self.data, *self._offering()]
        wanted = [
            (a.data, a.place("data"))
            for a in self.analyses.values()
            if (a.kind, a.data) != ("lactate", ENTERED)
        ]
        wanted += [(name, data.place()) for data in self.data.values() for name in data.needs()]
        for name, place in wanted:
            if name not in tables:
                problems.add(place, f"There is no data set '{name}'. {suggest(name, tables)}")
        try:
            TopologicalSorter(self._needs()).prepare()
        except CycleError as cycle:
            circle = " → ".join(cycle.args[1])
            problems.add(
                self.place("data", cycle.args[1][0]),
                f"These are made from each other: {circle}. Start one of them from a file.",
            )
        for name, model in self.analyses.items():
            shared = model.data in self.data and model.data in self._offering()
            if shared and not model.offers_table:
                problems.add(
                    self.place("analyses", name, "data"),
                    f"'{model.data}' is both a data set and an analysis. Rename one of them.",
                )

    def _check_report_names(self, problems: Problems) -> None:
        for report in (self.reports or {}).values():
            if not isinstance(report, AthleteReport | ReviewReport | SquadReport):
                for name in set(report.analyses or ()) - set(self.analyses):
                    problems.add(
                        report.place("analyses"),
                        f"There is no analysis '{name}'. {suggest(name, self.analyses)}",
                    )
                continue
            able = self.analyses_for(report.kind)
            has_default = len(able) == 1 or (able and isinstance(report, AthleteReport))
            if report.analysis not in able and (report.analysis or not has_default):
                remedy = suggest(report.analysis or "", able)
                problems.add(
                    report.place("analysis"), f"`analysis` must name a lactate analysis. {remedy}"
                )
