"""The review, for staff: what needs a decision first, then the tests in detail."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.lactate.methods.registry import canonical
from stagewise.analysis.lactate.results import TestResult
from stagewise.documents.commission import Commission
from stagewise.documents.job import Job
from stagewise.documents.page import Look, Page
from stagewise.documents.pdf import Source
from stagewise.figures.lactate.review import review_plot, row_height
from stagewise.spec.reports import ReviewReport
from stagewise.wording.lactate import review as words
from stagewise.wording.lactate.gaps import gaps
from stagewise.wording.lactate.names import lactate_finding, whose_test
from stagewise.wording.lactate.study import who_was_tested
from stagewise.wording.loads import Loads
from stagewise.wording.prose import TextTable

_MOST_LISTED = 200


def review_jobs(report: ReviewReport, commission: Commission) -> list[Job]:
    study = commission.study
    analysis = report.analysis or next(iter(study.spec.lactate_analyses))
    prepare = partial(
        prepare_review, commission.look, study.lactate(analysis), analysis, report.max_tests,
        commission.unreadable, commission.codes,
    )  # fmt: skip
    return [commission.one_document(prepare)]


def prepare_review(
    look: Look,
    result: LactateResult,
    name: str,
    max_tests: int,
    unreadable: Sequence[str],
    codes: Mapping[str, str],
) -> Callable[[], Source]:
    loads = Loads(result.settings.unit, look.say)
    results = [record.result for record in result.records]
    held = [each for each in results if any(f.level != "note" for f in each.findings)]
    shown, showable = _in_detail(result, max_tests)
    chosen = (canonical(result.settings.lt1), canonical(result.settings.lt2))
    overview = {
        "analysis": name,
        "who": who_was_tested(result, loads, dated=True),
        "unreadable": unreadable,
        "decisions": [words.decision(each, loads) for each in held[:_MOST_LISTED]],
        "further_decisions": max(len(held) - _MOST_LISTED, 0),
        "gaps": gaps(result, loads, None),
        "notes": _notes(result, loads),
        "tests_not_shown": showable - len(shown),
        "codes": sorted((code, subject) for subject, code in codes.items()),
    }
    return partial(_source, look, overview, shown, chosen, loads)


def _source(
    look: Look,
    overview: Mapping[str, object],
    shown: Sequence[TestResult],
    chosen: tuple[str, str],
    loads: Loads,
) -> Source:
    page = Page(look)
    plots = [review_plot(each, chosen, loads) for each in shown]
    tests: list[dict[str, Any]] = [
        {
            "title": words.title(each.test),
            "held": each.status == "review",
            "outcome": words.outcome(each, loads),
            "figure": page.picture(plot),
            "methods": words.method_rows(each, chosen, loads),
            "row_height": row_height(len(words.ranked(each))),
            "fits": words.fits_table(each, loads),
            "left_out": words.left_out_table(each, loads),
            "remarks": words.remarks(each, loads),
            "private_note": each.test.private_note,
        }
        for each, plot in zip(shown, plots, strict=True)
    ]
    return page.fill("review.html", {**overview, "tests": tests})


def _in_detail(result: LactateResult, most: int) -> tuple[list[TestResult], int]:
    """Held tests first, then by athlete. Where not all fit, each athlete's latest are kept."""
    candidates = [
        (each.status != "review", len(records) - index, each)
        for records in result.athletes.values()
        for index, each in enumerate(record.result for record in records)
        if each.status in ("ok", "review")
    ]
    kept = sorted(range(len(candidates)), key=lambda n: candidates[n][:2])[:most]
    return [candidates[n][2] for n in sorted(kept, key=lambda n: (candidates[n][0], n))], len(
        candidates
    )


def _notes(result: LactateResult, loads: Loads) -> TextTable:
    """A row for each test, but tests with the very same notes share one."""
    say = loads.say
    notes: dict[str, list[str]] = defaultdict(list)
    for finding in result.findings:
        if finding.level == "note":
            notes[whose_test(finding.subject or "", finding.test)].append(
                lactate_finding(finding, loads)
            )
    for test in (record.result.test for record in result.records):
        if test.private_note:
            private = say("Private note: {note}", note=test.private_note)
            notes[whose_test(test.subject, test.test)].append(private)
    tests: dict[str, list[str]] = defaultdict(list)
    for name, texts in notes.items():
        tests[" ".join(texts)].append(name)
    rows = [[say.join(names, most=6), text] for text, names in tests.items()]
    more = say("findings.csv has {n} more.", n=len(rows) - _MOST_LISTED)
    header, note = [say("Test"), say("Note")], more if len(rows) > _MOST_LISTED else ""
    return TextTable("notes", say("Notes"), header, rows[:_MOST_LISTED], note, text_columns=2)
