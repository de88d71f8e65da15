"""Where something stands in the user's files, and what is wrong with it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


# One is made for every cell that is read, and a frozen one takes four times as long.
@dataclass(slots=True, unsafe_hash=True)
class Place:
    """A spot in the spec or a data file. `file` is relative to the spec, with forward slashes."""

    file: str
    sheet: str | None = None
    cell: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        parts = [
            self.file,
            self.sheet and f"sheet {self.sheet}",
            self.line and f"line {self.line}",
            self.cell and f"cell {self.cell}",
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Problem:
    """A user's mistake. The message gives the cause, then the remedy."""

    place: Place | None
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class InputError(Exception):
    """The spec or its data cannot be used."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class DocumentError(Exception):
    """One document cannot be made. The message gives the cause and the remedy."""


class Problems:
    """Gathers problems, so that one run reports all of them."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, place: Place | None, message: str) -> None:
        self.found.append(Problem(place, message))

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found.extend(error.problems)

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*dict.fromkeys(self.found))


def suggest(name: str, valid: Iterable[str]) -> str:
    """The remedy for a mistyped name: the nearest valid one, else the first few."""
    names = {candidate.casefold(): candidate for candidate in valid}
    if nearest := difflib.get_close_matches(name.casefold(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "There are none to choose from."
    shown = list(names.values())[:15]
    return f"Choose from: {', '.join(shown)}{', …' if len(names) > len(shown) else '.'}"
