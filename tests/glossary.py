"""The columns that docs/reference/columns.md explains."""

import re
from functools import cache

from support import ROOT


@cache
def _entries():
    lines = (ROOT / "docs/reference/columns.md").read_text("utf-8").splitlines()
    names = (re.findall(r"`([^`]+)`", line.split("|")[1]) for line in lines if line[:3] == "| `")
    # An entry that is nothing but a placeholder would explain any column.
    patterns = [re.sub(r"<.+?>", ".+", re.escape(name)) for row in names for name in row]
    return re.compile("|".join(pattern for pattern in patterns if pattern != ".+"))


def unexplained(tables, own=()):
    """As `table.column`. `own` are the user's columns, which need no entry."""
    return {
        f"{name}.{column}"
        for name, table in tables.items()
        for column in table
        if column not in own and not _entries().fullmatch(column)
    }
