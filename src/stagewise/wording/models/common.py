"""What the models' wording shares: labels, caveats, and tests in APA style."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from stagewise.analysis.models.roles import means_column
from stagewise.analysis.result import Finding, Result
from stagewise.data.cells import natural_key
from stagewise.spec.models import Model
from stagewise.wording.language import NBSP, Language
from stagewise.wording.models.messages import MESSAGES as MESSAGES

PUSTEJOVSKY = (
    "Pustejovsky, J. E., & Tipton, E. (2018). Small-sample methods for cluster-robust variance "
    "estimation and hypothesis testing in fixed effects models. Journal of Business & Economic "
    "Statistics, 36(4), 672–683."
)
_Titled = TypeVar("_Titled", bound=Any)
# Not %, which beside a change would read as a relative one.
_WITH_UNIT = re.compile(r"(.+) \(([^\s()]+/[^\s()]+|W|bpm|[mk]?g|[mck]?m|m?L|m?s|min|h|kJ|N|Nm)\)")


def label(settings: Model, name: str) -> str:
    """How documents name a column. The spec may spell the column in another case."""
    alike = (text for key, text in settings.labels.items() if means_column(key, name))
    return settings.labels.get(name) or next(alike, name)


@dataclass(frozen=True)
class Quantity:
    """A label such as "LT2 (W)" taken apart, so that a sentence can say "LT2 rose by 24 W"."""

    name: str
    unit: str = ""

    def of(self, number: str) -> str:
        return f"{number}{NBSP}{self.unit}" if self.unit else number


def quantity(settings: Model, column: str) -> Quantity:
    text = label(settings, column)
    found = _WITH_UNIT.fullmatch(text)
    return Quantity(*found.groups()) if found else Quantity(text)


def difference_in(settings: Model, column: str, say: Language) -> Quantity:
    """As `quantity`, for differences: those between percentages are in points."""
    text = label(settings, column)
    if text.endswith(" (%)"):
        return Quantity(text.removesuffix(" (%)"), say("percentage points"))
    return quantity(settings, column)


def labelled(finding: Finding, settings: Model) -> Finding:
    """With columns under their labels, unless the reader has to find them in the spec."""
    if finding.level == "failed":
        return finding
    details = dict(finding.details)
    if isinstance(column := details.get("column"), str):
        details["column"] = label(settings, column)
    if isinstance(columns := details.get("columns"), tuple):
        details["columns"] = tuple(label(settings, name) for name in columns)
    return replace(finding, details=details)


def in_order(subjects: Iterable[str]) -> list[str]:
    """The appendix's codes, left in the order of the ids, would give away whom they mean."""
    return sorted(subjects, key=natural_key)


def has_finding(result: Result[Model], code: str) -> bool:
    return any(finding.code == code for finding in result.findings)


def noting_unreached(headline: str, result: Result[Model], say: Language) -> str:
    """A first page is read alone, so a loss that could overturn the result stands beside it."""
    lost = [f.details["n"] for f in result.findings if f.code == "unreached_left_out"]
    if not lost or not isinstance(lost[0], int):
        return headline
    return f"{headline} " + say.plural(
        "This leaves out {n} test whose threshold lay outside the tested range, which may bias "
        "the result.",
        "This leaves out {n} tests whose threshold lay outside the tested range. They are not a "
        "random few, so the result may be biased.",
        lost[0],
    )


def noting_doubts(headline: str, result: Result[Model], say: Language) -> str:
    """The headline with whatever could overturn it: lost thresholds, and values to be checked."""
    headline = noting_unreached(headline, result, say)
    if has_finding(result, "wild_value") or has_finding(result, "dominates_curve"):
        headline += " " + say("This includes an outlying value that has yet to be checked.")
    return headline


def naming(outcome: str, items: Iterable[_Titled], say: Language) -> list[_Titled]:
    """Tables or figures with titles that say what they are about, wherever they are pasted."""
    return [
        item
        if outcome in item.title
        else replace(item, title=say("{title}: {outcome}", title=item.title, outcome=outcome))
        for item in items
    ]


def robust_methods(say: Language) -> str:
    return say(
        "As subjects had several rows, standard errors were cluster-robust by subject (CR2), with "
        "Satterthwaite's degrees of freedom and, for several terms, an approximate Hotelling test "
        "(Pustejovsky & Tipton, 2018)."
    )


def rows_of_subjects(count: int, say: Language) -> str:
    return say("The rows come from {n} subjects, and tests and intervals allow for that.", n=count)


def capitalised(text: str) -> str:
    """For the start of a heading or a cell. pH and eGFR keep their case."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def time_name(settings: Model, column: str, level: str) -> str:
    """A bare number follows its column's name: "rose from 0 to 12" would read as the outcome."""
    is_number = re.fullmatch(r"[-−]?[\d.,]+", level)
    return f"{label(settings, column)} {level}" if is_number else level


def typed(value: float, say: Language) -> str:
    """A number as somebody typed it. One with more than six decimals is rounded to its size."""
    return say.plain(value) if round(value, 6) == value else say.estimate(value)


def term_name(column: str, term: Any, settings: Model, say: Language) -> str:
    """`term` is a row with `level` and `reference`, which are empty for a number."""
    name = capitalised(label(settings, column))
    if not isinstance(term.level, str):
        return name
    values = {"level": term.level, "reference": term.reference}
    return say("{predictor}: {level} vs {reference}", predictor=name, **values)


def raising(name: str, slope: float, say: Language) -> str:
    """The end of a predictor at which the outcome is higher."""
    if slope > 0:
        return say("higher {predictor}", predictor=name)
    return say("lower {predictor}", predictor=name)


def degrees(df: float, say: Language) -> str:
    """Degrees of freedom: whole where they are, else to one decimal."""
    return say.number(df, 0 if math.isnan(df) or abs(df - round(df)) < 1e-6 else 1)


def f_test(f: float, df1: float, df2: float, p: float, say: Language) -> str:
    both = say.interval(degrees(df1, say), degrees(df2, say))[1:-1]
    return _test(f"F({both})", f, p, say)


def chi_square_test(statistic: float, df: float, p: float, say: Language) -> str:
    return _test(f"χ²({degrees(df, say)})", statistic, p, say)


def _test(symbol: str, statistic: float, p: float, say: Language) -> str:
    return f"{symbol}{NBSP}={NBSP}{say.number(statistic, 2)}, {say.p_is(p)}"


def interval(
    low: float, high: float, say: Language, write: Callable[[float], str] | None = None
) -> str:
    """An interval in brackets, by default with the ends written as estimates."""
    write = write or say.estimate
    if math.isnan(low) and math.isnan(high):
        return write(low)
    return say.interval(write(low), write(high))


def decimals_for(spread: float) -> int:
    """The decimals that show three digits of a spread, for all values in its unit."""
    if not 0 < spread < math.inf:
        return 2
    return min(max(0, 2 - math.floor(math.log10(spread))), 10)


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


@dataclass(frozen=True)
class Scale:
    """Writes values of one outcome with the same decimals."""

    say: Language
    decimals: int

    def __call__(self, value: float) -> str:
        return self.say.number(value, self.decimals)

    def signed(self, value: float) -> str:
        return self.say.number(value, self.decimals, signed=True)

    def interval(self, low: float, high: float) -> str:
        return interval(low, high, self.say, self)


def scale_for(spread: float, say: Language) -> Scale:
    """Two digits of the spread, and a decimal unless the spread is in the hundreds."""
    return Scale(say, max(decimals_for(spread) - 1, int(spread < 100)))
