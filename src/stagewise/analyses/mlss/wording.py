"""Bouts and brackets in words, for the athlete and for the study."""

from collections.abc import Sequence
from statistics import mean

from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.analyses.mlss.compute.analyse import MlssResult
from stagewise.analyses.mlss.compute.series import SERIES_DAYS, NearestTest, Series
from stagewise.analyses.mlss.compute.verdicts import Judged
from stagewise.messages import translatable
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import Prose, TextTable

MESSAGES = {
    "doubtful_bout": translatable("A bout cannot be judged, so its series has no bracket."),
    "doubtful_date": translatable("This test's date is in doubt."),
    "unplaced_bout": translatable("Something in the bouts belongs to no athlete or day."),
    "contradictory_bouts": translatable(
        "One bout was steady and another at the same or a lower load was not, so there is no "
        "bracket. Check both, and `exclude` the one that went wrong."
    ),
}
_VERDICTS = {
    "steady": translatable("Steady"),
    "rose": translatable("Not steady"),
    "stopped": translatable("Ended early"),
    "review": translatable("Awaits review"),
}
_BENEKE = (
    "Beneke, R. (2003). Methodological aspects of maximal lactate steady state: Implications for "
    "performance testing. European Journal of Applied Physiology, 89(1), 95–99."
)


def bracket(series: Series, loads: Loads) -> str:
    """For a table or a card, without the unit."""
    low, high = loads.stage(series.steady), loads.stage(series.unsteady)
    # A harder pace is a smaller number.
    at_least, below = "≤>" if loads.is_pace else "≥<"
    return {
        "bracket": f"{low}–{high}",
        "all_steady": f"{at_least}{NBSP}{low}",
        "none_steady": f"{below}{NBSP}{high}",
    }.get(series.status, MISSING)


def meaning(series: Series, loads: Loads) -> list[str]:
    """What the athlete's latest series shows, and what to do next."""
    say = loads.say
    low, high = loads.stage_with_unit(series.steady), loads.stage_with_unit(series.unsteady)
    if series.status in ("review", "contradictory"):
        return [say("These bouts await review by the lab, so they give no result yet.")]
    if series.status == "bracket":
        found = say("Your steady state lies between {low} and {high}.", low=low, high=high)
    elif series.status == "all_steady":
        found = say("Every bout was steady, so your steady state lies at {low} or harder.", low=low)
    else:
        found = say("No bout was steady, so your steady state is easier than {high}.", high=high)
    if series.next_load:
        load = loads.with_unit(series.next_load)
        found += " " + say("A further bout at {load} would narrow it down.", load=load)
    if series.heart_rate_limit:
        rate = say.number(series.heart_rate_limit)
        found += " " + say("Your heart rate limit is {rate} bpm. Do not train above it.", rate=rate)
        found += " " + say("These loads are test results, not training targets.")
    explained = say(
        "The maximal lactate steady state is the hardest effort at which your lactate levels off. "
        "A bout counts as steady if lactate rises by at most 1 mmol/L from minute 10 to minute 30. "
        "One that ends earlier is not steady."
    )
    return [found, *_against_lt2(series, loads), explained]


def _against_lt2(series: Series, loads: Loads) -> list[str]:
    say, test = loads.say, series.step_test
    # Under a limit, neither LT2 nor the bouts are anything to go by.
    if not test or series.heart_rate_limit is not None:
        return []
    lt2 = loads.printed(test.lt2)
    if not test.thresholds:
        return [say("Your step test may be from another time, so its LT2 need not agree.")]
    if series.unsteady and lt2 >= series.unsteady:
        return [
            say(
                "Your step test's LT2 is at or beyond a load that was not steady. For long efforts "
                "at threshold, go by the bouts, and ask your tester about your zones."
            )
        ]
    if series.steady and lt2 < series.steady:
        return [say("You held a harder load steady than your step test's LT2.")]
    return [say("Your step test's LT2 lies within that range.")] if series.midpoint else []


def step_test_name(test: NearestTest, say: Language) -> str:
    return say.date(test.date, short=True) if test.date else test.label


def when(series: Series, say: Language) -> str:
    """The first and last day."""
    ends = dict.fromkeys([*series.dates[:1], *series.dates[-1:]])
    return " – ".join(say.date(day, short=True) for day in ends)


def bouts_table(bouts: Sequence[Judged], loads: Loads, title: str) -> TextTable:
    """With the athletes' ids where there are several."""
    say, subjects = loads.say, [each.bout.subject for each in bouts]
    # A held bout's samples may be mistyped, or somebody else's.
    minutes = [None if each.verdict == "review" else each.minutes for each in bouts]
    return TextTable.of_columns(
        "bouts",
        title,
        {
            say("Athlete"): subjects if len(set(subjects)) > 1 else [],
            say("Date"): [say.date(b.bout.date, short=True) if b.bout.date else "" for b in bouts],
            say("Result"): [say(_VERDICTS[each.verdict]) for each in bouts],
        },
        {
            loads.heading: [loads.stage(each.bout.intensity) for each in bouts],
            say("Minute 10 (mmol/L)"): [say.number(each.first, 1) for each in bouts],
            say("Minute 30 (mmol/L)"): [say.number(each.last, 1) for each in bouts],
            say("Rise (mmol/L)"): [_rise(each.rise, say) for each in bouts],
            say("Last sample (min)"): [say.plain(each and round(each, 1)) for each in minutes],
        },
    )


def _rise(rise: float | None, say: Language) -> str:
    """With a further digit where 1.04 would read as the 1.0 that is still steady."""
    return say.number(rise, 2 if rise and 1 < rise < 1.05 else 1, signed=True)


def series_table(series: Sequence[Series], loads: Loads, title: str) -> TextTable:
    say, subjects = loads.say, [each.subject for each in series]
    tests = [each.step_test for each in series]
    return TextTable.of_columns(
        "mlss",
        title,
        {
            say("Athlete"): subjects if len(set(subjects)) > 1 else [],
            say("Bouts"): [when(each, say) for each in series],
        },
        {
            loads.titled(say("Steady state")): [bracket(each, loads) for each in series],
            loads.titled(say("Next bout")): [loads.number(each.next_load) for each in series],
            loads.titled("LT2"): [loads.number(test.lt2 if test else None) for test in tests],
            say("Days apart"): [say.number(test.days_apart if test else None) for test in tests],
        },
        main=True,
    )


def describe(result: MlssResult, loads: Loads) -> Prose:
    say = loads.say
    series = [each for own in result.athletes.values() for each in own]
    latest = [own[-1] for own in result.athletes.values()]
    middles = [each.midpoint for each in latest if each.midpoint]
    headline = say(
        "The latest bouts bracket the steady state in {n} of {total} athletes.",
        n=len(middles),
        total=len(latest),
    )
    if len(middles) > 1:
        headline += " " + say(
            "The brackets' midpoints average {load}.", load=loads.with_unit(mean(middles))
        )
    methods = say(
        "A constant-load bout was steady if blood lactate rose by at most 1.0 mmol/L from minute "
        "10 to minute 30 (Beneke, 2003), and not steady if it ended earlier. The maximal lactate "
        "steady state was bracketed by the highest steady load and the lowest that was not, among "
        "bouts at most {days} days apart.",
        days=SERIES_DAYS,
    )
    note = say("LT2 is that of the athlete's nearest step test.")
    brackets = series_table(series, loads, say("Steady state by athlete"))
    return Prose(
        say("{sport}: maximal lactate steady state", sport=say(SPORTS[result.settings.sport])),
        headline,
        [],
        [
            brackets.with_notes(note if any(each.step_test for each in series) else ""),
            bouts_table([b for each in series for b in each.bouts], loads, say("Every bout")),
        ],
        methods,
        [_BENEKE],
    )
