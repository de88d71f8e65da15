"""The kinds of model and of report. Each is imported only when a spec asks for it.

mypy checks that every kind in the spec has a case here, and that its parts fit together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar, assert_never

if TYPE_CHECKING:
    from stagewise.analysis.result import Result
    from stagewise.analysis.study import Study
    from stagewise.data.table import Table
    from stagewise.documents.commission import Commission
    from stagewise.documents.job import Job
    from stagewise.figures.canvas import Plot
    from stagewise.problems import Problem
    from stagewise.spec.models import ModelSettings
    from stagewise.spec.reports import ReportSettings
    from stagewise.wording.language import Language
    from stagewise.wording.prose import Prose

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
            from stagewise.analysis.models import agreement
            from stagewise.figures.models import agreement as agreement_figures
            from stagewise.wording.models import agreement as agreement_wording

            return _fitting(agreement.analyse, agreement_wording, agreement_figures.plots)
        case "change":
            from stagewise.analysis.models import change
            from stagewise.figures.models import change as change_figures
            from stagewise.wording.models import change as change_wording

            return _fitting(change.analyse, change_wording, change_figures.plots)
        case "describe":
            from stagewise.analysis.models import describe
            from stagewise.wording.models import describe as describe_wording

            return _fitting(describe.analyse, describe_wording, lambda _result, _say: [])
        case "logistic":
            from stagewise.analysis.models import logistic
            from stagewise.figures.models import logistic as logistic_figures
            from stagewise.wording.models import logistic as logistic_wording

            return _fitting(logistic.analyse, logistic_wording, logistic_figures.plots)
        case "polynomial":
            from stagewise.analysis.models import polynomial
            from stagewise.figures.models import polynomial as polynomial_figures
            from stagewise.wording.models import polynomial as polynomial_wording

            return _fitting(polynomial.analyse, polynomial_wording, polynomial_figures.plots)
        case "reliability":
            from stagewise.analysis.models import reliability
            from stagewise.figures.models import reliability as reliability_figures
            from stagewise.wording.models import reliability as reliability_wording

            return _fitting(reliability.analyse, reliability_wording, reliability_figures.plots)
        case "trend":
            from stagewise.analysis.models import trend
            from stagewise.figures.models import trend as trend_figures
            from stagewise.wording.models import trend as trend_wording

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
            from stagewise.documents.athlete import athlete_jobs

            return partial(athlete_jobs, report)
        case "review":
            from stagewise.documents.review import review_jobs

            return partial(review_jobs, report)
        case "squad":
            from stagewise.documents.squad import squad_jobs

            return partial(squad_jobs, report)
        case "summary":
            from stagewise.documents.summary import summary_jobs

            return partial(summary_jobs, report)
        case "appendix":
            from stagewise.documents.appendix import appendix_jobs

            return partial(appendix_jobs, report)
        case _:
            assert_never(report)
