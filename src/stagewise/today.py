"""The day of the run. Nothing else that a run finds depends on the clock."""

import datetime
import os

from stagewise.problems import InputError, Problem

CHANGES_WITH_THE_DAY = "doubtful_date"
"""The code of the finding that can end although no file has changed."""


def today() -> datetime.date:
    """The computer's date, or that in STAGEWISE_TODAY, which repeats the run of another day."""
    stated = os.environ.get("STAGEWISE_TODAY")
    try:
        return datetime.date.fromisoformat(stated) if stated else datetime.date.today()
    except ValueError:
        message = f"STAGEWISE_TODAY is '{stated}'. Write it as in 2026-03-25, or unset it."
        raise InputError(Problem(None, message)) from None
