"""What `approve` or `send` did, for the terminal and the page."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from stagewise.mail.reports import Report
from stagewise.problems import Problems, suggest


@dataclass
class Outcome:
    done: list[tuple[Report, str]] = field(default_factory=list)
    """Each with its address, if it was mailed."""
    attention: list[tuple[str, str]] = field(default_factory=list)
    """What needs a person: a report's path or the server's name, and why."""
    remedies: dict[str, None] = field(default_factory=dict)
    """How to settle those from a terminal, each told once."""
    already: int = 0
    unapproved: int = 0

    @property
    def status(self) -> int:
        return int(bool(self.attention))


def reports_of(subjects: Iterable[str], reports: list[Report]) -> list[Report]:
    known, wanted = dict.fromkeys(report.subject for report in reports), dict.fromkeys(subjects)
    problems = Problems()
    for subject in wanted:
        if subject not in known:
            message = f"No report is made for subject '{subject}'. {suggest(subject, known)}"
            problems.add(None, message)
    problems.raise_any()
    return [report for report in reports if report.subject in wanted]
