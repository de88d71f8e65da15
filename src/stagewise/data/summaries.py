"""Finds the rows of a table, or the tests of a sheet, that only sum up the others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from statistics import fmean, median
from typing import Any, Literal

import numpy as np

from stagewise.data.cells import fold
from stagewise.data.vocabulary import SHORT_SUMMARY_ROWS, SUMMARY_ROWS, SUMMARY_SCOPES, WORD

Numbers = Mapping[Any, float]
"""A row's numbers, by their column or load."""
Statistic = Callable[[list[float]], Any]
Sign = Literal["name", "numbers", "both"]

EXTREMES = {"min", "max", "maks"}
LAST_ROWS = 6
"""A table may end in a row for each of a few groups or statistics."""
SCROLLED_ROWS = 60
"""About a screen or two. In a longer table, only so many rows are compared with all others."""

# The share of sound files in which an ordinary row may be doubted for its numbers.
_BEYOND_CHANCE = 1e-3
# One of a few words among ids such as P01 is half of the evidence, so the numbers need show less.
_BEYOND_CHANCE_IF_ODD, _FEW_ODD = 0.02, 5
# A middling athlete has the middle score on every scale, so small whole numbers show nothing.
_SD_OF_SCORES = 3
_STATISTICS = SUMMARY_ROWS | SHORT_SUMMARY_ROWS
_OF_ANY_ROW: tuple[Statistic, ...] = (fmean, median, sum)
_OF_NAMED_ROWS: tuple[Statistic, ...] = (
    *_OF_ANY_ROW,
    min,
    max,
    lambda x: np.std(x, ddof=1) if x[1:] else np.inf,
)


@lru_cache(maxsize=10_000)
def statistics_named(label: str) -> frozenset[str]:
    """Those that a label such as "Group mean ± SD" or "Mean A" names, if it says nothing else."""
    words = WORD.findall(fold(label.partition("(")[0]))
    words = [" ".join(words)] if " ".join(words) in SUMMARY_ROWS else words
    telling = {word for word in words if word not in SUMMARY_SCOPES and (word[1:] or not words[1:])}
    return frozenset(telling if telling <= _STATISTICS else ())


def summaries(
    ids: Sequence[str],
    numbers: Callable[[int], Numbers],
    levels: Callable[[int], Sequence[Hashable]],
    placed: Collection[int],
) -> Iterator[tuple[int, Sign]]:
    """Each row that its name, its numbers or both show to be a summary.

    A row is compared if its id stands out, or if it is `placed` where people put summaries. It may
    sum up all rows above, those since the last summary, or those of one of its `levels`.
    """
    odd = _odd_ones(ids)
    named = {label for label in set(ids) if _has_word(label, _STATISTICS)}
    compared = sorted({*odd, *placed, *(at for at, label in enumerate(ids) if label in named)})
    if not compared:
        return
    numbers, suspects = cache(numbers), set(compared)
    thorough = {0, *sorted(odd)[-SCROLLED_ROWS:], *compared[-SCROLLED_ROWS:]}
    above: list[int] = []
    since: list[int] = []
    of_level: dict[Hashable, list[int]] = defaultdict(list)
    follows_summary = False

    def sign_of(at: int) -> Sign | None:
        words = statistics_named(ids[at]) if ids[at] in named else frozenset()
        # Max and SD can be athletes, unless they follow another summary.
        is_named = words & SUMMARY_ROWS or (words and follows_summary)
        blocks = [
            above if at else range(1, len(ids)),
            since,
            *map(of_level.__getitem__, levels(at)),
        ]
        blocks = [b for b in blocks if at in thorough or len(b) <= SCROLLED_ROWS]
        chance = min(
            chance_of_match(numbers(at), list(map(numbers, block)), bool(words))
            for block in [since if is_named else [], *blocks]
        )
        is_odd = at in odd and len(odd) < _FEW_ODD and chance * len(odd) < _BEYOND_CHANCE_IF_ODD
        is_no_chance = chance * len(compared) < _BEYOND_CHANCE
        if (is_named and chance <= 1) or (is_no_chance and ids[at] in named):
            return "both"
        if is_no_chance or is_odd:
            return "numbers"
        return "name" if is_named and words - EXTREMES else None

    for at in range(len(ids)):
        if sign := at in suspects and sign_of(at):
            yield at, sign
        else:
            since = [] if follows_summary else since
            for block in [above, since, *(of_level[key] for key in levels(at))]:
                block.append(at)
        follows_summary = bool(sign)


def _has_word(label: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint([fold(label), *WORD.findall(fold(label))])


def _odd_ones(ids: Sequence[str]) -> set[int]:
    """The few ids that are words among codes such as P01, or that say Team or All."""
    odd = {label for label in set(ids) if not re.search(r"\d", label)}
    counts = Counter(ids)
    if 3 * sum(map(counts.__getitem__, odd)) >= len(ids):
        odd = {label for label in counts if _has_word(label, SUMMARY_SCOPES)}
    found = {at for at, label in enumerate(ids) if label in odd}
    return found if 3 * len(found) < len(ids) else set()


def chance_of_match(row: Numbers, others: Sequence[Numbers], is_named: bool) -> float:
    """How often an ordinary row would lie so near one statistic. Infinite if this does not."""
    if not row or len(others) < (2 if is_named else 3):
        return np.inf
    column = cache(lambda name: [other[name] for other in others if name in other])
    # Half of the last decimal that is shown.
    room = {name: 0.501 / 10 ** len(f"{x:.10g}".partition(".")[2]) for name, x in row.items()}
    if not any(
        all(column(name) and abs(formula(column(name)) - row[name]) <= room[name] for name in row)
        for formula in (_OF_NAMED_ROWS if is_named else _OF_ANY_ROW)
    ):
        return np.inf
    chance, twins = 1.0, list(others)
    for name, number in row.items():
        twins = [other for other in twins if abs(other.get(name, np.inf) - number) <= room[name]]
        sd = float(np.std(column(name), ddof=1)) if column(name)[1:] else 0
        if sd > (_SD_OF_SCORES if room[name] > 0.5 else 1e-6):
            # The density of a normal distribution at its middle is 0.4 / SD. Skewed values have
            # more ties than that, though a median always has one.
            ties = sum(abs(value - number) <= room[name] for value in column(name)) - 1
            chance *= min(1, max(0.8 * room[name] / sd, ties / len(column(name))))
    return max(chance, len(twins) / len(others))
