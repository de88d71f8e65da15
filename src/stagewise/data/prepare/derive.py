"""New columns. Each value points to the cell that it was made from."""

from collections import Counter

import numpy as np

from stagewise.data.cells import Value, as_text, fault_of, is_missing, looks_numeric
from stagewise.data.censored import calculated
from stagewise.data.table import Column, Floats, Table, label_key
from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.steps import Derivation

_LOGARITHMS = {"log": np.log, "log2": np.log2, "log10": np.log10}
_BASES = {"log": np.e, "log2": 2, "log10": 10}
_WHY_UNDEFINED = {
    "ratio": "The divisor is 0",
    "power": "The power does not exist",
    "difference": "The difference is too large",
}


def derive(table: Table, name: str, step: Derivation) -> Table:
    operands = [_operand(table, operand, step) for operand in step.columns()]
    notes: list[Problem] = []
    if step.way == "recode":
        column, notes = _recode(name, operands[0], step)
    elif step.way == "combine":
        parts = zip(*(operand.values for operand in operands), strict=True)
        column = Column(name, [_combined(row) for row in parts], operands[0].place)
    elif step.way == "cut":
        column = _cut(name, operands[0], step)
    else:
        column = _calculate(name, operands, step)
    return table.with_column(column).noting(notes)


def _operand(table: Table, name: str, step: Derivation) -> Column:
    if len(step.columns()) == 2 and table.find(name) is None and looks_numeric(name):
        return Column("", [name] * table.row_count, lambda _: step.place(step.way))
    return table.column(name, step.place(step.way))


def _calculate(name: str, operands: list[Column], step: Derivation) -> Column:
    def formula(*numbers: Floats) -> Floats:
        first, last = numbers[0], numbers[-1]
        if step.way in _LOGARITHMS:
            return np.asarray(_LOGARITHMS[step.way](first + step.plus))
        if step.way == "power":
            return first**step.exponent
        return first / last if step.way == "ratio" else first - last

    numbers = [operand.numbers() for operand in operands]
    with np.errstate(all="ignore"):
        result = formula(*numbers)
    given = ~np.isnan(numbers).any(axis=0)
    if len(undefined := np.flatnonzero(given & ~np.isfinite(result))):
        why = _WHY_UNDEFINED.get(step.way, "A logarithm needs a value above 0")
        remedy = "Add `plus: 1`, or leave" if step.way in _LOGARITHMS else "Leave"
        message = (
            f"{why}, so '{name}' cannot be derived here (rows like this: {len(undefined)}). "
            f"{remedy} such rows out with `where`."
        )
        raise InputError(Problem(operands[-1].place(int(undefined[0])), message))
    values: list[Value] = result.tolist()
    for row in np.flatnonzero(~given).tolist():
        cells = [operand.values[row] for operand in operands]
        values[row] = calculated(cells, [column[row] for column in numbers], formula)
    source = next((operand for operand in operands if operand.name), operands[0])
    logarithm = (_BASES[step.way], source.name, step.plus) if step.way in _BASES else None
    return Column(name, values, source.place, logarithm=logarithm)


def _combined(parts: tuple[Value, ...]) -> Value:
    faults = [part for part in parts if fault_of(part)]
    # Na and Null are names.
    texts = [t for t in map(as_text, parts) if not is_missing(t) or (t.isalpha() and t.istitle())]
    return faults[0] if faults else " ".join(texts) or None


def _cut(name: str, source: Column, step: Derivation) -> Column:
    # 1.4 − 1.0 falls just short of 0.4 in floats, so values are compared as they would be written.
    numbers = np.array([float(f"{number:.12g}") for number in source.numbers()])
    classes = np.searchsorted(step.at, numbers, side="right").tolist()
    values: list[Value] = [step.labels[found] if step.labels else found for found in classes]
    for row in np.flatnonzero(np.isnan(numbers)).tolist():
        values[row] = calculated([source.values[row]], [numbers[row]], None)
    return Column(name, values, source.place, step.labels)


def _recode(name: str, source: Column, step: Derivation) -> tuple[Column, list[Problem]]:
    new = {label_key(old): None if is_missing(to) else to for old, to in step.values.items()}
    if len(new) < len(step.values):
        message = "Two of the old values differ only in case or spaces. List each once."
        raise InputError(Problem(step.place("values"), message))
    labels = source.labels()
    counts = Counter(filter(None, labels))
    keys = {label: label_key(label) for label in counts}
    left = sorted(label for label in counts if keys[label] not in new)
    if len(left) == len(counts):
        remedy = suggest(next(iter(step.values)), left)
        message = f"'{source.name}' has none of these values. {remedy}"
        raise InputError(Problem(step.place("values"), message))
    notes = []
    if left:
        listed = ", ".join(f"'{label}' ({counts[label]})" for label in left[:10])
        message = (
            f"'{name}' is missing where `values` does not list the value of '{source.name}': "
            f"{listed}{', …' if left[10:] else ''}. List each, with NA if it is to be missing."
        )
        notes.append(Problem(step.place("values"), message))
    values = [new.get(keys[label]) if label else None for label in labels]
    order = tuple(dict.fromkeys(filter(None, new.values())))
    order = () if all(map(looks_numeric, order)) else order
    return Column(name, values, source.place, order), notes
