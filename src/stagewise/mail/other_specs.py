"""The mails that a copy of the spec, or another spec in its folder, has sent of the same tests."""

from collections.abc import Iterable, Iterator

from stagewise.mail.history import is_same_test
from stagewise.output.mailed_tests import readings_text
from stagewise.spec.decisions import AssumedTests, Log, Mailing
from stagewise.study import Study


def mails_with_tests(log: Log, assumed: Iterable[AssumedTests] = ()) -> list[Mailing]:
    """The log's own, with those of version 1 about the tests that they are taken for."""
    tests = {each.entry: each.tests for each in reversed([*log.in_force(AssumedTests), *assumed])}
    return [
        mail.model_copy(update={"tests": tests[mail.n]}) if mail.n in tests else mail
        for mail in log.in_force(Mailing)
    ]


def mails_of_others(others: Iterable[Log], log: Log, study: Study) -> Iterator[Mailing]:
    """Each with only the tests that this study has too. An id alone may be someone else's."""
    for other in others:
        mails = [mail for mail in mails_with_tests(other) if mail.id not in log.known_ids]
        latest = {(mail.subject, mail.report): mail for mail in mails}
        for mail in mails:
            # One that may have gone is settled where it was sent, and must not go from here.
            if mail.did == "sending" and latest[mail.subject, mail.report] is mail:
                mail = mail.settled("sent")
            own = [
                readings_text(test)
                for analysis in (study.spec.athlete_analyses if mail.has_gone else ())
                for test in study.athlete_tests.get((analysis, mail.subject), ())
            ]
            shared = (t for t in mail.tests or () if any(is_same_test(t.readings, r) for r in own))
            if tests := tuple(shared):
                yield mail.model_copy(update={"tests": tests})
