"""Each athlete's chapter, made from that athlete's records and no one else's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain, repeat

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.history import Record, latest_index
from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.compute.zoning import Border
from stagewise.analyses.lactate.reports.athlete_pages import AthletePages, athlete_pages
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.content import content_hash
from stagewise.rendering.chapter import AthleteTest, Chapter, Stated
from stagewise.text.file_names import test_stem
from stagewise.text.language import Language
from stagewise.text.loads import Loads

# A report for each test is given the first test and this many in full: more than its curves
# and tables show. Otherwise the work would grow with the square of an athlete's tests.
_RECENT = 11
_MOST_ZONES = 8


def athlete_test(result: TestResult) -> AthleteTest:
    test = result.test
    return AthleteTest(
        test.test,
        test.date,
        has_result=result.status == "ok",
        needs_person=result.status == "review" or any(f.level == "failed" for f in result.findings),
        is_left_out=test.excluded is not None,
        name=test.name,
        birth_date=test.birth_date,
        email=test.email,
        files=tuple(test.files),
        readings=tuple((s.intensity, s.lactate) for s in (test.undecided or test).samples),
    )


def stated(record: Record, loads: Loads) -> Iterator[Stated]:
    """The load and heart rate of both thresholds and of each border between zones."""
    say, unit = loads.say, loads.unit
    points: list[Threshold | Border] = [record.result.lt1, record.result.lt2]
    points += record.zoning.borders
    for (key, name, rate), point in zip(_names(say), chain(points, repeat(Border())), strict=False):
        is_threshold = isinstance(point, Threshold)
        yield Stated(f"{key}@{unit}", name, point.intensity, loads.with_unit, is_threshold)
        yield Stated(f"{key}_heart_rate@{unit}", rate, point.heart_rate, say.number)


@lru_cache(maxsize=4)
def _names(say: Language) -> list[tuple[str, str, str]]:
    """Of both thresholds and every border: its key, its name, and that of its heart rate."""
    names = {"lt1": "LT1", "lt2": "LT2"}
    names |= {f"zone_{n}": say("Top of zone {n}", n=n) for n in range(1, _MOST_ZONES)}
    return [(key, name, say("{name}, heart rate", name=name)) for key, name in names.items()]


def chapters(
    analysis: str, result: LactateResult, subjects: Iterable[str], say: Language
) -> dict[str, Chapter]:
    # A worker is sent these settings with every job, so they must not grow with the squad.
    settings = result.settings.for_any_athlete()
    shared, found = content_hash(settings), {}
    for subject in subjects:
        records = result.athletes[subject]
        # Who this is, or whether it is anybody, may be the very thing in doubt.
        if not all(record.result.test.is_held for record in records):
            latest = records[latest_index(records)].result.test.stroke
            strokes = dict.fromkeys([latest, *(record.result.test.stroke for record in records)])
            shown = [_pages(analysis, settings, records, stroke) for stroke in strokes]
            found[subject] = _of_strokes([_chapter(each, shared, say) for each in shown])
    return found


def _pages(
    analysis: str, settings: LactateSettings, records: Sequence[Record], stroke: str | None
) -> AthletePages:
    own = tuple(record for record in records if record.result.test.stroke == stroke)
    return AthletePages(analysis, settings, own, latest_index(own))


def _of_strokes(by_stroke: Sequence[Chapter]) -> Chapter:
    """The chapter on the latest test's stroke. Reports for each test cover every stroke."""
    first, *others = by_stroke
    if not others:
        return first
    return replace(
        first,
        name=next(filter(None, (chapter.name for chapter in by_stroke)), None),
        by_test=lambda: (
            each for chapter in by_stroke if chapter.by_test for each in chapter.by_test()
        ),
    )


def _chapter(whole: AthletePages, settings_hash: str, say: Language) -> Chapter:
    @cache
    def hashes() -> tuple[dict[int, str], list[str]]:
        """Of each record by its `id`, and of each test with a result."""
        results = {id(record.result): content_hash(record.result) for record in whole.records}
        records = {id(record): content_hash(record, known=results) for record in whole.records}
        return records, [results[id(each)] for each in whole.usable]

    def content(shown: AthletePages) -> str:
        records, course = hashes()
        so_far = course[: len(shown.outlines or shown.usable)]
        return content_hash(settings_hash, shown.at, so_far, shown.records, known=records)

    def chapter(shown: AthletePages) -> Chapter:
        names = [record.result.test.name for record in shown.records[: shown.at + 1]]
        return Chapter(
            [athlete_test(record.result) for record in shown.records],
            next(filter(None, reversed(names)), None),
            partial(content, shown),
            partial(athlete_pages, shown),
        )

    if [record.result.test.test for record in whole.records] == [""]:
        return chapter(whole)
    return replace(
        chapter(whole),
        by_test=lambda: ((stem, chapter(each)) for stem, each in _each_test(whole, say)),
    )


def _each_test(whole: AthletePages, say: Language) -> Iterator[tuple[str, AthletePages]]:
    labels: dict[str, list[str]] = defaultdict(list)
    usable: list[Record] = []
    course = whole.course(say)
    for record in whole.records:
        result, earlier = record.result, _looked_back_on(usable)
        alike = labels[result.test.test.casefold()]
        if result.status == "ok":
            usable.append(record)
        if result.status != "absent" and not result.test.is_held:
            records, so_far = [*earlier, record], course[: len(usable)]
            known = replace(whole, records=records, at=len(earlier), outlines=so_far)
            yield test_stem(result.test.test, alike), known
        alike.append(result.test.test)


def _looked_back_on(usable: Sequence[Record]) -> list[Record]:
    """Tests with gas values have a table of their own, and may be few and far between."""
    with_gas = [record for record in usable if record.result.gas]
    kept = {id(r) for records in (usable, with_gas) for r in (*records[:1], *records[-_RECENT:])}
    return [record for record in usable if id(record) in kept]
