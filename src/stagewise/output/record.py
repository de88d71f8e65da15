"""What a run found and did: the Python API's answer, and the content of run.json."""

import json
from dataclasses import asdict, dataclass
from typing import Literal, Self

from stagewise.result import Level

RECORD = "run.json"
_FORMAT = 1

State = Literal["written", "unchanged", "failed", "stale", "skipped", "obsolete", "removed"]


@dataclass(frozen=True)
class Notice:
    """A finding in words. One about the data's preparation has no analysis."""

    level: Level
    code: str
    message: str
    place: str | None = None
    analysis: str | None = None
    subject: str | None = None
    test: str | None = None


@dataclass(frozen=True)
class Unreadable:
    file: str
    message: str


@dataclass(frozen=True)
class Output:
    """A document or table. The path is relative to the output folder."""

    path: str
    state: State
    reason: str | None = None
    subject: str | None = None
    recipe: str | None = None


@dataclass(frozen=True)
class Run:
    spec: str
    inputs: dict[str, str | None]
    versions: dict[str, str]
    findings: tuple[Notice, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
    documents: tuple[Output, ...] = ()
    results: tuple[Output, ...] = ()
    folder: str | None = None
    """Where it was written. run.json leaves this out, so that the folder can move."""

    @property
    def outputs(self) -> tuple[Output, ...]:
        return self.documents + self.results

    @property
    def status(self) -> int:
        """0 where all is done, 1 where something needs a person."""
        failed = any(output.state == "failed" for output in self.outputs)
        # An obsolete document looks like a finished one, and may hold the wrong person's tests.
        obsolete = any(document.state == "obsolete" for document in self.documents)
        awaits = any(finding.level != "note" for finding in self.findings)
        return int(failed or obsolete or awaits or bool(self.unreadable))

    def to_json(self) -> bytes:
        record = {"version": _FORMAT, "status": self.status, **asdict(self)}
        del record["folder"]
        text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
        # A file name that is not valid Unicode becomes a JSON escape.
        return text.encode(errors="backslashreplace")

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        record = json.loads(content)
        return cls(
            spec=record["spec"],
            inputs=record["inputs"],
            versions=record["versions"],
            findings=tuple(Notice(**item) for item in record["findings"]),
            unreadable=tuple(Unreadable(**item) for item in record["unreadable"]),
            documents=tuple(Output(**item) for item in record["documents"]),
            results=tuple(Output(**item) for item in record["results"]),
        )
