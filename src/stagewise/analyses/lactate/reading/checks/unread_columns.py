"""Columns that hold lactate samples, and that an analysis does not read."""

import re
from collections.abc import Collection, Sequence

from stagewise.data.cells import fold, is_missing
from stagewise.data.doubts import Doubt
from stagewise.data.files.unread import to_dismiss
from stagewise.data.looks import lactate_in
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table
from stagewise.data.vocabulary import SHORT_REST, sample_class
from stagewise.problems import Problem


def is_resting(column: Column, before_stages: bool) -> bool:
    """Whether a column holds resting lactate, by its heading and its low values."""
    is_short = fold(column.name) in SHORT_REST or sample_class(column.name) == "rest"
    if not (meaning_of(column.name) == "rest" or (before_stages and is_short)):
        return False
    numbers = [lactate_in(value) or 99 for value in column.values if not is_missing(value)]
    return 2 * sum(number < 4 for number in numbers) > len(numbers)


def unread_columns(table: Table, read: Collection[str], lactates: Sequence[Column]) -> list[Doubt]:
    """Doubts the unread columns that hold lactate. `lactates` are those that are read."""
    names = list(table.columns)
    stages = sorted(names.index(column.name) for column in lactates if column.name in names)
    is_wide = len(stages) > 1
    doubts = []
    for at, column in enumerate(table.columns.values()):
        if column.name in read or not stages:
            continue
        rows: Sequence[int] = range(table.row_count)
        if is_resting(column, is_wide and at == stages[0] - 1):
            remedy = f'To read it as the resting sample, add `rest: "{column.name}"`.'
        elif is_wide and _is_a_stage(names, stages, at):
            remedy = "If it is a stage, correct its heading."
        elif not is_wide and meaning_of(column.name) == "lactate":
            # Beside a reading that is used, it is a second one that the spec has passed over.
            rows = [row for row in rows if is_missing(lactates[0].values[row])]
            remedy = f"If this is the row's sample, move it under '{lactates[0].name}'."
        else:
            continue
        if sampled := [row for row in rows if lactate_in(column.values[row])]:
            message = f"'{column.name}' seems to hold lactate, and is not read. {remedy} "
            problem = Problem(column.place(sampled[0]), message + to_dismiss(column=column.name))
            doubts.append(Doubt("unread_samples", problem, tuple(map(table.row_place, sampled))))
    return doubts


def _is_a_stage(names: list[str], stages: list[int], at: int) -> bool:
    """Such as lac.250b, or a mistyped heading among the stages. lac.1min is none."""
    name, stem = names[at], re.split(r"\d", names[stages[-1]])[0]
    numbers = {number for stage in stages for number in re.findall(r"\d+", names[stage])}
    own = re.findall(r"\d+", name)
    if meaning_of(name) not in (None, "lactate") or re.search(r"\d ?(min|s|sec|sek|')(?!\w)", name):
        return False
    if stem and name.startswith(stem) and re.match(r"\d\d", name.removeprefix(stem)):
        return True
    is_between = at - 1 in stages and at + 1 in stages
    is_next = at == stages[-1] + 1 and max(map(int, own), default=0) > max(
        map(int, numbers | {"0"})
    )
    return is_next or (is_between and not numbers.intersection(own))
