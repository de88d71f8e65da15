"""What a reader must know beside a result: which rows it rests on, and what could overturn it."""

from collections import Counter

import pandas as pd

from stagewise.result import Result
from stagewise.spec.model import Model
from stagewise.text.language import Language
from stagewise.text.models.names import label


def has_finding(result: Result[Model], code: str) -> bool:
    return any(finding.code == code for finding in result.findings)


def with_caveats(headline: str, result: Result[Model], say: Language) -> str:
    """The headline with whatever could overturn it: lost thresholds, skew, order and covariates."""
    lost = [f.details["n"] for f in result.findings if f.code == "unreached_left_out"]
    if lost and isinstance(lost[0], int):
        headline += " " + say.plural(
            "This leaves out {n} test whose threshold lay outside the tested range, which may bias "
            "the result.",
            "This leaves out {n} tests whose threshold lay outside the tested range. They are not "
            "a random few, so the result may be biased.",
            lost[0],
        )
    if has_finding(result, "skew_decides"):
        headline += " " + say("The values are skewed, and their logarithms give another answer.")
    if has_finding(result, "order_not_adjusted") or has_finding(result, "order_decides"):
        headline += " " + say("This is not adjusted for the order of the conditions.")
    if has_finding(result, "order_decides"):
        headline += " " + say("Adjusting for it gives another answer.")
    if left_out := [
        label(result.settings, str(finding.details["column"]))
        for finding in result.findings
        if finding.code.startswith("covariate_") and finding.level == "review"
    ]:
        headline += " " + say("This is not adjusted for {columns}.", columns=say.join(left_out))
    return headline


def rows_used(used: int, dropped: pd.DataFrame, settings: Model, say: Language) -> str:
    """How many rows were analysed and how many dropped, from the table `dropped`."""
    if dropped.empty:
        return say("All {n} rows were used.", n=used)
    counts = Counter(name for missing in dropped["missing"] for name in missing.split("; "))
    reasons = [
        f"{label(settings, name)} ({count})" if len(counts) > 1 else label(settings, name)
        for name, count in sorted(counts.items())
    ]
    return say.plural(
        "The analysis used {used} rows; {n} row was left out for a missing value in {columns}.",
        "The analysis used {used} rows; {n} rows were left out for missing values in {columns}.",
        len(dropped),
        used=used,
        columns=say.join(reasons),
    )


def rows_of_subjects(count: int, say: Language) -> str:
    return say("The rows come from {n} subjects, and tests and intervals allow for that.", n=count)


def robust_methods(say: Language) -> str:
    return say(
        "As subjects had several rows, standard errors were cluster-robust by subject (CR2), with "
        "Satterthwaite's degrees of freedom and, for several terms, an approximate Hotelling test "
        "(Pustejovsky & Tipton, 2018)."
    )
