"""A document that is yet to be made. What a worker runs of it must be fit for pickling."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from stagewise.problems import DocumentError

Render = Callable[[], Mapping[str, bytes]]
"""Makes a PDF and any files that go beside it, by path. Raises DocumentError."""


def why_it_failed(error: Exception) -> str:
    if isinstance(error, DocumentError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"A fault in stagewise, worth reporting: {type(error).__name__}: {error} "
        f"({Path(frame.filename).name}, line {frame.lineno})."
    )


@dataclass(frozen=True)
class TwoSteps:
    """A `Render` whose first step stays in the main process, and picks out what is to be shown.

    A worker that was sent a whole study would load its libraries, and grow with every athlete.
    """

    prepare: Callable[[], Render]

    def __call__(self) -> Mapping[str, bytes]:
        return self.prepare()()


@dataclass(frozen=True)
class Job:
    path: str
    """The PDF, relative to the output folder, with forward slashes."""
    render: Render
    subject: str | None = None
    """The athlete, or None for a study-wide document."""
    content: Callable[[], str] | None = None
    """For an athlete: gives a hash of all in the spec and data that their report can show.

    Templates, assets and versions come on top. A study-wide document depends on every input.
    """
    files: tuple[str, ...] = ()
    """For an athlete: the input files that their tests came from."""
