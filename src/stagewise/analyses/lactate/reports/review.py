"""The review, for staff: what needs a decision first, then the tests in detail."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.review import review_plot, row_height
from stagewise.analyses.lactate.wording import review as words
from stagewise.analyses.lactate.wording.decisions import decisions, lists_to_paste
from stagewise.analyses.lactate.wording.findings import for_review
from stagewise.analyses.lactate.wording.gaps import gaps
from stagewise.analyses.lactate.wording.names import whose_test
from stagewise.analyses.lactate.wording.study import who_was_tested
from stagewise.content import content_hash
from stagewise.documents.commission import Commission
from stagewise.rendering.job import Job, TwoSteps
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source
from stagewise.rendering.pieces import Pieced
from stagewise.result import Finding
from stagewise.spec.reports import ReviewReport
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_MOST_LISTED = 200
# Three pages. A corrected sample costs one piece, and each piece embeds the fonts again.
_TESTS_IN_A_PIECE = 6
_TESTS_IN_THE_FRONT = 2


def review_jobs(report: ReviewReport, commission: Commission) -> list[Job]:
    path = f"{commission.name}.pdf"
    return [Job(path, TwoSteps(partial(_prepare, path, report, commission)))]


def _prepare(path: str, report: ReviewReport, commission: Commission) -> Pieced:
    look, study = commission.look, commission.study
    name = report.analysis or next(iter(study.spec.lactate_analyses))
    result = study.lactate(name)
    loads = Loads(result.settings.unit, look.say)
    waiting = decisions(result, loads)
    shown, showable = _in_detail(result, report.max_tests)
    methods = (canonical(result.settings.lt1), canonical(result.settings.lt2))
    doubts = [finding for record in result.records for finding in record.findings]
    codes_of_doubts = {finding.code for finding in doubts}
    notes = [f for f in result.findings if f.level == "note" and f.code not in codes_of_doubts]
    overview = {
        "analysis": name,
        "who": who_was_tested(result, loads, dated=True),
        "unreadable": commission.unreadable,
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
        "tests_not_shown": showable - len(shown),
        "codes": sorted((code, subject) for subject, code in commission.codes.items()),
    }
    # A lab's own templates may lay the pages out in any way, so such a review is made whole.
    restyled = any(file.endswith((".html", ".css")) for file in look.assets.own)
    first, *later = _batches(shown)
    if restyled or len(shown) <= 3 * _TESTS_IN_A_PIECE:
        first, later = list(chain(first, *later)), []
    source = partial(_source, look, methods, loads)
    pieces = {}
    for batch in later:
        staff_text = [(each.test.private_note, words.remarks(each, loads)) for each in batch]
        key = content_hash(look.lab, look.language, loads.unit, methods, batch, staff_text)
        pieces[key] = partial(source, "review-continued.html", {}, batch)
    return Pieced(path, partial(source, "review.html", overview, first), pieces)


def _batches(shown: Sequence[TestResult]) -> list[list[TestResult]]:
    """Held tests come first. They leave gaps, so that settling one moves no other test."""

    def cut(tests: Sequence[TestResult]) -> list[Sequence[TestResult]]:
        starts = range(_TESTS_IN_THE_FRONT, len(tests), _TESTS_IN_A_PIECE)
        return [tests[:_TESTS_IN_THE_FRONT], *(tests[n : n + _TESTS_IN_A_PIECE] for n in starts)]

    held = [list(batch) for batch in cut([each for each in shown if each.status == "review"])]
    others = [[each for each in batch if each.status != "review"] for batch in cut(shown)]
    held[-1] += others.pop(0)
    return [*held, *filter(None, others)]


def _source(
    look: Look,
    methods: tuple[str, str],
    loads: Loads,
    template: str,
    overview: Mapping[str, object],
    shown: Sequence[TestResult],
) -> Source:
    page = Page(look)
    tests = [_detail(page, each, methods, loads) for each in shown]
    return page.fill(template, {**overview, "tests": tests})


def _detail(
    page: Page, result: TestResult, methods: tuple[str, str], loads: Loads
) -> dict[str, object]:
    """It depends on no other test, so that it stays as it is when they change."""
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


def _in_detail(result: LactateResult, most: int) -> tuple[list[TestResult], int]:
    """By athlete. Where not all fit, held tests and then each athlete's latest are kept."""
    candidates = [
        (each.status != "review", len(records) - index, each)
        for records in result.athletes.values()
        for index, each in enumerate(record.result for record in records)
        if each.status in ("ok", "review") and not each.test.is_held
    ]
    kept = sorted(range(len(candidates)), key=lambda n: candidates[n][:2])[:most]
    return [candidates[n][2] for n in sorted(kept)], len(candidates)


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
