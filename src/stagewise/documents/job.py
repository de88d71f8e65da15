"""A document that is yet to be made. Jobs cross to worker processes, so they can be pickled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


class DocumentError(Exception):
    """One document cannot be made. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class Job:
    path: str
    """The PDF, relative to the output folder, with forward slashes."""
    render: Callable[[], Mapping[str, bytes]]
    """Makes the PDF and any files that go beside it, by path. Raises DocumentError."""
    subject: str | None = None
    """The athlete, or None for a study-wide document."""
    content: str | None = None
    """For an athlete: a hash of all in the spec and data that their report can show.

    Templates, assets and versions come on top. A study-wide document depends on every input.
    """
    files: tuple[str, ...] = ()
    """For an athlete: the input files that their tests came from."""
