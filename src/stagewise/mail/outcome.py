"""What `approve` or `send` did, for the terminal and the page."""

from dataclasses import dataclass, field

from stagewise.mail.report import Report


@dataclass
class Outcome:
    done: list[tuple[Report, str]] = field(default_factory=list)
    """Each with its address, if it was mailed."""
    attention: list[tuple[str, str]] = field(default_factory=list)
    """What needs a person: a report's path or the server's name, and why."""
    failures: list[tuple[str, str]] = field(default_factory=list)
    """The same for what went wrong while mails were going."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why the server last refused a mail that is still due, by the report's path."""
    remedies: dict[str, None] = field(default_factory=dict)
    """How to settle those from a terminal, each told once."""
    already: int = 0
    drafted: int = 0
    """Those that went only as a draft, of which nobody has said that it was sent."""
    unapproved: int = 0

    @property
    def status(self) -> int:
        return int(bool(self.attention or self.failures or self.refused))
