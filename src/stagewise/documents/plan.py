"""Turns the spec's reports into jobs, one for each PDF."""

from collections.abc import Iterable, Iterator

from stagewise.documents.athletes import AthleteJob, athlete_jobs
from stagewise.documents.codes import subject_codes
from stagewise.documents.summary import summary_jobs
from stagewise.kinds import kind_of
from stagewise.protocol import ReportRequest
from stagewise.rendering.assets import Assets
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look
from stagewise.spec.reports import AppendixReport, AthleteReport, ReportSettings, SummaryReport
from stagewise.study import Study
from stagewise.text.prose import in_print


def plan_documents(study: Study, assets: Assets) -> list[Job]:
    reports = study.spec.chosen_reports()
    has_appendix = any(isinstance(report, AppendixReport) for report in reports.values())
    codes = subject_codes(study.results.values()) if has_appendix else {}
    unreadable = [in_print(str(problem)) for problem in study.unreadable]
    jobs: list[Job] = []
    for name, report in reports.items():
        request = ReportRequest(name, _look(study, report, assets), codes, unreadable)
        jobs += _jobs(report, study, request)
    return jobs


def plan_athletes(study: Study, assets: Assets, subjects: Iterable[str]) -> Iterator[AthleteJob]:
    """These athletes' reports alone, at no cost for anybody else's."""
    for name, report in study.spec.chosen_reports().items():
        if isinstance(report, AthleteReport):
            yield from athlete_jobs(name, report, study, _look(study, report, assets), subjects)


def _look(study: Study, report: ReportSettings, assets: Assets) -> Look:
    spec = study.spec
    return Look(spec.lab, spec.title, report.language or spec.language, assets)


def _jobs(report: ReportSettings, study: Study, request: ReportRequest) -> Iterable[Job]:
    if isinstance(report, AthleteReport):
        return athlete_jobs(request.name, report, study, request.look)
    if isinstance(report, SummaryReport):
        return summary_jobs(report, study, request)
    if isinstance(report, AppendixReport):
        # Its libraries are slow to load.
        from stagewise.documents.appendix.files import appendix_jobs

        return appendix_jobs(report, study, request)
    name = report.analysis or next(iter(study.spec.analyses_for(report.kind)))
    result = study.results[name]
    return kind_of(result.settings).report_jobs(name, result, report, request)
