"""The whole spec, and the names that tie its sections together."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated

from pydantic import Field, PrivateAttr

from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.reliability.settings import ReliabilitySettings
from stagewise.problems import Problems, suggest
from stagewise.spec.base import Settings
from stagewise.spec.data import DataSettings
from stagewise.spec.decisions import Log
from stagewise.spec.mail import Mail
from stagewise.spec.model import OfOutcomes
from stagewise.spec.models import ModelSettings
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
    """The keys at the spec's left margin. Only `data` and `analyses` are needed."""

    title: str = ""
    """The study's or squad's name."""
    language: str = "en"
    """The documents' language: `en`, `de`, `nb`, or one with a catalogue in `lab.templates`."""
    lab: Lab = Lab()
    """The lab's name and look."""
    output: str = "reports"
    """The folder to write to."""
    data: dict[str, DataSettings] = Field(min_length=1)
    """The data sets, by name."""
    analyses: dict[str, Annotated[LactateSettings | ModelSettings, Field(discriminator="kind")]] = (
        Field(min_length=1)
    )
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
    def lactate_analyses(self) -> dict[str, LactateSettings]:
        return {n: a for n, a in self.analyses.items() if isinstance(a, LactateSettings)}

    def chosen_reports(self) -> dict[str, ReportSettings]:
        if self.reports is not None:
            return self.reports
        reports: dict[str, ReportSettings] = {}
        analyses = self.lactate_analyses
        # Two analyses of one sport are two views of the same tests, or two studies.
        together = len({each.sport for each in analyses.values()}) == len(analyses) > 1
        if together:
            reports["athletes"] = AthleteReport(kind="athlete")
        for name in analyses:
            suffix = f"-{name}" if len(analyses) > 1 else ""
            if not together:
                reports[f"athletes{suffix}"] = AthleteReport(kind="athlete", analysis=name)
            reports[f"review{suffix}"] = ReviewReport(kind="review", analysis=name)
        return reports | {"summary": SummaryReport(kind="summary")}

    def groups_compared_on(self, analysis: str) -> list[str]:
        """The columns of groups that models compare on this lactate analysis's tests."""
        models = [m for m in self.analyses.values() if analysis in self._origins(m.data)]
        return [group for model in models if (group := getattr(model, "group", None))]

    def columns_used_from(self, analysis: str) -> list[str]:
        """The columns that later data sets and models may read from this analysis's tests."""
        users: list[DataSettings | ModelSettings] = [
            data for name, data in self.data.items() if analysis in self._origins(name) - {name}
        ]
        for model in self.analyses.values():
            if not isinstance(model, LactateSettings) and analysis in self._origins(model.data):
                users.append(model)
        return [column for user in users for column in user.columns()]

    def lactate_origin(self, table: str) -> LactateSettings | None:
        """The lactate analysis that a table is made from, if there is just one."""
        found = [a for name, a in self.lactate_analyses.items() if name in self._origins(table)]
        return found[0] if len(found) == 1 else None

    def _needs(self) -> dict[str, tuple[str, ...]]:
        needs = {name: (analysis.data,) for name, analysis in self.lactate_analyses.items()}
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
        self._check_outcomes(problems)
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
        tables = [*self.data, *self.lactate_analyses]
        wanted = [(a.data, a.place("data")) for a in self.analyses.values()]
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
            shared = model.data in self.data and model.data in self.lactate_analyses
            if shared and not isinstance(model, LactateSettings):
                problems.add(
                    self.place("analyses", name, "data"),
                    f"'{model.data}' is both a data set and an analysis. Rename one of them.",
                )
        trials = [n for n, a in self.analyses.items() if isinstance(a, ReliabilitySettings)]
        for analysis in self.lactate_analyses.values():
            for method, given in analysis.day_to_day.items():
                if isinstance(given, str) and given not in trials:
                    problems.add(
                        analysis.place("day_to_day", method),
                        f"There is no reliability analysis '{given}'. {suggest(given, trials)}",
                    )

    def _check_outcomes(self, problems: Problems) -> None:
        """An outcome that stood twice would count twice in Holm's adjustment."""
        for model in self.analyses.values():
            names = model.outcomes if isinstance(model, OfOutcomes) else ()
            for index, name in enumerate(names):
                if name.casefold() in map(str.casefold, names[:index]):
                    problems.add(
                        model.place("outcome", index), f"'{name}' is named twice. Remove one."
                    )

    def _check_report_names(self, problems: Problems) -> None:
        lactate = self.lactate_analyses
        for report in (self.reports or {}).values():
            if not isinstance(report, AthleteReport | ReviewReport | SquadReport):
                for name in set(report.analyses or ()) - set(self.analyses):
                    problems.add(
                        report.place("analyses"),
                        f"There is no analysis '{name}'. {suggest(name, self.analyses)}",
                    )
                continue
            has_default = len(lactate) == 1 or (lactate and isinstance(report, AthleteReport))
            if report.analysis not in lactate and (report.analysis or not has_default):
                problems.add(
                    report.place("analysis"),
                    "`analysis` must name a lactate analysis. "
                    + suggest(report.analysis or "", lactate),
                )
