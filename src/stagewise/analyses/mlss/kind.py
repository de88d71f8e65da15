"""Constant-load bouts as the rest of the program knows them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.kind import evaluated_in, limits_elsewhere
from stagewise.analyses.lactate.wording.names import column_labels
from stagewise.analyses.mlss import reports, wording
from stagewise.analyses.mlss.compute.analyse import MlssResult, analyse, offered_table
from stagewise.analyses.mlss.compute.step_tests import StepTests
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.data.table import Table
from stagewise.protocol import Kind, Reproduction, Section, Sources
from stagewise.rendering.chapter import AthleteTest, Chapter, Stated
from stagewise.result import Finding, Origin
from stagewise.spec.reports import AthleteReport
from stagewise.spec.units import PACE_METRES, Unit
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.personal import Personal
from stagewise.text.prose import in_print
from stagewise.text.r_source import cannot_redo


class Mlss(Kind[MlssSettings, MlssResult]):
    def run(self, name: str, settings: MlssSettings, sources: Sources) -> MlssResult:
        return _analysed(name, settings, sources)[0]

    def table(self, name: str, settings: MlssSettings, sources: Sources) -> Table:
        return offered_table(*_analysed(name, settings, sources), sources.data(settings))

    def origin(self, settings: MlssSettings) -> Origin:
        return _Origin(settings.unit)

    def finding_text(self, result: MlssResult, finding: Finding, say: Language) -> str:
        return say(wording.MESSAGES[finding.code])

    def section(self, name: str, result: MlssResult, say: Language) -> Section:
        findings = [
            ": ".join(filter(None, [each.subject, in_print(self.finding_text(result, each, say))]))
            for each in result.findings
        ]
        prose = wording.describe(result, Loads(result.settings.unit, say))
        return Section(prose, findings=list(dict.fromkeys(findings)))

    def measurements(self, result: MlssResult) -> Mapping[str, Sequence[object]]:
        return {
            subject: [[r.lactate for r in each.bout.readings] for s in own for each in s.bouts]
            for subject, own in result.athletes.items()
        }

    def anonymous(
        self,
        result: MlssResult,
        table: Table,
        codes: Mapping[str, str],
        personal: Personal,
        say: Language,
    ) -> MlssResult:
        return reports.anonymous(result, codes)

    def reproduction(self, name: str, stem: str, result: MlssResult) -> Reproduction:
        return Reproduction([cannot_redo(name, "The brackets are read off the bouts, not fitted.")])

    def athletes(self, result: MlssResult) -> Collection[str]:
        return result.athletes

    def tests_of(self, result: MlssResult, subject: str) -> Sequence[AthleteTest]:
        return reports.athlete_tests(result.athletes[subject])

    def stated(self, result: MlssResult, subject: str, label: str, say: Language) -> list[Stated]:
        return reports.stated(result.athletes[subject], label, result.settings.unit, say)

    def chapters(
        self,
        name: str,
        result: MlssResult,
        report: AthleteReport,
        subjects: Iterable[str],
        say: Language,
    ) -> Mapping[str, Chapter]:
        # Where every bout is in doubt, so may be whose they are.
        return {
            subject: reports.chapter(own, result.settings)
            for subject in subjects
            for own in [result.athletes[subject]]
            if any(each.verdict != "review" for series in own for each in series.bouts)
        }


KIND = Mlss()


def _analysed(name: str, settings: MlssSettings, sources: Sources) -> tuple[MlssResult, list[str]]:
    """The result, and the methods that its step tests have."""

    def make() -> tuple[MlssResult, list[str]]:
        evaluated = evaluated_in(settings.sport, settings.step_tests, sources)
        step_tests = StepTests(settings, evaluated, limits_elsewhere(name, sources))
        return analyse(sources.data(settings), settings, step_tests), step_tests.methods

    return sources.once(name, make)


@dataclass(frozen=True)
class _Origin:
    unit: Unit
    is_ordered: bool = True

    def draws(self, column: str) -> bool:
        return False

    def labels(self, columns: Iterable[str], say: Language) -> dict[str, str]:
        unit = "m/s" if self.unit in PACE_METRES else self.unit
        return column_labels(columns, self.unit, say) | {
            "midpoint": say("midpoint of the steady-state bracket ({unit})", unit=unit),
            "steady": say("highest steady load ({unit})", unit=unit),
            "unsteady": say("lowest unsteady load ({unit})", unit=unit),
        }

    def plain_labels(self, say: Language) -> dict[str, str]:
        return {}
