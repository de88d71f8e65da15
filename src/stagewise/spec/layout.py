"""The keys of a lactate analysis that say where its values stand in the data."""

from typing import Literal

from stagewise.spec.base import Label, OneOrMore, Settings
from stagewise.spec.units import Sport, Unit


class TesterEntry(Settings):
    """What the tester adds to one test, or to all of a subject's. It overrides the sheet."""

    subject: Label
    """The subject's id."""
    test: Label | None = None
    """The test. Without it, the entry holds for all of the subject's tests."""
    name: str | None = None
    """The name printed on the athlete's report."""
    comment: str | None = None
    """A comment for the athlete."""
    private_note: str | None = None
    """A note that only the review shows."""
    lt1: Label | None = None
    """LT1 set by hand, in the analysis's unit."""
    lt2: Label | None = None
    """LT2 set by hand, in the analysis's unit."""
    last_stage_duration: Label | None = None
    """How long an unfinished last stage lasted, as m:ss or in minutes."""


class Exclusion(Settings):
    """Samples, or a whole test, to leave out. They are still shown, marked as excluded."""

    subject: Label
    """The subject's id."""
    test: Label | None = None
    """The test. Needed where the subject has several."""
    intensity: OneOrMore[Label] = ()
    """The stages' loads in the analysis's unit, or `rest`. Without it, the whole test."""
    reason: str
    """Why. Printed in the review and the summary."""


class Acceptance(Settings):
    """A test that was held for review and is right as it stands."""

    subject: Label
    """The subject's id."""
    test: Label | None = None
    """The test. Needed where the subject has several."""
    reason: str | None = None
    """Why. Printed in the review."""


class Layout(Settings):
    """Where the samples are, and the tester's decisions about them."""

    kind: Literal["lactate"]
    data: str
    """The data set."""
    subject: Label
    """The column of athletes' ids."""
    test: Label | None = None
    """The column that tells a subject's tests apart. Optional where each has one test."""
    order: tuple[Label, ...] = ()
    """The tests from first to last. Dates and numbers sort themselves."""
    sport: Sport = "cycling"
    """The sport."""
    unit: Unit = "W"
    """The unit of the loads."""
    intensity: Label | None = None
    """In a long table, the column of loads."""
    lactate: Label
    """The lactate column in mmol/L or, in a wide table, a pattern such as `lac.{intensity}`."""
    heart_rate: Label | None = None
    """The heart rate column or pattern."""
    rpe: Label | None = None
    """The column or pattern of perceived exertion."""
    mass: Label | None = None
    """The column of body mass in kg."""
    max_heart_rate: Label | None = None
    """The column of maximal heart rate, for zones built on it."""
    date: Label | None = None
    """The column of test dates, where `test` is not itself the date."""
    group: Label | None = None
    """The column of groups, for the summary. Default: that of a model on this analysis."""
    stage_duration: Label | None = None
    """The length of a stage, as m:ss or in minutes, or a column that holds it."""
    last_stage_duration: Label | None = None
    """The column that says how long an unfinished last stage lasted."""
    name: Label | None = None
    """The column of names to print on the athletes' reports. Never exported."""
    comment: Label | None = None
    """The column of comments for the athlete."""
    private_note: Label | None = None
    """The column of notes that only the review shows. Never exported."""
    lt1_by_hand: Label | None = None
    """The column in which the tester may set LT1."""
    lt2_by_hand: Label | None = None
    """The column in which the tester may set LT2."""
    tester: tuple[TesterEntry, ...] = ()
    """Names, comments, notes and thresholds set by hand, given in the spec."""
    exclude: tuple[Exclusion, ...] = ()
    """Samples or tests to leave out."""
    accept: tuple[Acceptance, ...] = ()
    """Tests to release from review as they are."""
