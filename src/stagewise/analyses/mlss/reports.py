"""The athlete's page on their bouts, and the copy of the result that strangers may see."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.analyses.mlss import wording
from stagewise.analyses.mlss.compute.analyse import MlssResult, with_tables
from stagewise.analyses.mlss.compute.series import NearestTest, Series
from stagewise.analyses.mlss.compute.verdicts import Judged
from stagewise.analyses.mlss.figures import bouts_plot
from stagewise.analyses.mlss.reading import Bout
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.content import content_hash
from stagewise.rendering.chapter import AthleteTest, Chapter, Pages, Placement, Stated
from stagewise.rendering.page import Page
from stagewise.spec.units import Sport, Unit
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.personal import NOWHERE


def athlete_tests(own: Sequence[Series]) -> list[AthleteTest]:
    """A test for each day's bouts. Its files include those of the step tests that it draws on."""
    days = {}
    for series in own:
        is_held = series.status in ("review", "contradictory")
        for bout in (each.bout for each in series.bouts):
            days[bout.label] = AthleteTest(
                bout.label,
                bout.date,
                has_result=not is_held,
                needs_person=is_held,
                name=bout.name,
                email=bout.email,
                files=(bout.place.file, *series.step_test_files),
                readings=tuple((each.minute, each.lactate) for each in bout.readings),
            )
    return list(days.values())


def stated(own: Sequence[Series], label: str, unit: Unit, say: Language) -> list[Stated]:
    """The bracket of the series to which this day's bouts belong."""
    series = next(each for each in own if any(j.bout.label == label for j in each.bouts))
    printed = Loads(unit, say).stage_with_unit
    return [
        Stated(f"steady@{unit}", say("Highest steady load"), series.steady, printed),
        Stated(
            f"unsteady@{unit}", say("Lowest load that was not steady"), series.unsteady, printed
        ),
    ]


def chapter(own: Sequence[Series], settings: MlssSettings) -> Chapter:
    tests = athlete_tests(own)
    name = next(filter(None, (test.name for test in reversed(tests))), None)
    pages = partial(_pages, own, settings.sport, settings.unit)
    return Chapter(tests, name, partial(content_hash, own, settings.sport, settings.unit), pages)


def _pages(
    own: Sequence[Series], sport: Sport, unit: Unit, page: Page, placement: Placement
) -> Pages:
    say, series = placement.look.say, own[-1]
    loads, test = Loads(unit, say), series.step_test
    pace = loads.pace_beside(sport)
    cards = [
        {
            "name": say("Maximal lactate steady state"),
            "value": wording.bracket(series, loads),
            "unit": loads.symbol,
            "details": pace.add_unit(wording.bracket(series, pace)) if pace else "",
            "note": say("From your constant-load bouts"),
        }
    ]
    if test:
        cards.append(
            {
                "name": say("Second threshold (LT2)"),
                "value": loads.number(test.lt2),
                "unit": loads.symbol,
                "details": pace.with_unit(test.lt2) if pace else "",
                "note": " · ".join(
                    filter(None, [say("From your step test"), wording.step_test_name(test, say)])
                ),
            }
        )
    drawn = [each for each in series.bouts if each.verdict != "review"]
    context = {
        "facts": list(filter(None, [say(SPORTS[sport]), wording.when(series, say)])),
        "cards": cards if series.steady or series.unsteady else [],
        "meaning": wording.meaning(series, loads),
        "curves": drawn and page.picture(bouts_plot(drawn, loads)),
        "bouts": wording.bouts_table(series.bouts, loads, say("Your bouts")),
        "earlier": own[1:]
        and wording.series_table(
            [replace(each, next_load=None) for each in own],
            loads,
            say("Your steady state over time"),
        ),
    }
    values = [say.plain(reading.lactate) for each in drawn for reading in each.bout.readings]
    return Pages("mlss.html", context, most_pages=2, only_drawn=values)


def anonymous(result: MlssResult, codes: Mapping[str, str]) -> MlssResult:
    """Rebuilt from the numbers alone, in the order of the codes."""

    def bare(judged: Judged) -> Judged:
        bout = judged.bout
        readings = tuple(replace(reading, place=NOWHERE) for reading in bout.readings)
        return replace(
            judged, bout=Bout(codes[bout.subject], None, bout.intensity, readings, NOWHERE)
        )

    def bare_series(series: Series) -> Series:
        test = series.step_test and NearestTest(
            "", None, series.step_test.days_apart, series.step_test.lt2
        )
        bouts = tuple(map(bare, series.bouts))
        return Series(bouts, series.status, series.steady, series.unsteady, step_test=test)

    athletes = {
        codes[subject]: tuple(map(bare_series, result.athletes[subject]))
        for subject in sorted(result.athletes, key=codes.__getitem__)
    }
    return with_tables(result.settings.without({"exclude"}), athletes)
