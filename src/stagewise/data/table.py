"""Tables whose values remember their file, sheet and cell."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stagewise.data.cells import (
    PLAIN_NUMBER,
    CellError,
    Parsed,
    as_label,
    as_quantity,
    as_text,
    fold,
    is_given,
    looks_numeric,
    natural_key,
    split_unit,
)
from stagewise.data.cells import Value as Value
from stagewise.data.dates import as_date, date_order, day_key, looks_like_date
from stagewise.data.doubts import Doubt
from stagewise.data.limits import HEADINGS_LIMIT
from stagewise.data.meanings import meaning_of
from stagewise.problems import InputError, Place, Problem, suggest

Floats = NDArray[np.float64]

_CELLS_NAMED = 20
_DECIMAL = re.compile(r"(-?\d+)[.,](\d+)")
_GENOTYPE = re.compile(r"([a-z])\1")


@dataclass(frozen=True)
class Column:
    name: str
    values: Sequence[Value]
    place: Callable[[int], Place]
    """The cell that a row's value came from."""
    order: tuple[str, ...] = ()
    """The labels from first to last, where the spec has given an order."""
    unit: str | None = None
    """The unit that the heading or a row of units gives."""
    twins: tuple[Place, ...] = ()
    """The headings' cells, where several columns have this name."""
    above: str = ""
    """The words over the heading, which may be its first half."""
    logarithm: tuple[float, str, float] | None = None
    """Of a derived logarithm: its base, the column that it was taken of, and what was added."""

    @cached_property
    def distinct(self) -> frozenset[Value]:
        return frozenset(self.values)

    def attempt(
        self, parse: Callable[[Value], Parsed]
    ) -> tuple[list[Parsed | None], dict[int, str]]:
        """Every value through `parse`. Where it refuses one: None, and by row the reason."""
        # Equal cells are parsed once. But TRUE equals 1, and means something else.
        keys = list(zip(map(type, self.values), self.values, strict=True))
        parsed: dict[object, Parsed] = {}
        reasons: dict[object, str] = {}
        for key, value in dict(zip(keys, self.values, strict=True)).items():
            try:
                parsed[key] = parse(value)
            except CellError as error:
                reasons[key] = str(error)
        rows = enumerate(keys)
        return list(map(parsed.get, keys)), {row: reasons[k] for row, k in rows if k in reasons}

    def read(self, parse: Callable[[Value], Parsed | None]) -> list[Parsed | None]:
        """Every value through `parse`. An InputError names the cells that it refuses."""
        parsed, reasons = self.attempt(parse)
        refused = list(reasons.items())
        if refused:
            problems = [Problem(self.place(row), why) for row, why in refused[:_CELLS_NAMED]]
            if more := refused[_CELLS_NAMED:]:
                message = f"{len(more)} more cells of '{self.name}' cannot be read, from here on."
                problems.append(Problem(self.place(more[0][0]), message))
            raise InputError(*dict.fromkeys(problems))
        return parsed

    def ids(self) -> list[str | None]:
        """Each value as it is written, or None where it is missing. "a 1" is not "A 1"."""
        return self.read(as_label)

    def labels(self) -> list[str | None]:
        """As `ids`, but "Pre" and "pre" are one label. 7.0 is "7"; "007" stays "007"."""
        return list(self._labels)

    @cached_property
    def _labels(self) -> list[str | None]:
        ids = self.ids()
        spelling = usual_spellings(Counter(filter(None, ids)), self.order)
        return [spelling[text] if text else None for text in ids]

    @cached_property
    def _is_plain(self) -> bool:
        """Only bare numbers and empty cells, which numpy converts many times faster."""
        kinds = set(map(type, self.values))
        if kinds == {str}:
            return all(map(PLAIN_NUMBER.fullmatch, filter(None, map(str, self.values))))
        return kinds <= {int, float, type(None)}

    def numbers(self) -> Floats:
        """Each value as a number, or NaN where it is missing. Other text is an InputError."""
        return self._numbers.copy()

    @cached_property
    def _numbers(self) -> Floats:
        if self._is_plain:
            return np.array(
                [np.nan if value == "" else value for value in self.values], dtype=float
            )
        quantities = self.read(as_quantity)
        units = {q[1]: row for row, q in enumerate(quantities) if q and q[1]}
        if len(named := sorted({*units, *filter(None, [self.unit])})) > 1:
            message = f"'{self.name}' mixes {' and '.join(named)}. Convert them to one unit."
            raise InputError(Problem(self.place(min(units.values())), message))
        return np.array([q[0] if q else np.nan for q in quantities], dtype=np.float64)

    def is_numeric(self) -> bool:
        """Whether this is a column of numbers. A stray word among them does not change that."""
        if self._is_plain:
            return True
        numbers = words = 0
        for value, count in Counter(self.values).items():
            if is_given(value):
                numeric = looks_numeric(value)
                numbers, words = numbers + count * numeric, words + count * (not numeric)
        return numbers > words or not words

    def levels(self) -> list[str]:
        """The distinct labels: in `order`, else numbers and dates rising, else alphabetically."""
        found = sorted(set(filter(None, self._labels)), key=natural_key)
        if self.order:
            rank = {label: index for index, label in enumerate(self.order)}
            return sorted(found, key=lambda label: rank.get(label, len(rank)))
        if all(map(looks_numeric, found)):
            number = dict(zip(self._labels, self._numbers, strict=True))
            return sorted(found, key=number.__getitem__)
        if all(map(looks_like_date, found)):
            order = date_order(found)
            dates = dict(zip(self._labels, self.read(lambda v: as_date(v, order)), strict=True))
            return sorted(found, key=lambda label: str(dates[label]))
        return found

    def level(self, label: str, asked_at: Place) -> str:
        """The level that the spec means by `label`, however it is spelt. Else an InputError."""
        levels = self._levels_by_key
        if label_key(label) not in levels:
            order = date_order([*levels, label])
            same = [key for key in levels if _value_key(key, order) == _value_key(label, order)]
            if len(same) == 1:
                return levels[same[0]]
            remedy = suggest(label, sorted(levels.values(), key=natural_key))
            raise InputError(Problem(asked_at, f"'{self.name}' has no value '{label}'. {remedy}"))
        return levels[label_key(label)]

    @cached_property
    def _levels_by_key(self) -> dict[str, str]:
        return {label_key(level): level for level in set(filter(None, self._labels))}

    def take(self, rows: Sequence[int]) -> "Column":
        place = self.place
        values = [self.values[row] for row in rows]
        return replace(self, values=values, place=lambda row: place(rows[row]))


def label_key(label: str) -> str:
    """What two spellings of one label share. Only in a genotype such as Aa does case matter."""
    key = fold(label)
    if match := _DECIMAL.fullmatch(key):
        return f"{match[1]}.{match[2]}" if match[2].strip("0") else match[1]
    return as_text(label) if _GENOTYPE.fullmatch(key) else key


def _value_key(label: str, order: str | None) -> str:
    """What 0.50 shares with 0.5, and 25.03.2026 with 2026-03-25."""
    key = label_key(label)
    return key.rstrip("0") if _DECIMAL.fullmatch(key) else day_key(label, order)


def usual_spellings(counts: Counter[str], preferred: Sequence[str] = ()) -> dict[str, str]:
    """For each text the spelling of its label: the preferred one, else the most frequent."""
    usual = {label_key(text): text for text in sorted(counts, key=lambda t: (counts[t], t))}
    usual |= {key: key for key, text in usual.items() if _DECIMAL.fullmatch(text)}
    usual |= {label_key(text): text for text in preferred}
    return {text: usual[label_key(text)] for text in counts}


def heading_key(heading: str) -> str:
    """What two spellings of one heading share."""
    return re.sub(r"[ _]+", " ", fold(heading)).rstrip(": ")


def means_column(name: str, heading: str) -> bool:
    """Whether a key of the spec means this column, by the rule of `Table.find`."""
    key = heading_key(heading)
    return heading_key(name) in (key, split_unit(key)[0])


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    row_count: int
    row_place: Callable[[int], Place]
    subject: str | None = None
    """The column of subjects' ids, where the rows are a lactate analysis's tests."""
    unreadable: tuple[Problem, ...] = ()
    """Why files of a folder were left out. Each problem's place names its file."""
    notes: tuple[Problem, ...] = ()
    """What reading and preparing left out or could not match."""
    header: Place | None = None
    """The row that the headings were read from."""
    doubts: tuple[Doubt, ...] = ()
    """What may make some rows' tests wrong, such as samples beside them that were not read."""
    stacked_rows: Column | None = None
    """After `stack`, the row that each value stood in. Only a spec that names it sees it."""

    def find(self, name: str) -> Column | None:
        """The column of this name, whatever its case, and with or without its unit."""
        if name in self.columns:
            return self.columns[name]
        if self.stacked_rows and name == self.stacked_rows.name:
            return self.stacked_rows
        wanted = heading_key(name)
        keyed = [(heading_key(heading), column) for heading, column in self.columns.items()]
        whole = [(heading_key(f"{c.above} {c.name}"), c) for _, c in keyed if c.above]
        for keys in (keyed, whole):
            alike = [column for key, column in keys if key == wanted] or [
                column for key, column in keys if split_unit(key)[0] == wanted
            ]
            if alike:
                return alike[0] if len(alike) == 1 else None
        return None

    def column(self, name: str, asked_at: Place) -> Column:
        """The column that the spec means by `name`, whatever its case. Else an InputError."""
        if (column := self.find(name)) is None:
            remedy = suggest(name, self.columns)
            if self.header and not remedy.startswith("Did you"):
                remedy += f" These are read from {self.header}. {HEADINGS_LIMIT}"
            raise InputError(Problem(asked_at, f"There is no column '{name}'. {remedy}"))
        if column.twins:
            message = f"'{name}' stands both here and at {column.twins[0]}. Rename one of them."
            raise InputError(Problem(column.twins[1], message))
        return column

    def headed(self, *meanings: str) -> list[Column]:
        """The columns whose headings stand for one of these."""
        return [column for column in self.columns.values() if meaning_of(column.name) in meanings]

    def with_column(self, column: Column) -> "Table":
        """A copy with this column, in place of any of its name."""
        return replace(self, columns={**self.columns, column.name: column})

    def noting(self, notes: Iterable[Problem] = (), doubts: Iterable[Doubt] = ()) -> "Table":
        """A copy with these notes and doubts as well."""
        return replace(self, notes=(*self.notes, *notes), doubts=(*self.doubts, *doubts))

    def sheets(self) -> list[Place]:
        """The sheets and text files that the rows come from."""
        places = map(self.row_place, range(self.row_count))
        return [Place(*sheet) for sheet in dict.fromkeys((p.file, p.sheet) for p in places)]

    def same_sheet(self, row: int, other: int) -> bool:
        first, second = self.row_place(row), self.row_place(other)
        return first.file == second.file and first.sheet == second.sheet

    def take(self, rows: Sequence[int]) -> "Table":
        place = self.row_place
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(
            self,
            columns=columns,
            row_count=len(rows),
            row_place=lambda row: place(rows[row]),
            stacked_rows=self.stacked_rows and self.stacked_rows.take(rows),
        )


def with_repeats_numbered(names: Iterable[str]) -> list[str]:
    """The second "age" becomes "age #2"."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return numbered


def by_name(columns: Sequence[Column], heading: Callable[[int], Place]) -> dict[str, Column]:
    """The columns by name. A repeated heading gets a number, and is an error only if used."""
    alike: dict[str, list[int]] = {}
    for index, column in enumerate(columns):
        alike.setdefault(column.name, []).append(index)
    return {
        name: replace(column, name=name, twins=tuple(map(heading, alike[column.name][:2])))
        if alike[column.name][1:]
        else column
        for name, column in zip(
            with_repeats_numbered(c.name for c in columns), columns, strict=True
        )
    }
