"""Finds a kind of model's module in a layer. Each is imported only when a spec asks for it."""

from importlib import import_module
from types import ModuleType
from typing import Literal


def model_module(layer: Literal["analysis", "wording", "figures"], kind: str) -> ModuleType:
    """They offer `analyse`; `describe` and `MESSAGES`; and `plots`."""
    return import_module(f"stagewise.{layer}.models.{kind}")
