"""A hash of what values hold, which decides whether something made from them is out of date."""

import dataclasses
import datetime
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from stagewise.problems import Place

STAFF_ONLY = {"staff_only": True}
"""A dataclass field's `metadata`, where no athlete's report can show the field."""


def content_hash(*values: object) -> str:
    """Places are left out: a row added for someone else moves every cell below it."""
    return hashlib.sha256(json.dumps(values, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> object:
    if isinstance(value, Place):
        return None
    if dataclasses.is_dataclass(value):
        return [getattr(value, name) for name in _shown_fields(value.__class__)]
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "tobytes"):
        return hashlib.sha256(value.tobytes()).hexdigest()
    raise TypeError(f"The content of a {type(value).__name__} cannot be hashed.")


@cache
def _shown_fields(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind) if field.metadata != STAFF_ONLY]
