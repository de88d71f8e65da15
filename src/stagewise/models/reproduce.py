"""reproduce.R and the coded rows that it reads, so that a co-author can check the models in R.

The script is the R files beside this module that the study needs, then a few calls for each model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import assert_never

import pandas as pd

from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.result import UsedRows
from stagewise.spec.models import ModelSettings
from stagewise.study import AnyResult
from stagewise.text import r_source as r_text
from stagewise.text.csv_file import csv
from stagewise.text.r_source import call, literal, named, string, vector

Tables = Mapping[str, pd.DataFrame]
_HEAD = """\
# Redoes the appendix's models in R, from the coded rows in the folder `data`:
#
#   Rscript reproduce.R
#
# It prints R's figures above stagewise's, names what it does not redo, and ends with an error
# if a figure differs. The functions come first, and the analyses at the end.
"""
_THRESHOLDS = (
    "The curves, thresholds and gas results are not redone: the models take them as given."
)
# The columns that say which row of a table is which.
_KEYS = (
    "outcome", "term", "test", "method", "criterion", "type", "trial", "first", "second", "column",
    "predictor", "times", "form", "power", "degree", "group", "other", "level",
)  # fmt: skip
_CURVE = ("model", "steps", "coefficients", "covariates")
# Lists of rows and points of figures, where there is no estimate to check.
_NO_RESULTS = {
    "dropped", "imputations", "curve", "curves", "slices", "roc", "data_points", "observed",
    "observations", "groups", "baseline", "totals", "weights",
}  # fmt: skip


@dataclass(frozen=True)
class Redo:
    """How R redoes one kind of result. The last of `sources` defines `redo_<its name>`."""

    sources: Sequence[str]
    tables: Sequence[str]
    packages: Sequence[str] = ()
    arguments: Mapping[str, str] = field(default_factory=dict)


def _redo(result: AnyResult) -> Redo:
    settings: ModelSettings = result.settings
    tables = result.tables
    match settings.kind:
        case "describe":
            return Redo(["describe"], ["characteristics"])
        case "agreement":
            return Redo(["agreement"], ["agreement"])
        case "reliability":
            return Redo(["reliability"], ["summary", "icc", "trials", "agreement"])
        case "change":
            compared = ["paired", "tests", "differences", "pairs", "adjusted_means", "covariates"]
            return Redo(["over_time", "change"], compared, ["emmeans"] * ("tests" in tables))
        case "logistic":
            method = tables["coefficients"]["method"].iloc[0]
            sources = ["clusters"] * (method == "cluster_robust") + ["logistic"]
            compared = ["coefficients", "predictor_tests", "fit"]
            return Redo(sources, compared, ["MASS"], {"method": string(method)})
        case "trend":
            return _repeated(tables) if "mixed_model" in tables else _independent(tables)
        case "polynomial":
            clustered = "n_subjects" in tables["model"]
            products = bool(tables["steps"]["degree"].isna().any())
            form = {"products": literal(products), "clustered": literal(clustered)}
            sources = ["clusters"] * clustered + ["polynomial"]
            return Redo(sources, _CURVE, [], _degrees(tables) | form)
        case _:
            assert_never(settings)


def _repeated(tables: Tables) -> Redo:
    covariance = tables["mixed_model"]["covariance"].iloc[0]
    mixed = ["mixed_tests", "mixed_means", "changes", "change_tests", "pairs", "covariates"]
    return Redo(
        ["over_time", "repeated"],
        [*mixed, "anova", "sphericity"],
        ["lmerTest" if covariance == "random_intercept" else "mmrm", "emmeans", "car"],
        {"covariance": string(covariance)},
    )


def _independent(tables: Tables) -> Redo:
    measured = [] if "imputations" in tables else ["levels", "anova", "components", *_CURVE]
    arguments = {"scores": vector(tables["levels"]["score"].tolist())} | _degrees(tables)
    return Redo(["over_time", "polynomial", "independent"], ["totals", *measured], [], arguments)


def _degrees(tables: Tables) -> dict[str, str]:
    return {key: literal(int(tables["model"][key].iloc[0])) for key in ("degree", "max_degree")}


@dataclass
class _Script:
    sources: list[str] = field(default_factory=lambda: ["checking"])
    packages: set[str] = field(default_factory=set)
    lines: list[str] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)

    def model(self, title: str, stem: str, result: AnyResult) -> str:
        """Adds the lines that read the rows, and returns the call that checks the model."""
        if not result.tables or result.rows is None:
            why = "stagewise could not run this analysis, so there is nothing to redo."
            return call("cannot_redo", [string(title), string(why)])
        if "imputations" in result.tables and "subject" not in result.rows.frame:
            why = "Its imputed values cannot be told apart without `subject`, so it is not redone."
            return call("cannot_redo", [string(title), string(why)])
        redo = _redo(result)
        self.sources += redo.sources
        self.packages.update(redo.packages)
        self._read("rows", f"{stem}.csv", result.rows)
        function = f"redo_{redo.sources[-1]}"
        refit = call(function, ["rows", *named(redo.arguments)])
        if "imputations" in result.tables:
            self._read("imputed", f"{stem}.imputed.csv", _imputed(result, result.rows))
            refit = call("redo_imputed", ["rows", "imputed", function, *named(redo.arguments)])
        tables = dict(result.tables)
        if "group" not in result.rows.frame:
            # The rows leave out a group that everyone is in.
            tables |= {key: own.assign(group="") for key, own in tables.items() if "group" in own}
        return _check(title, refit, tables, redo.tables)

    def outcomes(self, title: str, stem: str, result: OutcomesResult) -> str:
        self.sources.append("overview")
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
        """Rows are sorted by their values: the file's own order may be that of the names."""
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


def _check(title: str, refit: str, tables: Tables, redone: Sequence[str]) -> str:
    ours = {
        name: r_text.data_frame(_comparable(tables[name]), _KEYS)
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


def reproduction(analyses: Mapping[str, AnyResult | None]) -> dict[str, bytes]:
    """By path in the appendix's folder. None stands for a lactate analysis."""
    script = _Script()
    for number, (name, result) in enumerate(analyses.items(), 1):
        script.lines.append(f"\n# ---- Section {number} ----\n")
        # Not every R can open a file whose name has other letters.
        stem = name if name.isascii() else f"section.{number}"
        if result is None:
            check = call("cannot_redo", [string(name), string(_THRESHOLDS)])
        elif isinstance(result, OutcomesResult):
            check = script.outcomes(name, stem, result)
        else:
            check = script.model(name, stem, result)
        script.lines.append(check)
    found = {path.stem: path for path in Path(__file__).parents[1].rglob("*.R")}
    sources = [found[name].read_text("ascii") for name in dict.fromkeys(script.sources)]
    need = f"need({vector(sorted(script.packages))})"
    text = "\n".join([_HEAD, *sources, need, *script.lines, "\nfinish()\n"])
    data = {f"data/{file}": content for file, content in script.data.items()}
    return {"reproduce.R": text.encode("ascii"), **data}
