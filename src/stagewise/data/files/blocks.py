"""Finds lactate readings anywhere on a sheet, whatever the spec says about its table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from stagewise.data.cells import Value, as_text, fold, is_blank
from stagewise.data.files.sheet import Sheet, Spot
from stagewise.data.looks import is_lactate_curve, is_reading, is_word, lactate_in
from stagewise.data.meanings import families, meaning_of, stage_meaning
from stagewise.data.vocabulary import CALIBRATION, RESULT_NAME, WORD, sample_class

_FEWEST = 3
# No test has so many stages that each change by so little, in mmol/L.
_POINTS_OF_A_FIT, _RISES_OF_A_FIT = 20, (-0.11, 1)


@dataclass(frozen=True)
class Block:
    heading: Spot
    spots: tuple[Spot, ...]
    values: tuple[float, ...]

    @property
    def is_calculated(self) -> bool:
        """Set levels such as 2, 3 and 4 mmol/L, or a curve in many small steps."""
        rises = [later - earlier for earlier, later in pairwise(self.values)]
        are_levels = all(value % 0.5 == 0 for value in self.values) and min(rises, default=0) > 0
        is_smooth = all(_RISES_OF_A_FIT[0] < rise < _RISES_OF_A_FIT[1] for rise in rises)
        return are_levels or (is_smooth and len(rises) > _POINTS_OF_A_FIT)


def names_result(value: Value, names: re.Pattern[str] = RESULT_NAME) -> bool:
    # "At rest" and "3 (threshold)" name a sample.
    text = fold(value) if isinstance(value, str) else ""
    return bool(names.fullmatch(text)) and not (sample_class(text) or re.match(r"\d+ \(", text))


def speaks_of_recovery(value: Value) -> bool:
    words = WORD.findall(value) if isinstance(value, str) else []
    pieces = [as_text(value), *words] if 0 < len(words) < 5 else [as_text(value)]
    return any(sample_class(piece) == "recovery" for piece in pieces)


def filled_up_to(sheet: Sheet, row: int, column: int) -> list[int]:
    """The filled cells that lead up to this one without a gap, and the cell itself."""
    start = column
    while not is_blank(sheet.at(row, start - 1)):
        start -= 1
    return list(range(start, column + 1))


def is_among_results(sheet: Sheet, row: int, column: int) -> bool:
    """Whether the cell's row or column is named for a threshold or a zone."""
    beside = [sheet.at(row, left) for left in range(max(0, column - 6), column)]
    above = [sheet.at(up, column) for up in range(row - 1, max(-1, row - 6), -1)]
    labels = (next(filter(is_word, cells), None) for cells in (beside[::-1], above))
    start = filled_up_to(sheet, row, column)[0]
    return any(map(names_result, labels)) or (start < column and names_result(sheet.at(row, start)))


def _readings_from(sheet: Sheet, heading: Spot, down: int, right: int) -> Block:
    """The readings under a heading or beside a label, past its unit and single gaps."""
    found: dict[Spot, float] = {}
    gap = 0
    for step in count(1):
        spot = heading[0] + step * down, heading[1] + step * right
        value = sheet.at(*spot)
        gap = 0 if is_reading(value) else gap + 1
        if gap > 2 or (is_word(value) and (found or step > 1)):
            break
        if (number := lactate_in(value)) and not is_among_results(sheet, *spot):
            found[spot] = number
    return Block(heading, tuple(found), tuple(found.values()))


def recovery_is_near(sheet: Sheet, block: Block) -> bool:
    """Whether the sheet's name, the words over the block or its first row speak of recovery."""
    (top, column), (first, _) = block.heading, block.spots[0]
    columns = {*filled_up_to(sheet, top, column), *filled_up_to(sheet, first, column)}
    near = (sheet.at(row, at) for row in {top - 1, top, first} for at in columns)
    return any(map(speaks_of_recovery, [sheet.name, *near]))


def lists_results(sheet: Sheet, block: Block) -> bool:
    """Whether each value has a row of its own name, as in a list of methods or of athletes."""
    top, column = block.heading
    start = filled_up_to(sheet, top, column)[0]
    names = [sheet.at(row, start) for row, _ in block.spots]
    is_named = meaning_of(as_text(sheet.at(top, start))) in ("subject", "name") or 2 * sum(
        is_word(name) and not sample_class(as_text(name)) for name in names
    ) > len(names)
    are_own = len(set(names)) == len(names) and not any(map(is_blank, names))
    return start < column and is_named and are_own and not is_lactate_curve(block.values)


def _is_of_results(sheet: Sheet, block: Block) -> bool:
    """Whether it is calculated, or stands under the name of a result or of a calibration."""
    row, corner = block.heading[0], filled_up_to(sheet, *block.heading)[0]
    words = fold(" ".join(map(as_text, [sheet.name, *sheet.filled(row).values()])))
    is_calibration = CALIBRATION.search(words) and not is_lactate_curve(block.values)
    is_named = any(names_result(sheet.at(up, corner)) for up in (row, row - 1))
    return bool(block.is_calculated or is_calibration or is_named)


def lactate_blocks(sheet: Sheet) -> Iterator[Block]:
    """The series of samples that a heading or a label calls lactate."""
    for row, cells in sheet.top_rows.items():
        texts = {column: value for column, value in cells.items() if isinstance(value, str)}
        for column, text in texts.items():
            is_recovery = speaks_of_recovery(text) and any(
                meaning_of(word) == "lactate" for word in text.split()
            )
            meaning = meaning_of(text)
            if is_recovery or meaning in ("lactate", "rest"):
                lines = [_readings_from(sheet, (row, column), *way) for way in [(0, 1), (1, 0)]]
                block = max(lines, key=lambda line: len(line.values))
                if not block.values or _is_of_results(sheet, block):
                    continue
                is_series = len(block.values) >= _FEWEST and not lists_results(sheet, block)
                if is_series or meaning == "rest" or recovery_is_near(sheet, block):
                    yield block
        if len(texts) >= _FEWEST:
            yield from _rows_under_stages(sheet, row, texts)


def _rows_under_stages(sheet: Sheet, row: int, texts: dict[int, str]) -> Iterator[Block]:
    for pattern, members in families(texts.values()).items():
        if stage_meaning(pattern) == "lactate":
            columns = [column for column, text in texts.items() if text in members]
            for below in (later for later in sheet.top_rows if later > row):
                cells = {(below, c): n for c in columns if (n := lactate_in(sheet.at(below, c)))}
                if len(cells) >= _FEWEST:
                    yield Block((row, columns[0]), tuple(cells), tuple(cells.values()))


def curves(sheet: Sheet) -> Iterator[Block]:
    """The series that are lactate by their shape, under a heading that means nothing else."""
    for row, cells in sheet.top_rows.items():
        for column, value in cells.items():
            if is_word(value) and not meaning_of(as_text(value)):
                for block in (
                    _readings_from(sheet, (row, column), *way) for way in [(1, 0), (0, 1)]
                ):
                    if is_lactate_curve(block.values) and not _is_of_results(sheet, block):
                        yield block


class KnownReadings:
    """Series of readings that are read, to tell a repeat of them from further samples."""

    def __init__(self, series: Iterable[Sequence[float]]) -> None:
        self._text = "|".join(map(self._spelt, series))

    @staticmethod
    def _spelt(values: Sequence[float]) -> str:
        return " " + "".join(f"{value:g} " for value in values)

    def covers(self, block: Block) -> bool:
        """A working copy may start with the resting sample, which a form keeps apart."""
        return self._spelt(block.values) in self._text or (
            len(block.values) > _FEWEST + 1 and self._spelt(block.values[1:]) in self._text
        )


def readings_on(sheets: Iterable[Sheet]) -> KnownReadings:
    return KnownReadings(block.values for sheet in sheets for block in lactate_blocks(sheet))
