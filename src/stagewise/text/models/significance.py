"""Tests in APA style, for sentences and for tables."""

import math
from typing import Any

from stagewise.text.language import NBSP, Language


def degrees(df: float, say: Language) -> str:
    """Degrees of freedom: whole where they are, else to one decimal."""
    return say.number(df, 0 if math.isnan(df) or abs(df - round(df)) < 1e-6 else 1)


def chi_square_test(statistic: float, df: float, p: float, say: Language) -> str:
    return _test(f"χ²({degrees(df, say)})", statistic, p, say)


def _test(symbol: str, statistic: float, p: float, say: Language) -> str:
    return f"{symbol}{NBSP}={NBSP}{say.number(statistic, 2)}, {say.p_is(p)}"


def f_text(row: Any, say: Language, suffix: str = "") -> str:
    """The F test in a row of a result's table. A suffix picks its corrected df and p."""
    df, error_df, p = (getattr(row, key + suffix) for key in ("df", "error_df", "p_value"))
    return _test(f"F({_df_pair(df, error_df, say)})", row.statistic, p, say)


def _df_pair(df: float, error_df: float, say: Language) -> str:
    return say.interval(degrees(df, say), degrees(error_df, say))[1:-1]


def f_cells(row: Any, say: Language) -> list[str]:
    """A test's cells under the headings df, F and p."""
    return [_df_pair(row.df, row.error_df, say), say.number(row.statistic, 2), say.p(row.p_value)]


def t_cells(row: Any, say: Language) -> list[str]:
    """A test's cells under the headings t, df and p."""
    return [say.number(row.statistic, 2), degrees(row.df, say), say.p(row.p_value)]
