"""Step tests as the rest of the program knows them."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import pandas as pd

from stagewise.analyses.lactate.carts.files import is_bare_export
from stagewise.analyses.lactate.carts.joining import read_carts, recordings_used
from stagewise.analyses.lactate.compute import analyse
from stagewise.analyses.lactate.compute.analyse import Evaluated, LactateResult
from stagewise.analyses.lactate.compute.flow import participant_flow
from stagewise.analyses.lactate.compute.limits import limits_in
from stagewise.analyses.lactate.compute.stages_table import names_the_load, stages_table
from stagewise.analyses.lactate.day_to_day import lab_cvs
from stagewise.analyses.lactate.evaluations import evaluate_new
from stagewise.analyses.lactate.figures.curve_sheets import curve_sheets
from stagewise.analyses.lactate.figures.flow import flow_plot
from stagewise.analyses.lactate.figures.study import study_plots
from stagewise.analyses.lactate.reading.acceptance import acceptance_of, doubt_names
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey
from stagewise.analyses.lactate.reading.typed import step_analyses, typed_tests
from stagewise.analyses.lactate.reports.anonymous import anonymous_tests
from stagewise.analyses.lactate.reports.chapters import athlete_test, chapters, stated
from stagewise.analyses.lactate.reports.review import review_jobs
from stagewise.analyses.lactate.reports.squad import squad_jobs
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.appendix import for_reviewers
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.gaps import gaps
from stagewise.analyses.lactate.wording.names import column_labels, stage_labels
from stagewise.analyses.lactate.wording.study import describe, who_was_tested
from stagewise.analyses.lactate.wording.study_progress import squad_change
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.data.table import Table
from stagewise.models.small_groups import FEWEST_SHOWN
from stagewise.problems import InputError
from stagewise.protocol import Kind, ReportRequest, Reproduction, Section, Sources
from stagewise.rendering.chapter import AthleteTest, Chapter, Stated
from stagewise.rendering.job import Job
from stagewise.result import Finding, Origin
from stagewise.spec.decisions import AssumedDoubts, Decision
from stagewise.spec.reports import AthleteReport, ReportSettings, ReviewReport
from stagewise.spec.units import Sport, Unit
from stagewise.text.language import Language, language
from stagewise.text.loads import Loads
from stagewise.text.models.messages import MESSAGES
from stagewise.text.personal import Personal
from stagewise.text.r_source import cannot_redo

_NOT_REDONE = (
    "The curves, thresholds and gas results are not redone: the models take them as given."
)


class Lactate(Kind[LactateSettings, LactateResult]):
    is_companion = staticmethod(is_bare_export)

    def table(self, name: str, settings: LactateSettings, sources: Sources) -> Table:
        return _evaluated(name, settings, sources).table

    def finer_table(
        self, name: str, settings: LactateSettings, sources: Sources, by: Collection[str]
    ) -> Table | None:
        if not names_the_load(by, settings):
            return None
        evaluated = _evaluated(name, settings, sources)
        return stages_table(evaluated.all_tests, evaluated.results, settings)

    def origin(self, settings: LactateSettings) -> Origin:
        return _Origin(settings.for_any_athlete(), bool(settings.order))

    def run(self, name: str, settings: LactateSettings, sources: Sources) -> LactateResult:
        evaluated, users = _evaluated(name, settings, sources), sources.spec.users_of(name)
        groups = filter(None, (user.design_columns().get("group") for user in users))
        return analyse.conclude(
            evaluated,
            settings,
            lab_cvs(settings, sources.result),
            settings.group or next(filter(evaluated.all_tests.find, groups), None),
            sources.spec.columns_used_from(name),
            limits_elsewhere(name, sources),
        )

    def finding_text(self, result: LactateResult, finding: Finding, say: Language) -> str:
        return lactate_finding(finding, Loads(result.settings.unit, say))

    def exported(self, result: LactateResult) -> dict[str, pd.DataFrame]:
        tables, say = super().exported(result), language()
        for name, table in tables.items():
            if "reason" in table and name != "tests":
                texts = [
                    self.finding_text(result, reason, say) if isinstance(reason, Finding) else None
                    for reason in table["reason"]
                ]
                tables[name] = table.assign(reason=texts)
        names = dict(enumerate((name for name, _ in zone_names(result.settings, say)), 1))
        tables["zones"].insert(3, "name", tables["zones"]["zone"].map(names))
        return tables

    def section(self, name: str, result: LactateResult, say: Language) -> Section:
        loads = Loads(result.settings.unit, say)
        return replace(
            _section(result, loads),
            who=who_was_tested(result, loads, dated=True),
            changes=squad_change(result, loads),
        )

    def measurements(self, result: LactateResult) -> Mapping[str, Sequence[object]]:
        return {
            subject: [[(s.intensity, s.lactate) for s in r.result.test.samples] for r in records]
            for subject, records in result.athletes.items()
        }

    def anonymous(
        self,
        result: LactateResult,
        table: Table,
        codes: Mapping[str, str],
        personal: Personal,
        say: Language,
    ) -> LactateResult:
        return anonymous_tests(result, codes, personal, say)

    def appendix_section(self, name: str, result: LactateResult, say: Language) -> Section:
        shown, flow = _without_small_cells(result), participant_flow(result)
        section = _section(shown, Loads(result.settings.unit, say), FEWEST_SHOWN)
        if result.tables["descriptives"]["n"].between(1, FEWEST_SHOWN - 1).any():
            # The mean of everyone, beside the other groups', would give a small group's back.
            section = replace(section, prose=replace(section.prose, headline=""))
        return replace(
            section,
            findings=[say(MESSAGES["small_groups"])] if shown is not result else [],
            prose=for_reviewers(section.prose, flow, result.settings, result.used_columns, say),
            plots=[flow_plot(flow, result.design, say), *section.plots, *curve_sheets(result, say)],
        )

    def reproduction(self, name: str, stem: str, result: LactateResult) -> Reproduction:
        return Reproduction([cannot_redo(name, _NOT_REDONE)])

    def athletes(self, result: LactateResult) -> Collection[str]:
        return result.athletes

    def tests_of(self, result: LactateResult, subject: str) -> Sequence[AthleteTest]:
        # A held test's result has lost the address that it was recorded with.
        return [
            replace(athlete_test(record.result), email=(test.undecided or test).email)
            for record, test in zip(result.athletes[subject], result.recorded[subject], strict=True)
        ]

    def placed_decisions(self, result: LactateResult) -> Iterable[Decision]:
        return (each for own in result.recorded.values() for test in own for each in test.decisions)

    def unlisted_doubts(self, name: str, result: LactateResult) -> Iterable[AssumedDoubts]:
        for record in result.records if result.settings.accept else ():
            test = record.result.test
            if test.accepted is not None and not acceptance_of(test):
                shown = tuple(doubt_names([*record.result.findings, *record.alarms]))
                yield AssumedDoubts(
                    analysis=name, subject=test.subject, test=test.test, shown=shown
                )

    def stated(
        self, result: LactateResult, subject: str, label: str, say: Language
    ) -> list[Stated]:
        record = next(each for each in result.athletes[subject] if each.result.test.test == label)
        return list(stated(record, Loads(result.settings.unit, say)))

    def chapters(
        self,
        name: str,
        result: LactateResult,
        report: AthleteReport,
        subjects: Iterable[str],
        say: Language,
    ) -> Mapping[str, Chapter]:
        return chapters(name, result, subjects, say)

    def report_jobs(
        self, name: str, result: LactateResult, report: ReportSettings, request: ReportRequest
    ) -> Iterable[Job]:
        if isinstance(report, ReviewReport):
            return review_jobs(name, result, report, request)
        return squad_jobs(result, request)


KIND = Lactate()


def evaluated_in(sport: Sport, only: str | None, sources: Sources) -> list[tuple[Unit, Evaluated]]:
    """The unit and the step tests of each lactate analysis of this sport, or of the one named."""
    return [
        (settings.unit, _evaluated(name, settings, sources))
        for name, settings in step_analyses(sources.spec).items()
        if settings.sport == sport and only in (None, name)
    ]


def _evaluated(name: str, settings: LactateSettings, sources: Sources) -> Evaluated:
    evaluator = partial(evaluate_new, sources.memory) if sources.memory else analyse.evaluate_each
    taken = partial(_recordings_elsewhere, name, settings.sport, sources)
    carts = partial(read_carts, sources.named_files, sources.memory, taken=taken)
    return sources.once(
        name,
        lambda: analyse.evaluate_tests(
            sources.data(settings), settings, evaluator, carts, typed_tests(sources.spec, name)
        ),
    )


def _recordings_elsewhere(name: str, sport: Sport, sources: Sources) -> dict[str, TestKey]:
    """The cart files of other sports. Two analyses of one sport may well be of the same tests."""
    spec = sources.spec
    taken: dict[str, TestKey] = {}
    for other, settings in spec.analyses.items():
        if not isinstance(settings, LactateSettings) or settings.sport == sport:
            continue
        if not (settings.reads_cart or settings.max_cart) or settings in spec.users_of(name):
            continue
        with suppress(InputError):
            table = sources.data(settings)
            tests = read_step_tests(table, settings, typed_tests(spec, other)).tests
            carts = read_carts(sources.named_files, sources.memory, table, tests, settings)
            taken |= recordings_used(carts, settings.sport)
    return taken


def limits_elsewhere(name: str, sources: Sources) -> dict[str, list[StepTest]]:
    """By subject, the tests that carry a heart rate limit in the spec's other analyses."""
    others = []
    for other, settings in step_analyses(sources.spec).items():
        if other != name:
            # That analysis reports its own problems.
            with suppress(InputError):
                others.append(_evaluated(other, settings, sources).recorded)
    return limits_in(others)


def _without_small_cells(result: LactateResult) -> LactateResult:
    """Without the means of a group and time that would be one or two people's own values."""
    means, curves = result.tables["descriptives"], result.tables["mean_curves"]
    is_small = means["n"].between(1, FEWEST_SHOWN - 1)
    if not is_small.any() and (curves["n"] >= FEWEST_SHOWN).all():
        return result
    figures = means[["mean", "sd", "min", "max", "mean_measured"]].mask(is_small, axis=0)
    shown = {
        "descriptives": means.assign(**figures, unreached=means["unreached"].mask(is_small, 0)),
        "mean_curves": curves[curves["n"] >= FEWEST_SHOWN],
    }
    return replace(result, tables=ChainMap(shown, cast(dict[str, pd.DataFrame], result.tables)))


def _section(result: LactateResult, loads: Loads, fewest: int = 1) -> Section:
    say = loads.say
    return Section(
        describe(result, say), study_plots(result, say, fewest), gaps=gaps(result, loads)
    )


@dataclass(frozen=True)
class _Origin:
    settings: LactateSettings
    is_ordered: bool

    def draws(self, column: str) -> bool:
        return column in ("lt1", "lt2", self.settings.lt1, self.settings.lt2)

    def labels(self, columns: Iterable[str], say: Language) -> dict[str, str]:
        named = list(columns)
        of_stages = stage_labels(self.settings, say) if names_the_load(named, self.settings) else {}
        return column_labels(named, self.settings.unit, say) | of_stages

    def plain_labels(self, say: Language) -> dict[str, str]:
        named = [(self.settings.test, say("time")), (self.settings.mass, say("body mass"))]
        return {column: label for column, label in named if column}
