"""A model's lines of reproduce.R, and the coded rows that they read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.protocol import Reproduction
from stagewise.result import AnyResult, UsedRows
from stagewise.text import r_source as r_text
from stagewise.text.csv_file import csv
from stagewise.text.r_source import call, cannot_redo, literal, named, string, vector

Tables = Mapping[str, pd.DataFrame]
_SHARED = Path(__file__).with_name("r")
# The columns that say which row of a table is which.
_KEYS = (
    "outcome", "term", "test", "method", "criterion", "type", "trial", "first", "second", "column",
    "predictor", "times", "form", "power", "degree", "group", "other", "level",
)  # fmt: skip
CURVE_TABLES = ("model", "steps", "coefficients", "covariates")
# Lists of rows and points of figures, where there is no estimate to check.
_NO_RESULTS = {
    "dropped", "imputations", "curve", "curves", "slices", "roc", "data_points", "observed",
    "observations", "groups", "baseline", "totals", "weights", "factors",
}  # fmt: skip


@dataclass(frozen=True)
class Redo:
    """How R redoes one result."""

    source: Path
    """The kind's own R file, which defines `redo_<the file's name>`."""
    tables: Sequence[str]
    """Those that the function returns, to be compared with ours."""
    shared: Sequence[str] = ()
    """The files in `models/r` that it needs."""
    packages: Sequence[str] = ()
    arguments: Mapping[str, str] = field(default_factory=dict)
    """As R source."""
    keys: Sequence[str] = ()
    """Columns of its own that say which row of a table is which."""


def r_degrees(tables: Tables) -> dict[str, str]:
    """A fitted polynomial's degree and the highest that was tried, as arguments for R."""
    return {key: literal(int(tables["model"][key].iloc[0])) for key in ("degree", "max_degree")}


def reproduction(
    title: str, stem: str, result: AnyResult, redo: Callable[[Tables], Redo]
) -> Reproduction:
    """The lines of R that redo one analysis and compare it with ours, and their data."""
    script = _Script(redo)
    if isinstance(result, OutcomesResult):
        check = script.outcomes(title, stem, result)
    else:
        check = script.model(title, stem, result)
    script.lines.append(check)
    return script


class _Script(Reproduction):
    def __init__(self, redo: Callable[[Tables], Redo]) -> None:
        super().__init__()
        self._redo = redo

    def model(self, title: str, stem: str, result: AnyResult) -> str:
        """Adds the lines that read the rows, and returns the call that checks the model."""
        if not result.tables or result.rows is None:
            why = "stagewise could not run this analysis, so there is nothing to redo."
            return cannot_redo(title, why)
        if "imputations" in result.tables and "subject" not in result.rows.frame:
            why = "Its imputed values cannot be told apart without `subject`, so it is not redone."
            return cannot_redo(title, why)
        redo = self._redo(result.tables)
        self.sources += [*(_SHARED / f"{name}.R" for name in redo.shared), redo.source]
        self.packages.update(redo.packages)
        self._read("rows", f"{stem}.csv", result.rows)
        function = f"redo_{redo.source.stem}"
        refit = call(function, ["rows", *named(redo.arguments)])
        if "imputations" in result.tables:
            self._read("imputed", f"{stem}.imputed.csv", _imputed(result, result.rows))
            refit = call("redo_imputed", ["rows", "imputed", function, *named(redo.arguments)])
        tables = dict(result.tables)
        if "group" not in result.rows.frame:
            # The rows leave out a group that everyone is in.
            tables |= {key: own.assign(group="") for key, own in tables.items() if "group" in own}
        return _check(title, refit, tables, redo.tables, redo.keys)

    def outcomes(self, title: str, stem: str, result: OutcomesResult) -> str:
        self.sources.append(_SHARED / "overview.R")
        self.lines.append("results <- list()")
        effects: dict[str, str] = {}
        for number, (outcome, part) in enumerate(result.parts.items(), 1):
            check = self.model(f"{title}, {outcome}", f"{stem}.{number}", part)
            if part.headline and check.startswith("check"):
                effects[outcome] = part.headline.effect
                check = f"results[[{string(outcome)}]] <- {check}"
            self.lines.append(check)
        if len(effects) < sum(bool(part.headline) for part in result.parts.values()) or not effects:
            return ""
        overview = result.tables["overview"].dropna(subset="estimate")
        refit = call("redo_overview", ["results", vector(effects.values())])
        return _check(title, refit, {"overview": overview}, ["overview"])

    def _read(self, variable: str, file: str, rows: UsedRows) -> None:
        """Adds a file of rows, sorted by value: the lab's own order may be that of the names."""
        frame = rows.frame.sort_values(list(rows.frame), kind="stable")
        headings = {role: rows.headings.get(role, role) for role in frame} | (
            {"subject": "subject"} if "subject" in frame else {}
        )
        self.data[file] = csv(frame.set_axis(list(headings.values()), axis="columns"))
        levels = {
            role: vector(frame[role].cat.categories.astype(str))
            for role in frame
            if frame[role].dtype == "category" and role != "subject"
        }
        columns = call("c", named({role: string(name) for role, name in headings.items()}))
        read = call("read_rows", [string(file), columns, call("list", named(levels))])
        self.lines.append(f"{variable} <- {read}")


def _imputed(result: AnyResult, rows: UsedRows) -> UsedRows:
    drawn = result.tables["imputations"]
    frame = drawn[["subject", "imputation"]].assign(
        time=drawn["level"].astype(rows.frame["time"].dtype), outcome=drawn["value"]
    )
    return UsedRows(frame, rows.headings)


def _check(
    title: str, refit: str, tables: Tables, redone: Sequence[str], keys: Sequence[str] = ()
) -> str:
    ours = {
        name: r_text.data_frame(_comparable(tables[name]), [*_KEYS, *keys])
        for name in redone
        if name in tables and len(tables[name])
    }
    others = [
        name
        for name, table in tables.items()
        if name not in {*redone, *_NO_RESULTS} and "subject" not in table and len(table)
    ]
    arguments = {"r": refit, "stagewise": call("list", named(ours)), "not_redone": vector(others)}
    return call("check", [string(title), *named(arguments)])


def _comparable(table: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that give the same test or model in a further form."""
    for column, form in [
        ("form", "orthonormal"),
        ("weighting", "unweighted"),
        ("effect", "levels"),
    ]:
        if column in table:
            table = table[table[column] != form]
    # R drops a predictor alone, and stagewise together with its square.
    return table[~table["with_powers"]] if "with_powers" in table else table
