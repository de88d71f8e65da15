"""Records a person's word on a mail: it has arrived, is to go again, or needs no correction."""

from collections.abc import Iterator, Sequence

from stagewise.mail.register import State
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import Log, Mailing


def mark(
    reports: Reports, again: Sequence[str], delivered: Sequence[str], no_correction: Sequence[str]
) -> int:
    """Each list holds athletes' ids. Gives the number of entries."""
    marks: list[Mailing] = []
    asked = (again, _again), (delivered, _delivered), (no_correction, _no_correction)

    def choose(log: Log) -> list[Mailing]:
        reports.follow(reports.analysed, log, ())
        mailed = {mail.subject for mail in reports.register.latest}
        reports.check(each for each in [*again, *delivered, *no_correction] if each not in mailed)
        for subjects, entries in asked:
            marks.extend(
                e for subject in dict.fromkeys(subjects) for e in entries(reports, subject)
            )
        return marks

    log = add_entries(reports.analysed.study.spec.path, choose)
    reports.follow(reports.analysed, log, ())
    return len(marks)


def _again(reports: Reports, subject: str) -> Iterator[Mailing]:
    """Of an athlete's several reports, those that may have gone are meant, if there are any."""
    if in_doubt := _in_doubt(reports, subject):
        yield from (mail.settled("send_again") for mail in in_doubt)
    elif not _in_state(reports, subject, "approved", "address"):
        gone = _in_state(reports, subject, "sent", "changed")[-1:]
        if not (gone and gone[0].is_covered_by(reports.register.standing(gone[0]).approval)):
            raise _not_approved(subject)
        yield gone[0].mailing("send_again")


def _delivered(reports: Reports, subject: str) -> list[Mailing]:
    own = (mail for mail in reports.register.latest if mail.subject == subject)
    drafted = [mail.settled("delivered") for mail in own if mail.did == "drafted"]
    marks = (
        [mail.settled("delivered") for mail in _in_doubt(reports, subject)]
        or [r.mailing("delivered") for r in _in_state(reports, subject, "approved", "address")]
        or drafted
    )
    if not (marks or _in_state(reports, subject, "sent", "changed")):
        raise _not_approved(subject)
    return marks


def _no_correction(reports: Reports, subject: str) -> Iterator[Mailing]:
    """Also calls off one that was approved and has not gone."""
    for report in _in_state(reports, subject, "changed", "lapsed", "address", "approved"):
        if not reports.register.standing(report).is_new:
            yield report.mailing("no_correction")


def _in_doubt(reports: Reports, subject: str) -> list[Mailing]:
    mails = reports.register.mails_of(subject, reports.of(subject))
    return [mail for mail in mails if mail.did == "sending"]


def _in_state(reports: Reports, subject: str, *states: State) -> list[Report]:
    return [r for r in reports.of(subject) if reports.register.standing(r).state in states]


def _not_approved(subject: str) -> InputError:
    message = (
        f"The report of '{subject}' is not approved as it stands. Approve it first, with --subject."
    )
    return InputError(Problem(None, message))
