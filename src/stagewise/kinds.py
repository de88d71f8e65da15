"""The kinds of model and of report. Each is imported only when a spec asks for it.

mypy checks that every kind in the spec has a case here, and that its parts fit together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, assert_never

if TYPE_CHECKING:
    from stagewise.data.table import Table
    from stagewise.documents.commission import Commission
    from stagewise.plots.canvas import Plot
    from stagewise.problems import Problem
    from stagewise.rendering.job import Job
    from stagewise.result import Result
    from stagewise.spec.models import ModelSettings
    from stagewise.spec.reports import ReportSettings
    from stagewise.study import Study
    from stagewise.text.language import Language
    from stagewise.text.prose import Prose

_Settings = TypeVar("_Settings")
_Described = TypeVar("_Described", contravariant=True)


class Wording(Protocol[_Described]):
    """A kind's module in `wording/models`."""

    @property
    def MESSAGES(self) -> Mapping[str, str]: ...

    def describe(self, result: Result[_Described], say: Language) -> Prose: ...


@dataclass(frozen=True)
class ModelKind(Generic[_Settings]):
    analyse: Callable[[Table, _Settings], Result[_Settings]]
    wording: Wording[_Settings]
    plots: Callable[[Result[_Settings], Language], Sequence[Plot]]


def model_kind(settings: ModelSettings) -> ModelKind[Any]:
    match settings.kind:
        case "agreement":
            from stagewise.analyses.agreement import compute as agreement
            from stagewise.analyses.agreement import figures as agreement_figures
            from stagewise.analyses.agreement import wording as agreement_wording

            return _fitting(agreement.analyse, agreement_wording, agreement_figures.plots)
        case "change":
            from stagewise.analyses.change import compute as change
            from stagewise.analyses.change import figures as change_figures
            from stagewise.analyses.change import wording as change_wording

            return _fitting(change.analyse, change_wording, change_figures.plots)
        case "describe":
            from stagewise.analyses.describe import compute as describe
            from stagewise.analyses.describe import wording as describe_wording

            return _fitting(describe.analyse, describe_wording, lambda _result, _say: [])
        case "logistic":
            from stagewise.analyses.logistic import compute as logistic
            from stagewise.analyses.logistic import figures as logistic_figures
            from stagewise.analyses.logistic import wording as logistic_wording

            return _fitting(logistic.analyse, logistic_wording, logistic_figures.plots)
        case "polynomial":
            from stagewise.analyses.polynomial import compute as polynomial
            from stagewise.analyses.polynomial import figures as polynomial_figures
            from stagewise.analyses.polynomial import wording as polynomial_wording

            return _fitting(polynomial.analyse, polynomial_wording, polynomial_figures.plots)
        case "reliability":
            from stagewise.analyses.reliability import compute as reliability
            from stagewise.analyses.reliability import figures as reliability_figures
            from stagewise.analyses.reliability import wording as reliability_wording

            return _fitting(reliability.analyse, reliability_wording, reliability_figures.plots)
        case "trend":
            from stagewise.analyses.trend import compute as trend
            from stagewise.analyses.trend import figures as trend_figures
            from stagewise.analyses.trend import wording as trend_wording

            return _fitting(trend.analyse, trend_wording, trend_figures.plots)
        case _:
            assert_never(settings)


def _fitting(
    analyse: Callable[[Table, _Settings], Result[_Settings]],
    wording: Wording[_Settings],
    plots: Callable[[Result[_Settings], Language], Sequence[Plot]],
) -> ModelKind[Any]:
    return ModelKind(analyse, wording, plots)


def report_problems(report: ReportSettings, study: Study) -> Iterable[Problem]:
    """The mistakes in a report's settings that show only beside the results."""
    if report.kind != "appendix" or not (report.show or report.hide):
        return ()
    from stagewise.documents.appendix.choices import unknown_choices

    return unknown_choices(report, study)


def report_kind(report: ReportSettings) -> Callable[[Commission], Iterable[Job]]:
    """What plans this report's documents."""
    match report.kind:
        case "athlete":
            from stagewise.analyses.lactate.reports.athlete import athlete_jobs

            return partial(athlete_jobs, report)
        case "review":
            from stagewise.analyses.lactate.reports.review import review_jobs

            return partial(review_jobs, report)
        case "squad":
            from stagewise.analyses.lactate.reports.squad import squad_jobs

            return partial(squad_jobs, report)
        case "summary":
            from stagewise.documents.summary import summary_jobs

            return partial(summary_jobs, report)
        case "appendix":
            from stagewise.documents.appendix import appendix_jobs

            return partial(appendix_jobs, report)
        case _:
            assert_never(report)
