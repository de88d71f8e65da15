"""What a lab may record at each stage beside load and lactate. A further measure is a row here.

Reading, `init`, the plausibility check, interpolation at a threshold, the stages table and the
exports all go by this table. A row's key is also its key in the spec and its column in the results.
"""

from dataclasses import dataclass

from stagewise.messages import translatable

PULSE = "heart ?rate|hr|hf|pulse?|herzfrequenz|hjertefrekvens"


@dataclass(frozen=True)
class Measure:
    title: str
    """Its heading in documents."""
    unit: str | None
    plausible: tuple[float, float]
    """A value outside this range is not used, and gets the finding `impossible_<key>`."""
    headings: str
    """A regular expression for the words of the headings that labs give it, in lower case."""
    decimals: int | None = None
    """For printing. None prints a value as it was typed."""
    holds_test: bool = False
    """Whether an implausible value holds the whole test for review."""


MEASURES = {
    "heart_rate": Measure(
        translatable("Heart rate (bpm)"),
        "bpm",
        (25, 240),
        f"((avg|average|mean|end|snitt) ?)?({PULSE})( (avg|mean|end|snitt))?",
        decimals=0,
        holds_test=True,
    ),
    # Borg's two scales run from 6 to 20 and from 0 to 10.
    "rpe": Measure(translatable("Perceived exertion"), None, (0, 20), "(rpe|borg).*"),
}
