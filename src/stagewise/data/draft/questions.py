"""What a file leaves open, as questions for a terminal or a page to ask."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    key: str
    question: str
    choices: tuple[str, ...]
    """Where there are none, the answer is typed."""
    guess: str | None
    """The answer that the draft uses."""
    required: bool
    """The spec does not build until this is answered."""
