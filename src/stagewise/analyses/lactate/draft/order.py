"""Drafts `order` from the labels' words and numbers, then from the rows, and asks for the rest."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations
from typing import Any, NamedTuple

from stagewise.analyses.lactate.draft.questions import Interview, SpecKey
from stagewise.data.cells import fold, natural_key, unaccented
from stagewise.data.meanings import study_phase
from stagewise.data.vocabulary import ORDINALS, WORD

Pairs = set[tuple[str, str]]
"""Labels of tests, the earlier one first."""

# More labels than this name single tests, and not the time points of a squad.
_MOST_TIME_POINTS = 12
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
# As numbers, dates such as 25.03 and 250326 would sort by their day.
DAY_AS_NUMBER = re.compile(
    r"(?<!\d)(0?[1-9]|[12]\d|3[01])(?:[.,](0[1-9]|1[0-2])|(0[1-9]|1[0-2])((?:20)?\d\d))(?!\d)"
)
# The ways in which programs sort text. The last has the Nordic letters in their order.
_ALPHABETS: tuple[Callable[[str], Any], ...] = (
    str,
    fold,
    natural_key,
    lambda label: unaccented(fold(label)),
    lambda label: fold(label).translate(str.maketrans("æäøöå", "{{||}")),
)


def known_pairs(athletes: Sequence[list[str]], runs: Sequence[list[str]]) -> Pairs:
    """What the data settle. `runs` has each athlete's labels as they stand in one file."""
    read = cache(_read)
    pairs = {pair for group in _compared(athletes) for pair in permutations(group, 2)}
    by_words = {(a, b) for a, b in pairs if _is_before(read(a), read(b))}
    is_sorted = any(all(run == sorted(run, key=key) for run in runs) for key in _ALPHABETS)
    by_rows = set() if is_sorted else {pair for run in runs for pair in combinations(run, 2)}
    return next(filter(_agree, [by_words | by_rows, by_words, set()]), set())


def draft_order(athletes: Sequence[list[str]], known: Pairs, interview: Interview) -> SpecKey:
    """Asks which test came next wherever several could have. `athletes` has each one's labels."""
    left = sorted({label for own in athletes for label in own}, key=natural_key)
    earlier: dict[str, set[str]] = {label: set() for label in left}
    rivals: dict[str, set[str]] = {label: set() for label in left}
    for a, b in known:
        earlier[b].add(a)
    for a, b in (pair for group in _compared(athletes) for pair in permutations(group, 2)):
        if (a, b) not in known:
            rivals[a].add(b)
    order: list[str] = []
    check = "these run from first to last"
    waiting = set(left)
    while left := [label for label in left if label in waiting]:
        for label in left:
            if earlier[label].isdisjoint(waiting) and rivals[label].isdisjoint(waiting):
                order.append(label)
                waiting.remove(label)
        if len(waiting) == len(left):
            able = [label for label in left if earlier[label].isdisjoint(waiting)]
            question = f"Which test came after {order[-1]}?" if order else "Which test came first?"
            name = f"order_after_{len(order)}" if order else "order"
            key = interview.choose(name, question, able, None if able[1:] else able[0])
            if key.to_fill_in:
                return SpecKey([*order, *left], to_fill_in=_how_to_list([*order, *left]))
            order.append(key.value)
            waiting.remove(key.value)
            check = "" if able[1:] else check
    return SpecKey(order, check)


def _how_to_list(labels: list[str]) -> str:
    more = "; …" if labels[_MOST_TIME_POINTS:] else ""
    return (
        "In which order did the tests take place? List them as in [first, second], or add a "
        "column of dates and run `stagewise init` again. They are: "
        f"{'; '.join(labels[:_MOST_TIME_POINTS])}{more}"
    )


def _compared(athletes: Sequence[list[str]]) -> Iterable[Sequence[str]]:
    """The groups of labels within which the order matters: a squad's, or each athlete's own."""
    labels = {label for own in athletes for label in own}
    is_shared = len(labels) < sum(map(len, athletes))
    if is_shared and len(labels) <= _MOST_TIME_POINTS:
        return [sorted(labels)]
    return set(map(tuple, athletes))


def _agree(pairs: Pairs) -> bool:
    """Whether one sequence has all these pairs in their order."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for earlier, later in pairs:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


class _Label(NamedTuple):
    phase: int | None
    """From 0 for a word such as pre."""
    words: tuple[str, ...]
    """The others."""
    numbers: tuple[int, ...]
    year: int | None


def _read(label: str) -> _Label:
    text = WORD.sub(lambda word: ORDINALS.get(word[0], word[0]), fold(label))
    text = DAY_AS_NUMBER.sub(lambda day: " ".join(filter(None, day.groups())), text)
    phase, rest = study_phase(text)
    # A dash that follows a space is a minus, as in "week -2".
    numbers = tuple(map(int, re.findall(r"(?:(?<!\S)-)?\d{1,18}", rest)))
    year = int(found[0]) if (found := _YEAR.search(rest)) else None
    return _Label(phase, tuple(WORD.findall(rest)), numbers, year)


def _is_before(a: _Label, b: _Label) -> bool:
    """Whether the labels say so. Post may lie before week 12 or after it, so they do not."""
    if a.year and b.year and a.year != b.year:
        return a.year < b.year
    if (a.phase, a.words, len(a.numbers)) == (b.phase, b.words, len(b.numbers)):
        # With two numbers that differ, as in 25.03 and 02.04, the first need not count for more.
        differing = sum(x != y for x, y in zip(a.numbers, b.numbers, strict=True))
        return a.numbers < b.numbers and (differing == 1 or a.numbers[0] == a.year)
    if a.phase == 0 and not (a.words or a.numbers):
        return bool(b.phase) or (not b.year and b.phase is None and b.numbers > (0,))
    is_alike = (a.words, a.numbers) == (b.words, b.numbers)
    return is_alike and a.phase is not None and b.phase is not None and a.phase < b.phase
