"""The `data` section: where a table comes from and how it is prepared."""

import re
import unicodedata
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, field_validator, model_validator

from stagewise.decoding import encoding_of
from stagewise.spec.base import Label, OneOrMore, Settings
from stagewise.spec.steps import Condition, Derivation, Join, Split, Stack, Transpose


class FormField(Settings):
    """Where a form keeps one value. A plain word is short for `label`."""

    label: Label | None = None
    """The label to whose right the value stands."""
    below: Label | None = None
    """The label under which the value stands."""
    cell: str | None = Field(None, pattern=r"^[A-Za-z]{1,3}[1-9][0-9]{0,6}$")
    """The value's cell, as in `B3`."""
    name_of: Literal["file", "sheet", "folder"] | None = None
    """Takes the name of the file, without its ending, of the sheet, or of the file's folder."""
    part: Literal["first_word", "after_first_word", "last_word", "before_last_word"] | None = None
    """With `name_of`: the words to take. Spaces and underscores part them."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if len(self.model_fields_set - {"part"}) != 1:
            raise ValueError("Give one of `label`, `below`, `cell` and `name_of`.")
        if self.part and not self.name_of:
            raise ValueError("`part` takes a part of a name. Give `name_of`, or remove it.")
        return self


class Ignored(Settings):
    """What looks like samples, and is not to be read. A plain word is short for `sheet`."""

    file: str | None = None
    """The file's path from the spec's folder. Alone, it stands for the whole file."""
    sheet: Label | None = None
    """The sheet. Here and in `file`, `*` stands for any text."""
    row: PositiveInt | None = None
    """The row on which samples outside a form's table start."""
    column: Label | None = None
    """The column's heading."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.model_fields_set or (self.row and self.column):
            raise ValueError("Give `file` or `sheet`, and with them at most a `row` or a `column`.")
        return self


def fits(name: str, pattern: str) -> bool:
    """Whatever the case and the spaces. `*` stands for any text."""
    name, pattern = (
        " ".join(unicodedata.normalize("NFC", text).casefold().split()) for text in (name, pattern)
    )
    return fnmatchcase(name, re.sub(r"([\[?])", r"[\1]", pattern))


def _short_for(key: str, model: type[Settings], short: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | model) else {key: value},
        json_schema_input_type=short | model,
    )


def _switch(value: Any) -> Any:
    return {"true": {}, "false": None}.get(str(value).lower(), value)


class DataSettings(Settings):
    """A data set: one or more files, or another data set or analysis, and steps to prepare it."""

    file: OneOrMore[str] = ()
    """A path, a folder or a glob such as `tests/*.xlsx`, relative to the spec, or several."""
    source: str | None = Field(None, alias="from")
    """In place of `file`: another data set, or a lactate analysis for its `tests` table."""
    sheet: OneOrMore[Label] = ()
    """The workbook's sheets. `*` stands for any text. Default: the one with the table."""
    header_row: PositiveInt | None = None
    """The row of the headings. Default: found from the contents."""
    heading: Label | None = None
    """One of the table's headings, to find the table by where its row varies."""
    headings: dict[Label, Label] = Field(default_factory=dict)
    """Other headings and labels that some files or sheets have, as in `{La: Lactate}`."""
    fields: dict[Label, Annotated[FormField, _short_for("label", FormField, Label)]] = Field(
        default_factory=dict
    )
    """In a form, the values outside the stage table. Each becomes a column of this name."""
    ignore: OneOrMore[Annotated[Ignored, _short_for("sheet", Ignored, Label)]] = ()
    """Files, sheets, rows and columns that look like samples, and are not to be read."""
    encoding: Label = "Windows-1252"
    """The code page of a text file that is not Unicode, such as `Windows-1250` or `mac-roman`."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, where the file does not show what `1,234` means."""
    missing: OneOrMore[Label] = ()
    """More words or codes that mean "no value", as in `[-99, DNS]`."""
    fill_down: OneOrMore[Label] = ()
    """Columns whose empty cells repeat the value above."""
    split: Split | None = None
    """Keeps one sport's tests, where each sport has a column of loads of its own."""
    where: dict[
        Label, Annotated[Condition, _short_for("is", Condition, Label | tuple[Label, ...])]
    ] = Field(default_factory=dict)
    """The rows to keep: for each column a value, a list of values or a condition."""
    transpose: Annotated[
        Transpose | None, BeforeValidator(_switch, json_schema_input_type=bool | Transpose)
    ] = None
    """Turns rows into columns. `true` takes the defaults."""
    stack: Stack | None = None
    """Puts several columns under each other."""
    join: OneOrMore[Join] = ()
    """Adds the columns of other data sets."""
    derive: dict[Label, Derivation] = Field(default_factory=dict)
    """New columns, by name. Each can use those before it."""

    @field_validator("encoding")
    @classmethod
    def _known_code_page(cls, name: str) -> str:
        try:
            encoding_of(b"x", name)
        except (LookupError, ValueError):
            raise ValueError(
                f"'{name}' is no code page. Common ones are Windows-1252 (Western Europe), "
                "Windows-1250 (Central Europe), Windows-1251 (Cyrillic) and mac-roman."
            ) from None
        return name

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if bool(self.file) == bool(self.source):
            raise ValueError("Give either `file`, or `from` to start from another data set.")
        reading = {"sheet", "header_row", "heading", "headings", "fields", "ignore"}
        reading |= {"encoding", "decimal", "missing"}
        if self.source and (misplaced := sorted(reading & self.model_fields_set)):
            raise ValueError(f"`{misplaced[0]}` is for reading a file. Move it beside `file`.")
        return self

    def ignores(
        self, file: str, sheet: str | None = None, row: int | None = None, column: str | None = None
    ) -> bool:
        """Whether `ignore` lists exactly this file, sheet, row or column."""
        return any(
            fits(file, (entry.file or "*").replace("\\", "/"))
            and (entry.sheet is None or (sheet is not None and fits(sheet, entry.sheet)))
            and entry.row == row
            and (fits(column, entry.column) if column and entry.column else column == entry.column)
            for entry in self.ignore
        )

    def needs(self) -> tuple[str, ...]:
        """The data sets and analyses that this one is made from."""
        return (*filter(None, [self.source]), *(join.data for join in self.join))

    def columns(self) -> tuple[str, ...]:
        """The columns that the preparing steps read."""
        names = [*self.fill_down, *self.where, *(self.split.by if self.split else ())]
        if self.transpose and self.transpose.names_from:
            names.append(self.transpose.names_from)
        if self.stack:
            names += self.stack.columns
        for join in self.join:
            names += [*join.on, *join.on.values()]
        for derivation in self.derive.values():
            names += derivation.columns()
        return tuple(dict.fromkeys(names))
