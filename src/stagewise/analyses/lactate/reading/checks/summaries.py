"""Tests that are no athlete's, but the means or medians of others."""

from collections.abc import Iterator, Sequence

from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest
from stagewise.data.cells import as_text, fold
from stagewise.data.doubts import Doubt
from stagewise.data.summaries import LAST_ROWS, SCROLLED_ROWS, summaries
from stagewise.data.vocabulary import AVERAGE_ROWS
from stagewise.problems import Problem


def summary_tests(
    tests: Sequence[StepTest], group: str | None
) -> Iterator[tuple[StepTest, Doubt | None]]:
    """Each test that sums up others on its sheet, without a doubt where its id says so too."""
    sheets: dict[object, list[StepTest]] = {}
    for test in tests:
        if len(test.samples) >= LEAST_SAMPLES:
            sheets.setdefault((test.place.file, test.place.sheet), []).append(test)
    for own in sheets.values():
        for test, sign in _on_sheet(own, group):
            why = "is named like a summary" if sign == "name" else "holds the means of other tests"
            message = (
                f"'{test.subject}' {why}. If it is no athlete, remove it, or leave it out with "
                "`where` in the data set. If it is one, `accept` the test."
            )
            doubt = Doubt("row_of_means", Problem(test.place, message))
            yield test, None if sign == "both" else doubt


def _on_sheet(tests: list[StepTest], group: str | None) -> list[tuple[StepTest, str]]:
    def readings(at: int) -> dict[float, float]:
        """From the highest load down, as athletes differ most there."""
        return {
            s.intensity: s.lactate for s in tests[at].samples[::-1] if s.intensity and s.lactate
        }

    levels = [(t.test, (t.test, as_text(t.columns[group][0]) if group else "")) for t in tests]
    ends = {key: at for at, keys in enumerate(levels) for key in keys}.values()
    placed = {0, *ends, *range(len(tests))[-LAST_ROWS:], *range(len(tests))[:SCROLLED_ROWS]}
    ids = [test.subject for test in tests]
    # Whatever else it says, "Mean juniors" is nobody's name.
    signs = {at: "name" for at, text in enumerate(ids) if AVERAGE_ROWS & set(fold(text).split())}
    signs |= dict(summaries(ids, readings, levels.__getitem__, placed))
    return [(tests[at], sign) for at, sign in signs.items()]
