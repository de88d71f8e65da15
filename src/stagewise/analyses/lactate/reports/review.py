"""The review, for staff: what needs a decision first, then the tests, in detail or in a line."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult
from stagewise.analyses.lactate.figures.review import review_plot, row_height
from stagewise.analyses.lactate.wording import review as words
from stagewise.analyses.lactate.wording.changes import asterisk_note
from stagewise.analyses.lactate.wording.decisions import decisions, lists_to_paste
from stagewise.analyses.lactate.wording.findings import for_review
from stagewise.analyses.lactate.wording.gaps import gaps
from stagewise.analyses.lactate.wording.names import whose_test
from stagewise.analyses.lactate.wording.study import who_was_tested
from stagewise.protocol import ReportRequest
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source, one_pdf
from stagewise.result import Finding
from stagewise.spec.reports import ReviewReport
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_MOST_LISTED = 200


def review_jobs(
    name: str, result: LactateResult, report: ReviewReport, request: ReportRequest
) -> list[Job]:
    path = f"{request.name}.pdf"
    return [Job(path, one_pdf(path, partial(_source, name, result, report, request)))]


def _source(
    name: str, result: LactateResult, report: ReviewReport, request: ReportRequest
) -> Source:
    look, page = request.look, Page(request.look)
    loads = Loads(result.settings.unit, look.say)
    waiting = decisions(result, loads)
    show_all = report.show == "all" or not _has_place_for_lines(look)
    wanted = _wanted_in_detail(result, show_all=show_all)
    shown = _most_urgent(wanted, report.max_tests)
    in_detail = set(map(id, shown))
    others = [] if show_all else [r.result for r in result.records if id(r.result) not in in_detail]
    methods = (canonical(result.settings.lt1), canonical(result.settings.lt2))
    doubts = [finding for record in result.records for finding in record.findings]
    codes_of_doubts = {finding.code for finding in doubts}
    notes = [f for f in result.findings if f.level == "note" and f.code not in codes_of_doubts]
    context = {
        "analysis": name,
        "who": who_was_tested(result, loads, dated=True),
        "unreadable": request.unreadable,
        "decisions": waiting[:_MOST_LISTED],
        "further_decisions": max(len(waiting) - _MOST_LISTED, 0),
        "to_paste": lists_to_paste(waiting[:_MOST_LISTED], result),
        "doubtful": _by_test(
            look.say("Changes that cannot be judged"), _worded(doubts, loads), loads
        ),
        "gaps": gaps(result, loads),
        "notes": _by_test(
            look.say("Notes"), _worded(notes, loads) + _private(result, loads), loads
        ),
        "tests_not_shown": sum(_has_curve(r.result) for r in result.records) - len(shown),
        "tests_over_limit": len(wanted) - len(shown),
        "other_tests": [words.one_line(each, loads) for each in others],
        "other_tests_note": asterisk_note(others, loads.say),
        "codes": sorted((code, subject) for subject, code in request.codes.items()),
        "tests": [_detail(page, each, methods, loads) for each in shown],
    }
    return page.fill("review.html", context)


def _detail(
    page: Page, result: TestResult, methods: tuple[str, str], loads: Loads
) -> dict[str, object]:
    test = result.test
    chosen = (test.lt1_method or methods[0], test.lt2_method or methods[1])
    return {
        "title": words.title(test),
        "held": result.status == "review",
        "outcome": words.outcome(result, loads),
        "labelled_figure": page.picture(review_plot(result, chosen, loads, labelled=True)),
        "figure": page.picture(review_plot(result, chosen, loads, labelled=False)),
        "methods": words.method_rows(result, chosen, loads),
        "row_height": row_height(len(words.ranked(result))),
        "fits": words.fits_table(result, loads),
        "left_out": words.left_out_table(result, loads),
        "remarks": words.remarks(result, loads),
        "private_note": test.private_note,
    }


def _has_place_for_lines(look: Look) -> bool:
    """A lab's own review.html that prints no `other_tests` would lose most tests unnoticed."""
    own = look.assets.own.get("review.html")
    return own is None or b"other_tests" in own or b"stagewise/review.html" in own


def _has_curve(result: TestResult) -> bool:
    return result.status in ("ok", "review") and not result.test.is_held


def _wanted_in_detail(result: LactateResult, *, show_all: bool) -> list[tuple[int, TestResult]]:
    """All tests or the noted ones, each with how many later ones its athlete has."""
    named = {(finding.subject, finding.test) for finding in result.findings}
    return [
        (len(records) - number, each)
        for records in result.athletes.values()
        for number, each in enumerate((record.result for record in records), start=1)
        if _has_curve(each)
        and (show_all or (each.test.subject, each.test.test) in named or _noted(each))
    ]


def _noted(result: TestResult) -> bool:
    """Whether a test without a finding is held, or was touched by staff."""
    test = result.test
    return bool(
        result.status == "review"
        or test.private_note
        or test.accepted is not None
        or test.lt1_method
        or test.lt2_method
        or any(sample.excluded for sample in test.samples)
        or any(each.method == BY_HAND for each in result.anchors.values())
    )


def _most_urgent(wanted: Sequence[tuple[int, TestResult]], most: int) -> list[TestResult]:
    """Held tests, then the rest by athlete. Where not all fit, each athlete's latest are kept."""
    ranks = [(each.status != "review", later) for later, each in wanted]
    kept = sorted(range(len(wanted)), key=ranks.__getitem__)[:most]
    return [wanted[n][1] for n in sorted(kept, key=lambda n: (ranks[n][0], n))]


def _worded(findings: Sequence[Finding], loads: Loads) -> list[tuple[str, str]]:
    return [(whose_test(f.subject or "", f.test), for_review(f, loads)) for f in findings]


def _private(result: LactateResult, loads: Loads) -> list[tuple[str, str]]:
    return [
        (whose_test(test.subject, test.test), loads.say("Private note: {note}", note=note))
        for test in (record.result.test for record in result.records)
        if (note := test.private_note)
    ]


def _by_test(title: str, remarks: Sequence[tuple[str, str]], loads: Loads) -> TextTable:
    """A row for each test, but tests with the very same remarks share one."""
    say = loads.say
    notes: dict[str, list[str]] = defaultdict(list)
    for name, text in remarks:
        notes[name].append(text)
    tests: dict[str, list[str]] = defaultdict(list)
    for name, texts in notes.items():
        tests[" ".join(texts)].append(name)
    rows = [[say.join(names, most=6), text] for text, names in tests.items()]
    more = say("findings.csv has {n} more.", n=len(rows) - _MOST_LISTED)
    header, note = [say("Test"), say("Note")], more if len(rows) > _MOST_LISTED else ""
    return TextTable("notes", title, header, rows[:_MOST_LISTED], note, text_columns=2)
