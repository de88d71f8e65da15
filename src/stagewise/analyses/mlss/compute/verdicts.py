"""Whether a bout was steady, by Beneke's (2003) criterion, and whether it can be believed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from stagewise.analyses.mlss.reading import Bout, Reading

FIRST_MINUTE, LAST_MINUTE, MOST_RISE = 10, 30, 1.0
# A sample this many minutes early or late still stands for its minute.
_LATE = 1
# mmol/L. Meters read no lower, and nobody carries on for minutes above this.
_POSSIBLE = 0.3, 25
# Once under way, lactate does not change by this factor between two samples. A lost point does.
_SLIP = 3
# So many bouts that all end at the same early minute are a protocol, and no coincidence.
_ENOUGH_TO_BE_PLANNED = 3

Verdict = Literal["steady", "rose", "stopped", "review", "excluded"]


@dataclass(frozen=True)
class Judged:
    bout: Bout
    verdict: Verdict
    first: float | None = None
    """Lactate at minute 10."""
    last: float | None = None
    """Lactate at minute 30."""

    @property
    def rise(self) -> float | None:
        # In binary, 4.4 - 3.4 is more than 1.
        return round(self.last - self.first, 6) if self.first and self.last else None

    @property
    def minutes(self) -> float:
        """When the last sample was taken."""
        return max((each.minute for each in measured(self.bout)), default=0)


def measured(bout: Bout) -> list[Reading]:
    return [each for each in bout.readings if each.lactate is not None]


def judge_all(bouts: Sequence[Bout]) -> list[Judged]:
    judged = [_judge(bout) for bout in bouts]
    counted = [each for each in judged if each.verdict in ("steady", "rose", "stopped")]
    ends = {(each.verdict, each.minutes) for each in counted}
    if len(counted) < _ENOUGH_TO_BE_PLANNED or len(ends) > 1 or counted[0].verdict != "stopped":
        return judged
    message = (
        f"Every bout ends at minute {counted[0].minutes:g}, as if by plan, and a steady state "
        f"shows only at minute {LAST_MINUTE}. Correct `minute`, or add the later samples."
    )
    return [
        _doubted(each.bout, measured(each.bout)[-1], message) if each.verdict == "stopped" else each
        for each in judged
    ]


def _judge(bout: Bout) -> Judged:
    if bout.is_left_out or bout.problems:
        return Judged(bout, "excluded" if bout.is_left_out else "review")
    samples = measured(bout)
    if odd := _implausible(samples):
        message = f"{odd.lactate:g} mmol/L does not fit this bout. Correct or empty the cell."
        return _doubted(bout, odd, message)
    first, last = _lactate_at(samples, FIRST_MINUTE), _lactate_at(samples, LAST_MINUTE)
    if (rise := Judged(bout, "steady", first, last).rise) is not None:
        return Judged(bout, "steady" if rise <= MOST_RISE else "rose", first, last)
    empty = [each for each in bout.readings if each.minute > samples[-1].minute]
    within = [
        s.lactate or 0 for s in samples if FIRST_MINUTE - _LATE <= s.minute <= LAST_MINUTE + _LATE
    ]
    has_risen = bool(within) and round(within[-1] - within[0], 6) > MOST_RISE
    # One empty row at the end may be a lost sample. Several are the rest of a printed form.
    if 0 < samples[-1].minute < LAST_MINUTE - _LATE and (has_risen or len(empty) != 1):
        return Judged(bout, "stopped", first)
    if has_risen:
        return Judged(bout, "rose", first, last)
    missing = LAST_MINUTE if first else FIRST_MINUTE
    message = f"This bout has no sample at minute {missing}. Fill it in, or `exclude` the bout."
    if first and empty:
        message += " If the athlete gave up before then, delete the empty row."
    return _doubted(bout, min(bout.readings, key=lambda r: abs(r.minute - missing)), message)


def _doubted(bout: Bout, reading: Reading, message: str) -> Judged:
    return Judged(bout.doubted(reading.place, message), "review")


def _lactate_at(samples: Sequence[Reading], minute: float) -> float | None:
    nearest = min(samples, key=lambda each: abs(each.minute - minute))
    return nearest.lactate if abs(nearest.minute - minute) <= _LATE else None


def _implausible(samples: Sequence[Reading]) -> Reading | None:
    low, high = _POSSIBLE
    for each in samples:
        if not low <= (each.lactate or 0) <= high:
            return each
    under_way = [s for s in samples if FIRST_MINUTE - _LATE <= s.minute <= LAST_MINUTE + _LATE]
    for before, after in pairwise(under_way):
        if not 1 / _SLIP < (after.lactate or 0) / (before.lactate or 1) < _SLIP:
            usual = sorted(s.lactate or 0 for s in under_way)[len(under_way) // 2]
            return max(before, after, key=lambda s: abs((s.lactate or 0) - usual))
    return None
