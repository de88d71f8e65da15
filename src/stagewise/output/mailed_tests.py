"""What the decisions file keeps of the tests in a mail, and assumes where nobody said.

A mail of version 1 named no test, and an `accept` entry need name no doubt.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from stagewise.documents.plan import plan_athletes
from stagewise.kinds import kind_of
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError
from stagewise.rendering.assets import Assets
from stagewise.rendering.chapter import AthleteTest
from stagewise.spec.decisions import AssumedDoubts, AssumedTests, Log, LogEntry, MailedTest
from stagewise.spec.decisions_file import read_log
from stagewise.study import Study
from stagewise.text.language import language

_KIND_IN_VERSION_1 = "lactate"


def readings_text(test: AthleteTest) -> str:
    return " ".join(f"{at or 0:g}:{value:g}" for at, value in test.readings if value is not None)


def mailed_tests(
    study: Study, subject: str, tests: Mapping[str, Sequence[AthleteTest]]
) -> tuple[MailedTest, ...]:
    """Each analysis's latest test keeps all its results, and the others those still shown."""
    mailed = []
    for analysis, own in tests.items():
        result = study.results[analysis]
        latest = next((test for test in reversed(own) if test.has_result), None)
        for test in own:
            kind = kind_of(result.settings)
            stated = kind.stated(result, subject, test.label, language()) if test.has_result else ()
            stated = [each for each in stated if test is latest or each.outlasts_retest]
            mailed.append(
                MailedTest(
                    analysis=analysis,
                    label=test.label,
                    date=str(test.date or ""),
                    readings=readings_text(test),
                    results={each.key: each.value for each in stated if each.value is not None},
                )
            )
    return tuple(mailed)


def assumed_tests(study: Study, assets: Assets, log: Log) -> list[AssumedTests]:
    """For each mail of version 1: the athlete's tests that exist and are not dated after it."""
    assumed = []
    for mail in log.mails_without_tests:
        results = {
            name: result
            for name, result in study.results.items()
            if result.settings.kind == _KIND_IN_VERSION_1
            and mail.subject in kind_of(result.settings).athletes(result)
        }
        # In another analysis, the same id may be someone else.
        jobs = plan_athletes(study, assets, [mail.subject]) if len(results) > 1 else ()
        analyses = next((list(job.tests) for job in jobs if job.path == mail.report), results)
        tests = {
            name: [
                test
                for test in kind_of(results[name].settings).tests_of(results[name], mail.subject)
                if not (test.date and mail.when and str(test.date) > mail.when[:10])
                and any(value is not None for _, value in test.readings)
            ]
            for name in analyses
            if name in results
        }
        if tests:
            assumed.append(
                AssumedTests(entry=mail.n, tests=mailed_tests(study, mail.subject, tests))
            )
    return assumed


def _assumed_doubts(study: Study, log: Log) -> list[AssumedDoubts]:
    names = list(study.spec.athlete_analyses)
    return [
        entry
        for name in names
        for entry in kind_of(study.spec.analyses[name]).unlisted_doubts(name, study.results[name])
        if (entry.subject, entry.test) not in log.doubts_for(name, names)
    ]


def record_assumptions(study: Study, assets: Assets) -> None:
    """Makes both assumptions last, so that a later test is a new mail and a later doubt holds.

    Where that cannot be done yet, they are made anew on each run, which never repeats a mail.
    """

    def entries(log: Log) -> list[LogEntry]:
        is_due = log.mails_without_tests and not study.unreadable
        return [
            *(assumed_tests(study, assets, log) if is_due else ()),
            *_assumed_doubts(study, log),
        ]

    with suppress(InputError):
        if entries(read_log(study.spec.path)):
            add_entries(study.spec.path, entries)
