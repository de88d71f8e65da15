"""Turns the spec's reports into jobs, one for each PDF."""

import hashlib
from collections.abc import Callable, Iterator
from functools import partial

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.lactate.history import latest_index
from stagewise.analysis.study import Study
from stagewise.documents.appendix import appendix_files
from stagewise.documents.assets import Assets
from stagewise.documents.athlete import athlete_source
from stagewise.documents.codes import subject_codes
from stagewise.documents.file_names import subject_stem, test_stem
from stagewise.documents.job import Job, Render, TwoSteps
from stagewise.documents.page import Look
from stagewise.documents.pdf import Source, one_pdf
from stagewise.documents.review import prepare_review
from stagewise.documents.summary import prepare_summary
from stagewise.spec.reports import AppendixReport, AthleteReport, ReviewReport

# Entries about single athletes reach a report through its records.
_ABOUT_SINGLE_ATHLETES = {"exclude", "accept", "tester", "order", "spellings"}


def plan_documents(study: Study, assets: Assets) -> list[Job]:
    spec = study.spec
    jobs: list[Job] = []
    reports = spec.chosen_reports()
    unreadable = [str(problem) for problem in study.unreadable]
    codes: dict[str, str] = {}
    if any(isinstance(report, AppendixReport) for report in reports.values()):
        codes = subject_codes(study.results.values(), repr([d.file for d in spec.data.values()]))
    for name, report in reports.items():
        look, path = (
            Look(spec.lab, spec.title, report.language or spec.language, assets),
            f"{name}.pdf",
        )
        if isinstance(report, AthleteReport):
            jobs += _athlete_jobs(name, report, study.lactate(report.analysis), look)
        elif isinstance(report, ReviewReport):
            analysis = report.analysis or next(iter(spec.lactate_analyses))
            prepare = partial(
                prepare_review, look, study.lactate(analysis), analysis, report.max_tests,
                unreadable, codes,
            )  # fmt: skip
            jobs.append(_study_job(path, prepare))
        else:
            results = {n: study.results[n] for n in report.analyses or study.results}
            if isinstance(report, AppendixReport):
                files = partial(
                    appendix_files, name, look, results, report.prefix, codes, unreadable
                )
                jobs.append(Job(path, files))
            else:
                notes = [str(note) for note in study.notes]
                prepare = partial(prepare_summary, look, results, unreadable, notes)
                jobs.append(_study_job(path, prepare))
    return jobs


def _study_job(path: str, prepare: Callable[[], Callable[[], Source]]) -> Job:
    def for_the_worker() -> Render:
        return partial(one_pdf, path, prepare())

    return Job(path, TwoSteps(for_the_worker))


def _athlete_jobs(
    folder: str, report: AthleteReport, result: LactateResult, look: Look
) -> Iterator[Job]:
    shared = repr(
        (
            result.settings.model_dump(exclude=_ABOUT_SINGLE_ATHLETES),
            look.lab.model_dump(),
            look.study_title,
            look.language,
            report.hide,
        )
    )
    # A worker is sent these settings with every job, so they must not grow with the squad.
    settings = result.settings.without(_ABOUT_SINGLE_ATHLETES)
    for subject, records in result.athletes.items():
        stem = f"{folder}/{subject_stem(subject)}"
        reports = {f"{stem}.pdf": (records, latest_index(records))}
        if report.per == "test" and (labels := [r.result.test.test for r in records]) != [""]:
            reports = {
                f"{stem}/{test_stem(labels[at], labels[:at])}.pdf": (records[: at + 1], at)
                for at, record in enumerate(records)
                if record.result.status != "absent"
            }
        for path, (known, at) in reports.items():
            source = partial(athlete_source, look, settings, report.hide, known, at)
            content = hashlib.sha256(repr((shared, known, at)).encode()).hexdigest()
            files = sorted({file for record in known for file in record.result.test.files})
            yield Job(path, partial(one_pdf, path, source), subject, content, tuple(files))
