"""What the decisions file keeps of the tests in a mail, also for version 1, which named none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from stagewise.documents.plan import plan_athletes
from stagewise.kinds import kind_of
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError
from stagewise.rendering.assets import Assets
from stagewise.rendering.chapter import AthleteTest
from stagewise.spec.decisions import AssumedTests, Log, MailedTest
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


def record_assumed_tests(study: Study, assets: Assets) -> None:
    """Makes the assumption last, so that a test which is added after the upgrade is new.

    Where that cannot be done yet, it is made anew on each run, which never repeats a mail.
    """
    path = study.spec.path
    with suppress(InputError):
        is_due = study.spec.log.mails_without_tests and not study.unreadable
        if is_due and assumed_tests(study, assets, read_log(path)):
            add_entries(path, lambda log: assumed_tests(study, assets, log))
