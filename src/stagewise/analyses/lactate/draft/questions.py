"""What a file leaves open, as questions for a terminal or a page to ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stagewise.problems import InputError, Problem, suggest

_CHOICES_SHOWN = 12


@dataclass(frozen=True)
class SpecKey:
    """A line of the drafted spec."""

    value: Any
    guess: str = ""
    """What to check, where the file does not settle the value."""
    to_fill_in: str = ""
    """The question, where nothing may be guessed. The value is then a stand-in, and not written."""


SpecKeys = dict[str, SpecKey]


def plain(keys: SpecKeys) -> dict[str, Any]:
    return {name: key.value for name, key in keys.items()}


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
    is_open: bool = False
    """The file does not settle it, so it is worth asking even if there is a guess."""


@dataclass(frozen=True)
class Interview:
    """Notes each question, and gives its answer where there is one."""

    answers: Mapping[str, str]
    prefix: str = ""
    asked: dict[str, Question] = field(default_factory=dict)

    def about(self, analysis: str) -> "Interview":
        return replace(self, prefix=f"{analysis}.")

    def choose(
        self, key: str, question: str, choices: Sequence[str], guess: str | None, check: str = ""
    ) -> SpecKey:
        """Notes a question, and returns its answer or guess. `check`: what the guess rests on."""
        key, choices = self.prefix + key, tuple(dict.fromkeys(choices))
        if (answer := self.answers.get(key, "").strip() or None) is not None:
            if choices and answer not in choices:
                message = f"'{answer}' is no answer to: {question} {suggest(answer, choices)}"
                raise InputError(Problem(None, message))
            guess, check = answer, ""
        if len(choices) != 1 or guess is None:
            is_open = guess is None or bool(check)
            self.asked[key] = Question(key, question, choices, guess, guess is None, is_open)
        if guess is not None:
            return SpecKey(guess, check)
        more = "; …" if choices[_CHOICES_SHOWN:] else ""
        listed = f" One of: {'; '.join(choices[:_CHOICES_SHOWN])}{more}" if choices else ""
        return SpecKey(choices[0] if choices else None, to_fill_in=question + listed)
