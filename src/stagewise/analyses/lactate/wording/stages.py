"""A test's stages as they were measured, for the athlete."""

from collections.abc import Sequence

from stagewise.analyses.lactate.compute.results import Point, TestResult
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.zones import set_distance
from stagewise.measures import MEASURES, measures_in
from stagewise.text.language import NBSP, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_MOST_COLUMNS = 8


def stages_tables(result: TestResult, settings: LactateSettings, loads: Loads) -> list[TextTable]:
    """One table, and further ones for those of the lab's `measures` that do not fit beside it."""
    say, points = loads.say, result.points
    numbers = iter(range(1, len(points) + 1))
    readings = [point.sample.lactate or 0 for point in points]
    decimals = 1 if all(round(reading, 1) == reading for reading in readings) else 2

    def name(point: Point) -> str:
        sample = point.sample
        if sample.role == "stage":
            return str(next(numbers))
        if sample.role == "rest":
            return say("Rest")
        if sample.has_faded:
            return say("Last repeat")
        if sample.cool_down is not None:
            return say("Cool-down")
        if sample.minutes_after is None:
            return say("After the test")
        return say("{minutes} min after", minutes=say.plain(round(sample.minutes_after, 1)))

    def lactate(point: Point) -> str:
        sign = f"≤{NBSP}" if point.sample.at_most else ""
        return sign + say.number(point.sample.lactate, decimals)

    def measured(key: str, point: Point) -> str:
        value, places = point.sample.measures.get(key), MEASURES[key].decimals
        return say.plain(value) if places is None else say.number(value, places)

    def remark(point: Point) -> str:
        if point.sample.excluded:
            return say("Left out")
        if point.sample.has_faded:
            return say("No faster: {load}", load=loads.stage_with_unit(point.sample.cool_down))
        if point.sample.role == "stage" and point.intensity != point.sample.intensity:
            return say("Counted as {load}", load=loads.with_unit(point.intensity))
        return ""

    load_columns = {loads.heading: [loads.stage(point.sample.intensity) for point in points]}
    if is_converted(result):
        load_columns = {loads.titled(say("Equal effort")): load_columns[loads.heading]}
    elif metres := set_distance(settings, loads):
        times = [loads.time_for(metres, point.sample.intensity, as_timed=True) for point in points]
        load_columns[say("Time for {metres} m", metres=say.plain(metres))] = times
    elif second := loads.pace_beside(settings.sport):
        load_columns[second.heading] = [second.stage(point.sample.intensity) for point in points]
    recorded = {key for point in points for key in point.sample.measures}
    further = dict.fromkeys(heading for point in points for heading in point.sample.further)
    columns = [
        *load_columns.items(),
        (say("Lactate (mmol/L)"), [lactate(point) for point in points]),
        *(
            (say(measure.title), [measured(key, point) for point in points])
            for key, measure in measures_in("stages").items()
            if key in recorded
        ),
        *((key, as_typed([p.sample.further.get(key) for p in points], say)) for key in further),
    ]
    names = {say("Stage"): [name(point) for point in points]}
    parts = [dict(columns[at : at + _MOST_COLUMNS]) for at in range(0, len(columns), _MOST_COLUMNS)]
    parts[0].setdefault(say("Remark"), [remark(point) for point in points])
    titles = [say("Your stages, as measured"), *[say("Further measurements")] * len(parts)]
    return [
        TextTable.of_columns("stages", title, names, part)
        for title, part in zip(titles, parts, strict=False)
    ]


def is_converted(result: TestResult) -> bool:
    """Whether the incline changed, so that loads are the speeds of equal effort at one incline."""
    as_run = any("speed" in point.sample.measures for point in result.points)
    return as_run and result.test.incline is not None


def as_typed(values: Sequence[float | str | None], say: Language) -> list[str]:
    """With the fewest decimals that show all the numbers, but at most three."""
    numbers = [value for value in values if isinstance(value, int | float)]
    decimals = next((n for n in range(3) if all(round(x, n) == x for x in numbers)), 3)
    return [value if isinstance(value, str) else say.number(value, decimals) for value in values]
