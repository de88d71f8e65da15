"""Something in the folder that the spec does not read, with the edits that would settle it."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from stagewise.output.fingerprint import digest
from stagewise.spec.editing import Edits


@dataclass(frozen=True)
class Offer:
    topic: str
    """The file, sheet, column or tests."""
    text: str
    button: str
    choices: dict[str, Edits]
    """The ways to take it up by their labels, the likeliest first. One alone is not shown."""
    leave: Edits = field(default_factory=dict)
    """What leaves it for good. Nothing, where the spec cannot do without it."""
    meanwhile: Edits = field(default_factory=dict)
    """What keeps the page going until then, where the spec fails as it stands. Never saved."""
    loses_data: bool = False
    """Whether reports lack something meanwhile, and so must not go out."""
    score: tuple[str, str, list[tuple[str, ...]]] | None = None
    """A number to ask for: the question, a suggestion, and the keys that it is saved in."""

    @property
    def key(self) -> str:
        """The same in every language."""
        return digest(repr([*self.choices.values(), self.leave]))[:16]


def likeness(name: str, other: str) -> float:
    return SequenceMatcher(None, name.casefold(), other.casefold()).ratio()
