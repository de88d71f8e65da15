"""Names the software that an appendix's numbers and figures came from, with its versions."""

import platform
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from stagewise.result import Result
from stagewise.version import __version__


def software_used(models: Iterable[Result[Any]], *, has_figures: bool) -> list[str]:
    """Judged by the results, since what a process has imported depends on its earlier jobs."""
    libraries = {"NumPy", "pandas", *(["Matplotlib"] if has_figures else [])}
    for model in models:
        if model.tables:
            libraries.update(model.settings.libraries())
        # A single p needs no adjustment.
        if any("p_holm" in t and t["p_holm"].count() > 1 for t in model.tables.values()):
            libraries.add("statsmodels")
    return [
        f"stagewise {__version__}",
        f"Python {platform.python_version()}",
        *(f"{name} {version(name)}" for name in sorted(libraries, key=str.casefold)),
    ]
