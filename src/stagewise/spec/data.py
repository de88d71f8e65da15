"""The `data` section: where a table comes from and how it is prepared."""

from pydantic import Field

from stagewise.spec.base import Label, Settings


class DataSettings(Settings):
    """A data set: one or more files, or another data set or analysis, and steps to prepare it."""

    file: str | None = None
    """A path or a glob, relative to the spec."""
    source: str | None = Field(None, alias="from")
    """In place of `file`: another data set, or a lactate analysis for its `tests` table."""
    sheet: Label | None = None
    """The workbook's sheet."""

    def needs(self) -> tuple[str, ...]:
        """The data sets and analyses that this one is made from."""
        return (self.source,) if self.source else ()

    def columns(self) -> tuple[str, ...]:
        """The columns that the preparing steps read."""
        return ()
