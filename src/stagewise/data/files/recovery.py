"""Adds a form's separate block of recovery samples to its table of stages."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from stagewise.data.cells import Value, as_text, or_none, split_unit
from stagewise.data.files.blocks import Block, filled_up_to, recovery_is_near
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import lactate_in
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table
from stagewise.data.times import LATEST_FIRST_RECOVERY, as_duration, time_in_label
from stagewise.measures import MEASURES

# In minutes. Lactate is back at rest by then.
_LATEST = 60


def with_recovery(table: Table, sheet: Sheet, block: Block) -> Table | None:
    """None unless the block is called recovery, and its times and its test are beyond doubt."""
    meanings = {name: meaning_of(name) for name in table.columns}
    kinds = list(meanings.values())
    steady = {name for name, column in table.columns.items() if len(column.distinct) == 1}
    is_one_test = all(
        n in steady for n in meanings if meanings[n] in ("subject", "name", "test", "date")
    )
    if not (is_one_test and "intensity" in kinds and kinds.count("lactate") == 1):
        return None
    # Under a title such as "Post", a second test starts low.
    readings = table.columns[list(meanings)[kinds.index("lactate")]].values
    if 2 * block.values[0] < max(filter(None, map(lactate_in, readings)), default=0):
        return None
    if not (minutes := recovery_is_near(sheet, block) and _minutes(sheet, block)):
        return None
    top, lactate = block.heading
    beside = (lactate - 1, lactate + 1)
    pulse = [c for c in beside if meaning_of(as_text(sheet.at(top, c))) == "heart_rate"]
    rows = [row for row, _ in block.spots]

    def longer(column: Column) -> Column:
        meaning = meanings[column.name]
        source = pulse[0] if meaning == "heart_rate" and pulse else lactate
        added: Sequence[Value] = [None] * len(rows)
        if column.name in steady and meaning not in ("lactate", "intensity", "role", *MEASURES):
            added = [column.values[0]] * len(rows)
        elif meaning == "intensity":
            added = [f"recovery {60 * time:g} s" for time in minutes]
        elif meaning == "lactate" or source != lactate:
            added = [sheet.at(row, source) for row in rows]
        places = [
            *map(column.place, range(table.row_count)),
            *(sheet.place(r, source) for r in rows),
        ]
        return replace(column, values=[*column.values, *added], place=places.__getitem__)

    return replace(
        table,
        columns={name: longer(column) for name, column in table.columns.items()},
        row_count=table.row_count + len(rows),
        row_place=lambda row: table.row_place(min(row, table.row_count - 1)),
    )


def _minutes(sheet: Sheet, block: Block) -> list[float]:
    """From the first cell of each row, or none."""
    top, lactate = block.heading
    found = []
    for row, column in block.spots:
        start = filled_up_to(sheet, row, column)[0]
        time, heading = sheet.at(row, start), as_text(sheet.at(top, start))
        is_clock = meaning_of(heading) in (None, "clock", "stage_duration")
        unit = split_unit(heading)[1]
        seconds = or_none(time_in_label, time, unit)
        if seconds is None and is_clock:
            seconds = or_none(as_duration, time, unit, _LATEST)
        if column != lactate or start == column or seconds is None:
            return []
        found.append(seconds / 60)
    rising = all(earlier < later for earlier, later in pairwise(found))
    return found if rising and found[0] <= LATEST_FIRST_RECOVERY and found[-1] <= _LATEST else []
