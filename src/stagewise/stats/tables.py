"""Small steps in assembling a result's tables."""

from collections.abc import Mapping
from typing import TypeVar

import pandas as pd

PartName = TypeVar("PartName", str, int)


def stacked(parts: Mapping[PartName, pd.DataFrame], column: str) -> pd.DataFrame:
    """Tables of like columns as one, with each part's key in a first column."""
    return pd.concat(parts, names=[column]).reset_index(column).reset_index(drop=True)


def without_empty(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Less those that do not apply, which have no columns."""
    return {name: table for name, table in tables.items() if len(table.columns)}
