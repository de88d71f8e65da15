"""Numbers that are no amounts: the codes of categories, and those for a missing value."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from stagewise.data.cells import fold, split_unit
from stagewise.data.table import Column, Floats, means_column
from stagewise.result import CannotAnswerError
from stagewise.spec.model import Model
from stagewise.stats.outliers import far_ends

_MOST_CODES = 9
_MOST_NAMED_CODES = 30
# A count tails off: its highest value is rarer than this.
_RARE = 0.08
_CATEGORY = re.compile(
    r"id|code|kode|race|ethnic.*|site|cent(er|re)|zentrum|senter|clu?b|klubb|verein|team|lag|"
    r"school|schule|skole|country|land|region|sport|sportart|idrett|discipline|disziplin|position|"
    r"group|gruppe|type|typ|category|kategorie?|tester|rater|device|genotype|batch|cohort"
)
_AMOUNT = re.compile(
    r"n|count|number|num|anzahl|antall|per|age|alter|alder|years?|jahre?|år|months?|weeks?|wochen?|"
    r"uker?|days?|tage?|dager|hours?|h|stunden|timer|min|km|kg|mg|dose|dosis|sessions|einheiten|"
    r"økter|injuries|visits|score|rating|rpe|borg|baseline"
)
_MISSING_CODE = re.compile(r"-?(9{2,}(\.9+)?|9{2,}[78]|8{3,}|7{3,})|-[1789]|-(88|77|98)")


def is_named(column: Column, names: Sequence[str]) -> bool:
    return any(means_column(name, column.name) for name in names)


def require_amounts(
    column: Column, values: Floats, settings: Model, code: str = "looks_coded"
) -> None:
    """Refuses to fit a straight line to what may be codes, unless the spec asks for one."""
    if not is_named(column, settings.numeric) and _looks_coded(column, values[~np.isnan(values)]):
        listed = tuple(f"{value:.0f}" for value in np.unique(values[~np.isnan(values)]))
        raise CannotAnswerError(code, column=column.name, values=listed)


def is_headed_as_codes(column: Column) -> bool:
    words = _words(column)
    return any(map(_CATEGORY.fullmatch, words)) and not any(map(_AMOUNT.fullmatch, words))


def _words(column: Column) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(column.name))


def _looks_coded(column: Column, values: Floats) -> bool:
    """Two values are left alone: a line through them is the same as two categories."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 3 or (distinct % 1).any() or len(values) < 2 * len(distinct):
        return False
    if column.unit or split_unit(column.name)[1] or any(map(_AMOUNT.fullmatch, _words(column))):
        return False
    if is_headed_as_codes(column):
        return len(distinct) <= _MOST_NAMED_CODES
    is_count = distinct[0] == 0 and counts[-1] < _RARE * len(values)
    is_numbering = distinct[0] in (0, 1) and distinct[-1] <= min(_MOST_CODES, len(distinct) + 1)
    return bool(is_numbering and not is_count)


def missing_codes(values: Floats) -> Iterator[float]:
    """The values that look like a code for a missing value, however many rows hold them."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_usual = np.array([bool(_MISSING_CODE.fullmatch(f"{v:g}")) for v in distinct], dtype=bool)
    rest = distinct[~is_usual]
    if len(rest) < 2:
        return
    for value, count in zip(distinct[is_usual].tolist(), counts[is_usual], strict=True):
        beyond = max(rest[0] - value, value - rest[-1])
        # In a skewed measure such as creatine kinase, 999 can lie among the real values.
        piles_up = abs(value) > 700 and count > 2 * counts[~is_usual].max()
        is_negative = value < 0 <= rest[0] and (value <= -9 or count > 1) and beyond > 2
        if piles_up or is_negative or (beyond > np.ptp(rest) and beyond > abs(value) / 5):
            yield value
    # Any other number, such as 0, must repeat and lie as far out as a slip of the keyboard.
    yield from (float(rest[end]) for end in far_ends(rest) if counts[~is_usual][end] > 1)
