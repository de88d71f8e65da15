"""Which athlete reports there are. Each is made from one athlete's records, and no one else's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from stagewise.analyses.lactate.compute.history import Record, latest_index
from stagewise.analyses.lactate.compute.outline import outline
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reports.athlete_pages import Chapter, athlete_name, athlete_source
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.content import content_hash
from stagewise.documents.commission import Commission
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look
from stagewise.rendering.pdf import Source, one_pdf
from stagewise.spec.reports import AthleteReport
from stagewise.text.file_names import subject_stem, test_stem

# A report for each test is given the first test and this many in full: more than its curves
# and tables show. Otherwise the work would grow with the square of an athlete's tests.
_RECENT = 11


@dataclass(frozen=True, kw_only=True)
class AthleteJob(Job):
    source: Callable[[], Source]
    tests: Mapping[str, Sequence[TestResult]]
    """By analysis, every test that the report shows."""
    name: str
    look: Look


def athlete_jobs(report: AthleteReport, commission: Commission) -> Iterator[AthleteJob]:
    look, study = commission.look, commission.study
    say = look.say
    analyses = [report.analysis] if report.analysis else list(study.spec.lactate_analyses)
    athletes: dict[str, list[Chapter]] = defaultdict(list)
    shared = {}
    for analysis in analyses:
        result = study.lactate(analysis)
        # A worker is sent these settings with every job, so they must not grow with the squad.
        settings = result.settings.for_any_athlete()
        shared[analysis] = content_hash(
            settings, look.lab, look.study_title, look.language, report.hide
        )
        for subject, records in result.athletes.items():
            # Who this is, or whether it is anybody, may be the very thing in doubt.
            if not all(record.result.test.is_held for record in records):
                at = latest_index(records)
                usable = [record.result for record in records if record.result.status == "ok"]
                course = [outline(each, test_name(each.test, say)) for each in usable]
                athletes[subject].append(Chapter(analysis, settings, records, at, course))

    for subject, chapters in athletes.items():
        own = [record for chapter in chapters for record in chapter.records]
        results = {id(record.result): _shown_hash(record.result) for record in own}
        digests = {id(record): content_hash(record, known=results) for record in own}
        courses = {c.analysis: [results[id(each)] for each in c.usable] for c in chapters}
        for path, shown in _reports(subject, chapters, report, len(analyses) > 1):
            path = f"{commission.name}/{path}.pdf"
            source = partial(athlete_source, look, report.hide, shown)
            content = [
                (shared[c.analysis], c.at, courses[c.analysis][: len(c.course)], c.records)
                for c in shown
            ]
            tests = {c.analysis: [record.result for record in c.records] for c in shown}
            files = {file for each in tests.values() for test in each for file in test.test.files}
            yield AthleteJob(
                path,
                partial(one_pdf, path, source),
                subject,
                content_hash(content, known=digests),
                tuple(sorted(files)),
                source=source,
                tests=tests,
                name=athlete_name(shown, say),
                look=look,
            )


def _shown_hash(result: TestResult) -> str:
    """Most of a result is for the review alone."""
    return content_hash(replace(result, thresholds={}, provisional={}, fits=(), left_out=()))


def _reports(
    subject: str, chapters: Sequence[Chapter], report: AthleteReport, several: bool
) -> Iterator[tuple[str, Sequence[Chapter]]]:
    """Each report's path and content. What one analysis has to itself goes in its own folder."""
    stem = subject_stem(subject)
    if report.per == "athlete" and _is_one_person(subject, chapters):
        yield stem, chapters
        return
    for chapter in chapters:
        path = f"{chapter.analysis}/{stem}" if several else stem
        if report.per == "athlete" or [r.result.test.test for r in chapter.records] == [""]:
            yield path, [chapter]
        else:
            yield from ((f"{path}/{name}", [each]) for name, each in _each_test(chapter))


def _each_test(chapter: Chapter) -> Iterator[tuple[str, Chapter]]:
    labels: dict[str, list[str]] = defaultdict(list)
    usable: list[Record] = []
    for record in chapter.records:
        result, earlier = record.result, _looked_back_on(usable)
        alike = labels[result.test.test.casefold()]
        if result.status == "ok":
            usable.append(record)
        if result.status != "absent" and not result.test.is_held:
            records, course = [*earlier, record], chapter.course[: len(usable)]
            known = replace(chapter, records=records, at=len(earlier), course=course)
            yield test_stem(result.test.test, alike), known
        alike.append(result.test.test)


def _looked_back_on(usable: Sequence[Record]) -> list[Record]:
    """Tests with gas values have a table of their own, and may be few and far between."""
    with_gas = [record for record in usable if record.result.gas]
    kept = {id(r) for records in (usable, with_gas) for r in (*records[:1], *records[-_RECENT:])}
    return [record for record in usable if id(record) in kept]


def _is_one_person(subject: str, chapters: Sequence[Chapter]) -> bool:
    """Two files that each count their athletes from 1 need more than the number to agree."""
    if len(chapters) == 1:
        return True
    tests = [[record.result.test for record in chapter.records] for chapter in chapters]
    is_confirmed = False
    for detail in ("name", "birth_date", "email"):
        given = [{_words(getattr(test, detail)) for test in each} - {frozenset()} for each in tests]
        if len(stated := [values for values in given if values]) > 1:
            if not set.intersection(*stated):
                return False
            is_confirmed |= len(stated) == len(chapters)
    files = [{file for test in each for file in test.files} for each in tests]
    return is_confirmed or not subject.isdigit() or bool(set.intersection(*files))


def _words(text: str | None) -> frozenset[str]:
    """So that "Berg, Ann" is "ann berg". A date or an address stays whole."""
    return frozenset(re.findall(r"[^\s,]+", (text or "").casefold()))
