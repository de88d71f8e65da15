"""Turns the spec's reports into jobs, one for each PDF."""

from stagewise.documents.codes import subject_codes
from stagewise.documents.commission import Commission
from stagewise.kinds import report_kind
from stagewise.rendering.assets import Assets
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look
from stagewise.spec.reports import AppendixReport
from stagewise.study import Study


def plan_documents(study: Study, assets: Assets) -> list[Job]:
    spec = study.spec
    jobs: list[Job] = []
    reports = spec.chosen_reports()
    codes: dict[str, str] = {}
    if any(isinstance(report, AppendixReport) for report in reports.values()):
        codes = subject_codes(study.results.values())
    for name, report in reports.items():
        look = Look(spec.lab, spec.title, report.language or spec.language, assets)
        jobs += report_kind(report)(Commission(name, study, look, codes))
    return jobs
