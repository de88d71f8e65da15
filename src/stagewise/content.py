"""A hash of what values hold, which decides whether something made from them is out of date."""

import dataclasses
import datetime
import hashlib
import json
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from stagewise.problems import Place

STAFF_ONLY = {"staff_only": True}
"""A dataclass field's `metadata`, where no athlete's report can show the field."""


def content_hash(*values: object, known: Mapping[int, str] | None = None) -> str:
    """Places are left out: a row added for someone else moves every cell below it.

    `known` has the hashes of parts that recur, by their `id`.
    """
    text = json.dumps(values, default=partial(_plain, known or {}), check_circular=False)
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(known: Mapping[int, str], value: Any) -> object:
    if id(value) in known:
        return known[id(value)]
    if isinstance(value, Place):
        return None
    if names := _shown_fields(value.__class__):
        return [getattr(value, name) for name in names]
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
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return [field.name for field in fields if field.metadata != STAFF_ONLY]
