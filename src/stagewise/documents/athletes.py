"""The athletes' reports: which there are, and a chapter in each for every analysis of theirs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

from stagewise.content import content_hash
from stagewise.data.people import is_same
from stagewise.kinds import kind_of
from stagewise.rendering.chapter import AthleteTest, Chapter, joined
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look
from stagewise.rendering.pdf import Source, one_pdf
from stagewise.spec.reports import AthleteReport
from stagewise.study import Study
from stagewise.text.file_names import subject_stem
from stagewise.text.prose import called

Chapters = Mapping[str, Chapter]
"""By analysis."""


@dataclass(frozen=True, kw_only=True)
class AthleteJob(Job):
    source: Callable[[], Source]
    tests: Mapping[str, Sequence[AthleteTest]]
    """By analysis, every test that the report shows."""
    about: Mapping[str, Sequence[AthleteTest]]
    """The same, less those that a report for one test only looks back on."""
    name: str
    look: Look


def athlete_jobs(
    folder: str, report: AthleteReport, study: Study, look: Look, only: Iterable[str] | None = None
) -> Iterator[AthleteJob]:
    """A job for each report, or for those of `only` these subjects."""
    analyses = [report.analysis] if report.analysis else list(study.spec.athlete_analyses)
    athletes: dict[str, dict[str, Chapter]] = defaultdict(dict)
    for analysis in analyses:
        result = study.results[analysis]
        kind = kind_of(result.settings)
        everyone = kind.athletes(result)
        subjects = everyone if only is None else [each for each in only if each in everyone]
        for subject, chapter in kind.chapters(analysis, result, report, subjects, look.say).items():
            athletes[subject][analysis] = chapter
    shared = content_hash(look.lab, look.study_title, look.language, report.hide)
    for subject, chapters in athletes.items():
        for stem, shown in _reports(subject, chapters, report, len(analyses) > 1):
            path = f"{folder}/{stem}.pdf"
            name = next(filter(None, (c.name for c in shown.values())), called(subject, look.say))
            source = partial(joined, look, report.hide, name, [c.pages for c in shown.values()])
            files = {file for c in shown.values() for test in c.tests for file in test.files}
            yield AthleteJob(
                path,
                one_pdf(path, source),
                subject,
                cache(partial(_content, shared, shown)),
                tuple(sorted(files)),
                source=source,
                tests={analysis: chapter.tests for analysis, chapter in shown.items()},
                about={
                    analysis: chapter.tests[-1:]
                    if report.per == "test" and chapters[analysis].by_test
                    else chapter.tests
                    for analysis, chapter in shown.items()
                },
                name=name,
                look=look,
            )


def _content(shared: str, chapters: Chapters) -> str:
    return content_hash(shared, [chapter.content() for chapter in chapters.values()])


def _reports(
    subject: str, chapters: Chapters, report: AthleteReport, several: bool
) -> Iterator[tuple[str, Chapters]]:
    """Each report's path and content. What one analysis has to itself goes in its own folder."""
    stem = subject_stem(subject)
    if report.per == "athlete" and _is_one_person(subject, [c.tests for c in chapters.values()]):
        yield stem, chapters
        return
    for analysis, chapter in chapters.items():
        path = f"{analysis}/{stem}" if several else stem
        if report.per == "test" and chapter.by_test:
            yield from ((f"{path}/{name}", {analysis: each}) for name, each in chapter.by_test())
        else:
            yield path, {analysis: chapter}


def _is_one_person(subject: str, tests: Sequence[Sequence[AthleteTest]]) -> bool:
    """Whether the analyses mean one person. Files that each count from 1 need more to agree."""
    if len(tests) == 1:
        return True
    is_confirmed = False
    for detail in ("name", "birth_date", "email"):
        given = [{getattr(test, detail) for test in each} - {None, ""} for each in tests]
        for one, other in combinations(filter(None, given), 2):
            if not any(is_same(detail, a, b) or a == b for a in one for b in other):
                return False
        is_confirmed |= all(given)
    files = [{file for test in each for file in test.files} for each in tests]
    return is_confirmed or not subject.isdigit() or bool(set.intersection(*files))
