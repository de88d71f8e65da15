"""The spec's file as it was last read, and saving it in a way that can be undone."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stagewise.analyses.lactate.reading.typed import step_analyses
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.kinds import load_spec
from stagewise.output.decisions import replace_file
from stagewise.output.fingerprint import bytes_hash, digest
from stagewise.spec.editing import Edits, edited
from stagewise.spec.entered import ENTERED
from stagewise.spec.load import read_text
from stagewise.spec.reports import AthleteReport, ReviewReport, SquadReport
from stagewise.spec.study import Spec
from stagewise.spec.yaml_text import SpecText


class SpecFile:
    """Raises InputError if the text is no valid spec. Its data need not be readable."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path, self.text = path, text or read_text(path)
        self.spec = load_spec(path, self.text)
        self.stamp = digest(self.text)[:16]
        self._values = SpecText(self.text, path.name).value

    def get(self, *path: str) -> Any:
        """A key's value as it was typed, or None."""
        value: Any = self._values
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def listed(self, *path: str) -> list[Any]:
        value = self.get(*path)
        return [] if value is None else value if isinstance(value, list) else [value]

    def edited(self, edits: Edits) -> str:
        return edited(self.text, edits, self.path.name)

    def with_edits(self, edits: Edits) -> "SpecFile":
        return SpecFile(self.path, self.edited(edits)) if edits else self

    @property
    def step_tests(self) -> dict[str, LactateSettings]:
        return step_analyses(self.spec)

    @property
    def with_data(self) -> list[str]:
        """The analyses of step tests that read more than what is typed on the page."""
        is_named = ENTERED in self.spec.data
        return [name for name, each in self.step_tests.items() if is_named or each.data != ENTERED]

    def origin(self, analysis: str) -> str | None:
        """The data set that reads an analysis's files."""
        name: str | None = self.spec.analyses[analysis].data
        while (data := self.spec.data.get(name or "")) and not data.file:
            name = data.source
        return name if data else None

    def sharing(self, name: str) -> list[str]:
        """The data sets of step tests that read the same sheets as this one: one for each sport."""
        data = self.spec.data
        origins = dict.fromkeys(filter(None, map(self.origin, self.step_tests)))
        source = data[name].file, data[name].sheet
        return [other for other in origins if (data[other].file, data[other].sheet) == source]


def reports_for_new(spec: Spec, name: str) -> dict[tuple[str, ...], Any]:
    """The edits with which reports keep what they show, and cover a new analysis."""
    edits: dict[tuple[str, ...], Any] = {}
    for key, report in (spec.reports or {}).items():
        if isinstance(report, ReviewReport | SquadReport) and not report.analysis:
            edits["reports", key, "analysis"] = next(iter(spec.analyses_for(report.kind)))
    covers_all = (
        isinstance(r, AthleteReport) and not r.analysis for r in (spec.reports or {}).values()
    )
    if spec.reports is not None and not any(covers_all):
        edits["reports", f"athletes-{name}"] = {"kind": "athlete", "analysis": name}
    return edits


@dataclass(frozen=True)
class Saved:
    """One saving of the spec."""

    before: bytes
    after: bytes
    summary: dict[str, list[str]]
    """What it changed, in the words that the page showed, by their language."""
    when: float = field(default_factory=time.monotonic)

    @property
    def key(self) -> str:
        return bytes_hash(self.before + self.after)[:16]


def save(path: Path, text: str, summary: dict[str, list[str]]) -> Saved:
    before = path.read_bytes()
    after = text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode()
    replace_content(path, after)
    return Saved(before, after, summary)


def replace_content(path: Path, content: bytes) -> None:
    """A link stays a link, and the file keeps its permissions."""
    target = path.resolve()
    # Replacing would succeed on a file that the lab has made read-only.
    target.open("ab").close()
    replace_file(target, content, like=target)
