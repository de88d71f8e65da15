"""The keys of a lactate analysis that say where its values stand in the data."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from stagewise.spec.analysis import Analysis
from stagewise.spec.base import Label, OneOrMore, Settings
from stagewise.spec.units import KMH_PER_INTENSITY, SPORTS_BY_UNIT, Sport, Unit, with_usual_sport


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
    heart_rate_limit: Label | None = None
    """A heart rate that no advice goes above, in this test and the subject's later ones."""
    vt1: Label | None = None
    """The load at the first ventilatory threshold, as the tester reads it."""
    vt2: Label | None = None
    """The load at the second."""
    last_stage_duration: Label | None = None
    """How long an unfinished last stage lasted, as m:ss or in minutes."""


class Exclusion(Settings):
    """Samples, or a whole test, to leave out. They are still shown, marked as excluded."""

    subject: Label
    """The subject's id."""
    test: Label | None = None
    """The test. Needed where the subject has several."""
    intensity: OneOrMore[Label] = ()
    """The stages' loads in the analysis's unit, `rest` or `recovery`. Default: the whole test."""
    lactate: float | None = None
    """Where a load has two samples, the reading of the one to leave out."""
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
    covers: OneOrMore[str] | None = None
    """The doubts that were seen, as the review names them. Default: those that the test has."""


class StageLoads(Settings):
    """The protocol's loads, for a file that holds only stage numbers."""

    start: Label
    """The load of stage 1, in the analysis's unit, or a column that holds it for each test."""
    step: Label
    """What each stage adds, or a column. For a pace, how much faster each is, as in 0:15."""


class Layout(Analysis):
    """Where the samples are, and the tester's decisions about them."""

    kind: Literal["lactate"]
    data: str
    """The data set, or `entered` where all its tests are typed on the page."""
    subject: Label
    """The column of athletes' ids."""
    test: Label | None = None
    """The column that tells a subject's tests apart. Optional where each has one test."""
    order: tuple[Label, ...] = ()
    """The tests from first to last. Dates and numbers sort themselves."""
    order_by: Label | None = None
    """In place of `order`: a column of numbers or dates that orders each subject's tests."""
    spellings: dict[Label, Label] = Field(default_factory=dict)
    """Look-alike ids: `{anna: Anna}` if they are one athlete, `{anna: anna}` if they are two."""
    sport: Sport = "cycling"
    """The sport. Without it, a speed or pace is taken as running, rowing or swimming by unit."""
    unit: Unit = "W"
    """The unit of the loads. `"%"` is a treadmill's incline, at one speed."""
    intensity: Label | None = None
    """In a long table, the column of loads. In a wide one, a pattern such as `watt{stage}`."""
    loads: StageLoads | None = None
    """The loads, where `intensity` holds stage numbers or, without it, each sample is a stage."""
    distance: PositiveFloat | None = None
    """Where the loads are typed as times for a distance, such as 7 × 200 m: its metres."""
    pace: Literal["decimal_minutes", "minutes.seconds", "seconds"] | None = None
    """How to read a pace such as 4.30: as 4:18 or as 4:30. With `seconds`, 85 is 1:25."""
    role: Label | None = None
    """The column that classes each sample as before, during or after load."""
    roles: dict[Label, Literal["rest", "stage", "recovery", "skip"]] = Field(default_factory=dict)
    """The lab's own words in the `role` or load column, as in `{warm-up: skip}`."""
    lactate: Label
    """The lactate column in mmol/L or, in a wide table, a pattern such as `lac.{intensity}`."""
    replicates: bool = False
    """Whether a test has several samples at most of its loads, so that repeats are no new test."""
    rest: Label | None = None
    """The column of resting lactate, where a test has it beside its stages."""
    recovery: Label | None = None
    """The columns of lactate after the test, as a pattern such as `lac.{minutes}min`."""
    recovery_time: Label | None = None
    """In a long table, the column that gives a recovery sample's time since the test ended."""
    lo: PositiveFloat = 0.5
    """The level in mmol/L below which the meter shows `Lo`."""
    heart_rate: Label | None = None
    """The heart rate column or pattern."""
    rpe: Label | None = None
    """The column or pattern of perceived exertion."""
    vo2: Label | None = None
    """The column or pattern of oxygen uptake."""
    vco2: Label | None = None
    """The column or pattern of carbon dioxide output."""
    vo2_unit: Literal["mL/min", "L/min", "mL/kg/min"] | None = None
    """The unit of `vo2`, where neither its heading nor its values show it."""
    vo2max: Label | None = None
    """The column of VO2max from a maximal test, in any of the units of `vo2`."""
    ventilation: Label | None = None
    """The column or pattern of ventilation in L/min."""
    cart: Label | None = None
    """The metabolic cart's exports: a column of file names, or as `carts/{subject}_{test}.xlsx`."""
    max_cart: Label | None = None
    """The same for the export of a separate maximal test, which gives VO2max."""
    cart_start: Label | None = None
    """When the first stage starts in an export without loads: m:ss, or a column that holds it."""
    cart_window: float = Field(60, ge=5, le=600)
    """The seconds at the end of a stage over which the cart's values are averaged."""
    cadence: Label | None = None
    """The column or pattern of cadence or stroke rate."""
    incline: Label | None = None
    """The column or pattern of a treadmill's incline in %."""
    speed: Label | None = None
    """The column or pattern of a treadmill's speed in km/h, where the load is its incline."""
    measures: OneOrMore[Label] = ()
    """Further columns or patterns with a value for each stage, to print as they are."""
    details: OneOrMore[Label] = ()
    """Further columns with a value for each test, such as the ergometer, to print as they are."""
    mass: Label | None = None
    """The column of body mass in kg."""
    max_heart_rate: Label | None = None
    """The column of maximal heart rate, for zones built on it."""
    heart_rate_limit: Label | None = None
    """The column of heart rates that no advice goes above, in that test and later ones."""
    stop_reason: Label | None = None
    """The column that says why a test ended. An unusual reason holds the test. Never exported."""
    stroke: Label | None = None
    """The column of swimming strokes. Tests are compared within one stroke."""
    sex: Label | None = None
    """The column of sexes, as words or letters, to put VO2max beside the mean for age and sex."""
    date: Label | None = None
    """The column of test dates, where `test` is not itself the date."""
    date_order: Literal["day_first", "month_first"] | None = None
    """How to read 03/04/2026, where no other date settles it."""
    group: Label | None = None
    """The column of groups, for the summary. Default: that of a model on this analysis."""
    stage_duration: Label | None = None
    """The length of a stage, as m:ss or in minutes, or a column that holds it for each stage."""
    last_stage_duration: Label | None = None
    """The column that says how long an unfinished last stage lasted."""
    name: Label | None = None
    """The column of names to print on the athletes' reports. Never exported."""
    birth_date: Label | None = None
    """The column of birth dates, which tells namesakes apart. Never exported."""
    email: Label | None = None
    """The column of addresses for `stagewise send`. Never exported."""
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

    offers_table = True
    tests_athletes = True
    own_reports = ("review", "squad")

    @property
    def discipline(self) -> str:
        return self.sport

    @property
    def has_addresses(self) -> bool:
        return bool(self.email) or self._has_typed_addresses

    @property
    def reads_cart(self) -> bool:
        """Whether the spec or the page gives any step test a cart's file."""
        return bool(self.cart) or any(decision.did == "cart" for decision in self.decisions)

    def for_any_athlete(self) -> Self:
        """Without the entries about single athletes, which reach an analysis in their tests."""
        return self.without({"exclude", "accept", "tester", "order", "spellings"})

    @model_validator(mode="before")
    @classmethod
    def _usual_sport(cls, keys: Any) -> Any:
        return with_usual_sport(keys)

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.sport not in SPORTS_BY_UNIT[self.unit]:
            raise ValueError(f"{self.unit} is no unit for {self.sport}. Correct `unit` or `sport`.")
        if self.distance and (self.unit not in KMH_PER_INTENSITY or self.loads):
            raise ValueError("`distance` needs a pace or speed as `unit`, and no `loads`.")
        if self.speed and self.unit != "%":
            raise ValueError('`speed` goes with `unit: "%"`. Name the speeds in `intensity`.')
        if self.order and self.order_by:
            raise ValueError("Give `order` or `order_by`, not both.")
        if (self.order or self.order_by) and not self.test:
            raise ValueError("There are no tests to order. Add `test` with their column.")
        if len({label.casefold() for label in self.order}) < len(self.order):
            raise ValueError("`order` lists a test twice. Remove one.")
        in_headings = "{intensity}" in self.lactate
        if in_headings == bool(self.intensity or (self.loads and not in_headings)):
            raise ValueError(
                "Give either `intensity` with the column of loads, or `lactate` as a pattern "
                "such as lac.{intensity} where the loads stand in the headings."
            )
        if self.intensity and ("{stage}" in self.lactate) != ("{stage}" in self.intensity):
            raise ValueError("Write {stage} in both `intensity` and `lactate`, or in neither.")
        if self.recovery and "{minutes}" not in self.recovery:
            raise ValueError("Write `recovery` as a pattern, such as lac.{minutes}min.")
        return self
