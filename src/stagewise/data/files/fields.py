"""The values of a form that stand outside its table, or in the names of its file and sheet."""

import re
from pathlib import PurePosixPath

from stagewise.data.cells import Absent, Fault, UnfilledBlank, Value, as_text, is_blank
from stagewise.data.files.forms import SheetForm
from stagewise.data.files.header import NO_HEADER
from stagewise.data.files.sheet import Sheet, column_number
from stagewise.data.table import Column
from stagewise.problems import Place, suggest
from stagewise.spec.data import DataSettings, FormField


def read_field(
    name: str, field: FormField, form: SheetForm, covers: list[SheetForm], rows: int
) -> Column:
    """A column that repeats the field's value. A label may also stand on a cover sheet."""
    sheet, unit = form.sheet, None
    value: Value
    if field.name_of:
        place = Place(sheet.file, sheet.name)
        value = name_in(place, field)
        if field.part and not value:
            value = Fault(f"`part` needs two words in this name. Rename the {field.name_of}.")
    elif field.cell:
        letters = field.cell.rstrip("0123456789")
        spot = int(field.cell.removeprefix(letters)) - 1, column_number(letters)
        value, place = sheet.at(*spot), sheet.place(*spot)
    else:
        value, place, unit = _by_label(field, [form, *covers])
    # An empty field must not repeat that of the form above it.
    value = UnfilledBlank() if is_blank(value) else value
    return Column(name, [value] * rows, lambda _: place, unit=unit)


def name_in(place: Place, field: FormField) -> str | None:
    """The name that a field takes. Spaces and underscores part its words."""
    path = PurePosixPath(place.file)
    names = {"file": path.stem, "folder": path.parent.name, "sheet": place.sheet}
    if not (name := names[field.name_of or ""]) or not field.part:
        return name
    cut = r"(.+)[ _]+(.+)" if "last" in field.part else r"(.+?)[ _]+(.+)"
    side = 1 if field.part in ("first_word", "before_last_word") else 2
    match = re.fullmatch(cut, name.strip())
    return match and match[side].strip(" _-")


def _by_label(field: FormField, forms: list[SheetForm]) -> tuple[Value, Place, str | None]:
    label = field.label or field.below or ""
    for form in forms:
        found = list(form.values_labelled(label, below=bool(field.below)))
        given = [entry for entry in found if not is_blank(entry[0])]
        if len({as_text(entry[0]) for entry in given}) > 1:
            message = (
                f"The label '{label}' gives one value here and another at {given[1][1].cell}. "
                "Name the field by its cell, as in {cell: B3}."
            )
            return Fault(message), given[0][1], None
        if found:
            return (given or found)[0]
    sheet = forms[0].sheet
    remedy = suggest(label, [text for text, _ in forms[0].labels])
    return Absent(f"The form has no label '{label}'. {remedy}"), Place(sheet.file, sheet.name), None


def labels_of(settings: DataSettings) -> set[str]:
    return {field.label or field.below or "" for field in settings.fields.values()} - {""}


def without_table(sheet: Sheet, settings: DataSettings) -> SheetForm:
    return SheetForm(sheet, NO_HEADER, None, labels_of(settings), settings.headings)


def fields_alone(sheet: Sheet, settings: DataSettings) -> dict[str, Column]:
    form = without_table(sheet, settings)
    return {name: read_field(name, field, form, [], 1) for name, field in settings.fields.items()}
