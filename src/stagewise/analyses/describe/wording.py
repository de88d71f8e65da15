"""Table 1, in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from stagewise.analyses.describe.settings import DescribeSettings
from stagewise.messages import translatable
from stagewise.result import Result
from stagewise.spec.model import Form
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.models.names import capitalised, label, time_name
from stagewise.text.models.scales import decimals_for, in_form
from stagewise.text.prose import Prose, TextTable

DescribeResult = Result[DescribeSettings]

MESSAGES = {
    "rows_without_subject": translatable(
        "Rows with no subject were left out: {n}. The first is at {source}."
    ),
    "in_no_group": translatable("Participants with no group, who count only among all: {n}."),
    "not_described": translatable(
        "The column {column} has {n} different labels, as names or dates would, and was left out "
        "of the table. Remove it from `columns`, or merge its labels."
    ),
    "groups_are_names": translatable(
        "The column {column} has {n} different values, too many for groups. Check `group`."
    ),
    "baseline_unknown": translatable(
        "A subject's rows differ in {columns}, and the data do not say which row is the baseline. "
        "Keep one row for each subject, with `where` in the data set."
    ),
}
_GROUPS_A_TABLE = 5
# With the mean this many SD from the median, the two tell different stories.
_SKEWED = 0.25
_INDENT = 3 * NBSP


def describe(result: DescribeResult, say: Language) -> Prose:
    sizes = result.tables["groups"]
    title = result.settings.title or say("Characteristics of the participants")
    parts = [
        sizes[start : start + _GROUPS_A_TABLE] for start in range(0, len(sizes), _GROUPS_A_TABLE)
    ]
    methods = say(
        "Participants were described by the mean and SD, with the median and quartiles where the "
        "values were skewed, and by counts with percentages of those who had a value. Each "
        "participant was counted once."
    )
    return Prose(
        title=title,
        headline=_headline(result, say),
        paragraphs=[],
        tables=[
            _table(result, part, number, say)
            for number, part in enumerate(parts, 1)
            if len(result.tables["characteristics"])
        ],
        methods=methods,
    )


def _group_name(result: DescribeResult, group: Any, say: Language) -> str:
    if not isinstance(group, str):
        return say("All")
    return time_name(result.settings, result.settings.group or "", group)


def _headline(result: DescribeResult, say: Language) -> str:
    *groups, everyone = result.tables["groups"].itertuples()
    total = say.plural("There was {n} participant.", "There were {n} participants.", everyone.n)
    if len(groups) < 2:
        return total
    each = (say("{n} in {group}", n=g.n, group=_group_name(result, g.group, say)) for g in groups)
    return say("There were {n} participants: {groups}.", n=everyone.n, groups=say.join(each))


def _table(result: DescribeResult, sizes: pd.DataFrame, number: int, say: Language) -> TextTable:
    groups = list(sizes["group"].fillna(""))
    every = result.tables["characteristics"].fillna({"group": ""})
    rows: list[list[str]] = []
    for name, own in every.groupby("column", sort=False):
        heading = capitalised(label(result.settings, str(name)))
        if own["level"].notna().any():
            rows += _categories(heading, own, groups, say)
        else:
            form = result.settings.form_of(str(name))
            rows += _measurement(heading, own, groups, form, say)
        missing = own.drop_duplicates("group").set_index("group")["missing"]
        if missing.any():
            rows.append([_INDENT + say("Missing"), *(str(missing[group]) for group in groups)])
    header = [
        f"{capitalised(_group_name(result, g.group, say))} (n{NBSP}={NBSP}{g.n})"
        for g in sizes.itertuples()
    ]
    title = say("Characteristics of the participants")
    if number > 1:
        title = say("{title} (continued)", title=title)
    notes = [say("Measurements are given as mean (SD).")] if every["mean"].notna().any() else []
    if every["level"].notna().any():
        notes.append(say("Categories are given as counts, with percentages of those with a value."))
    if "baseline" in result.tables:
        notes.append(_baseline(result, say))
    key = "characteristics" if number == 1 else f"characteristics_{number}"
    return TextTable(key, title, [say("Characteristic"), *header], rows, " ".join(notes), main=True)


def _baseline(result: DescribeResult, say: Language) -> str:
    column, level = result.tables["baseline"].iloc[0]
    if not isinstance(level, str):
        return say("What changes between tests is given at each participant's first test.")
    time = time_name(result.settings, column, level)
    return say("What changes over time is given at “{time}”.", time=time)


def _measurement(
    heading: str, own: pd.DataFrame, groups: list[str], form: Form, say: Language
) -> Iterator[list[str]]:
    by_group = own.set_index("group")
    everyone, shown = by_group.loc[""], list(by_group.loc[groups].itertuples())
    spread = everyone["sd"] if everyone["sd"] > 0 else abs(everyone["mean"])
    write = in_form(form, say, max(0, decimals_for(spread) - 1))
    yield [
        heading,
        *(MISSING if pd.isna(g.mean) else f"{write(g.mean)} ({write(g.sd)})" for g in shown),
    ]
    if abs(everyone["mean"] - everyone["median"]) > _SKEWED * spread:
        medians = (
            MISSING if pd.isna(g.mean) else f"{write(g.median)} {write.interval(g.q1, g.q3)}"
            for g in shown
        )
        yield [_INDENT + say("Median [quartiles]"), *medians]


def _categories(
    heading: str, own: pd.DataFrame, groups: list[str], say: Language
) -> Iterator[list[str]]:
    yield [heading, *[""] * len(groups)]
    for level, counts in own.groupby("level", sort=False):
        shown = counts.set_index("group").loc[groups].itertuples()
        cells = (
            MISSING if pd.isna(g.percent) else f"{g.n} ({say.percent(g.percent)})" for g in shown
        )
        yield [f"{_INDENT}{level}", *cells]
