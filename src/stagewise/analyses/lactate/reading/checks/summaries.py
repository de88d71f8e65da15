"""Tests that are no athlete's, but the means or medians of others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest
from stagewise.data.averages import BEYOND_CHANCE, chance_of_match
from stagewise.data.cells import as_text, fold
from stagewise.data.doubts import Doubt
from stagewise.data.vocabulary import AVERAGE_ROWS, SHORT_SUMMARY_ROWS, SUMMARY_ROWS, WORD
from stagewise.problems import Problem

Readings = dict[float, float]
"""Lactate by load."""

# Comparing each test with all above it would take time by the square of their number. So a test is
# compared with a block if it is named like a summary, ends the block, or stands under a small one.
_SMALL_BLOCK, _NEAR = 60, 6
_NO_DIGITS = str.maketrans("0123456789", " " * 10)


def summaries(
    tests: Sequence[StepTest], group: str | None
) -> Iterator[tuple[StepTest, Doubt | None]]:
    """Each test that sums up others, without a doubt where its id and its values both say so.

    `tests` are in the order of the file. A summary stands under its block, or above all.
    """
    blocks_of = [_blocks_of(test, group) for test in tests]
    last_of = {key: at for at, keys in enumerate(blocks_of) for key in keys}
    blocks: dict[object, list[int]] = defaultdict(list)
    readings = cache(lambda at: _readings(tests[at]))

    def chance_in(at: int, block: list[int]) -> float:
        return _chance(readings(at), list(map(readings, block)))

    follows_summary = False
    for at, (test, keys) in enumerate(zip(tests, blocks_of, strict=True)):
        word, chance = _summary_word(test.subject.translate(_NO_DIGITS)), 1.0
        for key in keys:
            block = blocks[key]
            is_under = 0 < len(block) <= _SMALL_BLOCK and at - block[-1] <= _NEAR
            if word or is_under or last_of[key] - at < _NEAR:
                chance = min(chance, chance_in(at, block))
        is_mean = chance * len(tests) < BEYOND_CHANCE
        if word and len(readings(at)) < LEAST_SAMPLES:
            continue
        if chance < 1 and (word == "strong" or (word and is_mean)):
            yield test, None
        elif is_mean or word == "strong" or (word and follows_summary):
            yield test, _doubt(test, is_mean)
        else:
            follows_summary = False
            for key in keys:
                blocks[key].append(at)
            continue
        follows_summary, blocks[keys[-1]] = True, []
    if on_first_sheet := tests and blocks[blocks_of[0][0]]:
        first, *below = on_first_sheet
        if chance_in(first, below) * len(tests) < BEYOND_CHANCE:
            yield tests[first], _doubt(tests[first], is_mean=True)


def _blocks_of(test: StepTest, group: str | None) -> list[object]:
    """Its sheet's tests: all, those of its time, of its group then, and since the last summary."""
    sheet = test.place.file, test.place.sheet
    keys: list[object] = [sheet]
    if test.test:
        keys.append((sheet, test.test))
    if group:
        keys.append((sheet, test.test, as_text(test.columns[group][0])))
    return [*keys, (sheet,)]


def _readings(test: StepTest) -> Readings:
    """From the highest load down, as athletes differ most there."""
    return {
        s.intensity: s.lactate
        for s in reversed(test.samples)
        if s.intensity is not None and s.lactate is not None
    }


def _chance(readings: Readings, others: list[Readings]) -> float:
    """That an athlete would lie so near the others' means or medians. 1 if these do not."""
    if len(readings) < LEAST_SAMPLES or len(others) < 2:
        return 1
    decimals = 1 if all(round(value, 1) == value for value in readings.values()) else 2
    chance = chance_of_match(readings, others, decimals=decimals)
    return 1 if chance is None else chance


@lru_cache(maxsize=10_000)
def _summary_word(subject: str) -> str | None:
    """How surely an id names a summary: "Mean A" does, but "SD" and "Max" can be people."""
    words = WORD.findall(fold(subject))
    if " ".join(words) in SUMMARY_ROWS or (len(words) <= 4 and not SUMMARY_ROWS.isdisjoint(words)):
        return "weak" if AVERAGE_ROWS.isdisjoint(words) else "strong"
    return "weak" if words and words[0] in SHORT_SUMMARY_ROWS else None


def _doubt(test: StepTest, is_mean: bool) -> Doubt:
    sign = "holds the means or medians of other tests" if is_mean else "is named like a summary"
    message = (
        f"'{test.subject}' {sign}. If it is no athlete, remove it, or leave it out with `where` in "
        "the data set. If it is one, `accept` the test."
    )
    return Doubt("row_of_means", Problem(test.place, message))
