"""A study's findings, put into words for the terminal and run.json."""

from collections.abc import Iterator

from stagewise.documents.appendix.choices import unknown_choices
from stagewise.kinds import kind_of
from stagewise.output.record import Notice, Unreadable
from stagewise.problems import Place
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import missing_problem
from stagewise.study import Study


def notices(study: Study) -> Iterator[Notice]:
    if study.spec.log.missing:
        lost = missing_problem(study.spec.path, study.spec.log)
        yield Notice("review", "missing_entries", lost.message, _text(lost.place))
    yield from _lost_decisions(study)
    for note in study.notes:
        yield Notice("note", "data", note.message, _text(note.place))
    for analysis, result in study.results.items():
        for finding in result.findings:
            yield Notice(
                level=finding.level,
                code=finding.code,
                message=kind_of(result.settings).staff_text(result, finding),
                place=_text(finding.place),
                analysis=analysis,
                subject=finding.subject,
                test=finding.test,
            )


def _lost_decisions(study: Study) -> Iterator[Notice]:
    """They hold nobody. While a file cannot be read, their tests may be in it."""
    by_test: dict[str, list[Decision]] = {}
    for each in () if study.unreadable else study.unanswered_decisions(study.spec.log):
        by_test.setdefault(f"{each.subject} {each.test}".strip(), []).append(each)
    for whose, own in by_test.items():
        message = (
            f"No test resembles {whose}, so these decisions have none: "
            f"{', '.join(f'{each.n} ({each.did})' for each in own)}. If it was removed on purpose, "
            f"run `stagewise decide {study.spec.path.name} --set-aside`. If not, give --keep N "
            "with --subject and --test, or --undo N."
        )
        yield Notice("review", "lost_decision", message, _text(own[0].place()))


def report_mistakes(study: Study) -> Iterator[Notice]:
    """Those that would fail a document, and can be seen without making it."""
    for report in study.spec.chosen_reports().values():
        for problem in unknown_choices(report, study) if report.kind == "appendix" else ():
            yield Notice("failed", "report", problem.message, _text(problem.place))


def unreadable_files(study: Study) -> Iterator[Unreadable]:
    for problem in study.unreadable:
        assert problem.place
        yield Unreadable(problem.place.file, str(problem))


def _text(place: Place | None) -> str | None:
    return str(place) if place else None
