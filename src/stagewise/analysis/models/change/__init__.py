"""Change between two times: within each group, and between groups."""

import pandas as pd

from stagewise.analysis.models.change.between import compare_groups
from stagewise.analysis.models.change.paired import paired_change
from stagewise.analysis.models.least_squares import ALPHA
from stagewise.analysis.models.rows import (
    Courses,
    check_reference,
    courses,
    ordered_levels,
    time_levels,
)
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.table import Table
from stagewise.spec.models import ChangeSettings

MOST_GROUPS = 30


def analyse(table: Table, settings: ChangeSettings) -> Result[ChangeSettings]:
    time = table.column(settings.time, settings.place("time"))
    group = table.column(settings.group, settings.place("group")) if settings.group else None
    check_reference(table, [group] if group else [], settings)
    before, after = time_levels(
        time,
        [(settings.before, settings.place("before")), (settings.after, settings.place("after"))],
    )
    followed = courses(table, settings, time, [before, after], group)
    changes = _changes(followed, grouped=group is not None)
    used = changes[changes["status"] == "used"]
    if len(used) < 2:
        raise CannotAnswerError("too_few_pairs", n=len(used), before=before, after=after)
    findings = list(followed.findings)
    for status, left_out in changes[changes["status"] != "used"].groupby("status"):
        who = tuple(left_out["subject"])
        findings.append(Finding(str(status), {"subjects": who, "before": before, "after": after}))

    if group:
        levels = ordered_levels(group, list(used["group"]), settings)
        if len(levels) == len(used) or len(levels) > MOST_GROUPS:
            raise CannotAnswerError(
                "too_many_groups",
                column=group.name,
                n=len(levels),
                rows=len(used),
                most=MOST_GROUPS,
            )
        members = {level: used[used["group"] == level] for level in levels}
    else:
        members = {"": used}
    paired = pd.DataFrame(
        {"group": name or None, **paired_change(of["before"].to_numpy(), of["after"].to_numpy())}
        for name, of in members.items()
    )
    counts = {"n_subjects": len(changes), "n_used": len(used)}
    counts |= {name: int(paired[name].sum()) for name in ("n_rose", "n_fell")}
    tables = {"summary": pd.DataFrame([counts]), "paired": paired}
    if (paired["sd_change"] == 0).any():
        findings.append(Finding("same_change"))
    if group:
        between, remarks = _between(used, paired, group.name)
        tables |= between
        findings += remarks
    return Result(settings, {**tables, "changes": changes}, tuple(findings))


def _changes(followed: Courses, *, grouped: bool) -> pd.DataFrame:
    before, after = followed.values.T
    table = pd.DataFrame(
        {"subject": followed.subjects, "group": followed.groups, "before": before, "after": after}
    )
    table["change"] = table["after"] - table["before"]
    table["change_percent"] = 100 * table["change"] / table["before"].where(table["before"] > 0)
    table["status"] = "used"
    table.loc[table["group"].isna() & grouped, "status"] = "no_group"
    table.loc[~followed.complete(), "status"] = "no_pair"
    return table


def _between(
    used: pd.DataFrame, paired: pd.DataFrame, column: str
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    """One person is no group: their own variation would be taken for the group's effect."""
    findings = [Finding("group_of_one", {"group": g}) for g in paired["group"][paired["n"] == 1]]
    compared = paired[paired["n"] > 1]
    if len(compared) == 1:
        details = {"column": column, "group": compared["group"].iloc[0]}
        return {}, [*findings, Finding("one_group", details)]
    tables, remarks = compare_groups(used[used["group"].isin(compared["group"])], compared, column)
    if "ancova" in tables:
        p = float(tables["tests"].set_index("test")["p_value"]["equal_slopes"])
        if p < ALPHA:
            remarks.append(Finding("unequal_slopes", {"p": p}))
    return tables, findings + remarks
