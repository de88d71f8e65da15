"""Moved to messages.py."""

from stagewise.wording.models.messages import MESSAGES, labelled

__all__ = ["MESSAGES", "labelled"]
