"""Whom a new test is of, and the protocol that it starts with."""

import datetime
from collections.abc import Mapping, Sequence
from itertools import count
from statistics import mode
from typing import Any

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results
from stagewise.analyses.lactate.reading.entered_file import (
    HEADINGS,
    NEW_ID,
    RUNNING,
    EnteredFile,
    TypedTest,
)
from stagewise.analyses.lactate.reading.grouping import stated_order
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest
from stagewise.analyses.lactate.reading.sample_names import typed_load
from stagewise.analyses.lactate.wording.names import SPORTS, test_name
from stagewise.data.cells import as_text
from stagewise.data.dates import looks_like_date
from stagewise.data.people import name_words
from stagewise.data.table import label_key
from stagewise.kinds import kind_of
from stagewise.page.chosen import RefusedError
from stagewise.page.names import athlete_name
from stagewise.page.search import found
from stagewise.page.typed.cells import REST, continued
from stagewise.study import Study
from stagewise.text.language import Language
from stagewise.text.loads import clock
from stagewise.today import today

_MOST_LISTED = 8
_STAGES = 8
# The first two loads in a lab that has no test yet. The tester types over them.
_FIRST_LOADS = {
    **{"W": ("100", "140"), "km/h": ("8", "10"), "m/s": ("2.5", "3"), "mph": ("5", "6")},
    **{"min/km": ("6:00", "5:40"), "min/mile": ("9:30", "9:00"), "%": ("2", "4")},
    **{"min/500m": ("2:20", "2:14"), "min/100m": ("1:45", "1:40")},
}


def athletes_found(study: Study | None, search: str, say: Language) -> dict[str, Any]:
    everyone = [
        (analysis, result, subject, athlete_name(tests, say))
        for analysis, result in lactate_results(study.results if study else {}).items()
        for subject, tests in result.recorded.items()
    ]
    athletes = [(name, result.recorded[subject]) for _, result, subject, name in everyone]
    rows = [everyone[at] for at in found(athletes, search, say)]
    rows.sort(key=lambda row: row[2].casefold() != search.strip().casefold())
    listed = [
        {
            "key": f"{analysis}/{subject}",
            "name": name,
            "details": filter(
                None,
                [
                    subject not in name and subject,
                    (tests[-1].undecided or tests[-1]).birth_date,
                    say(SPORTS[result.settings.sport]),
                    test_name(tests[-1], say),
                ],
            ),
        }
        for analysis, result, subject, name in rows[:_MOST_LISTED]
        for tests in [result.recorded[subject]]
    ]
    return {"athletes": listed, "more": len(rows) - len(listed)}


def new_test(
    form: Mapping[str, str], study: Study | None, file: EnteredFile, entry: str, say: Language
) -> TypedTest:
    results = lactate_results(study.results if study else {})
    source, _, subject = form.get("athlete", "").partition("/")
    if subject and not (source in results and subject in results[source].recorded):
        raise RefusedError(say("The data no longer hold this test."))
    known = results[source].recorded[subject] if subject else ()
    if form.get("sport"):
        sport, unit, analysis = form["sport"].split(" ", 2)
    else:
        analysis = source
        sport, unit = results[source].settings.sport, results[source].settings.unit
    result = results.get(analysis)
    if result and known and analysis != source and subject in result.recorded:
        # In another sport's files, the same id may be someone else.
        raise RefusedError(say("This sport has an athlete with this id. Choose them in the list."))
    own = known if analysis == source else ()
    now = datetime.datetime.now()
    cells = dict.fromkeys(HEADINGS, "") | {
        **{"entry": entry, "status": RUNNING, "date": str(today()), "time": f"{now:%H:%M}"},
        **{"sport": sport, "unit": unit, "analysis": analysis, "test": _next_time(result, own)},
        **(_carried_over(known, bool(own)) if known else _new_athlete(form, study, file, say)),
    }
    loads, settings = _protocol(own, result, unit)
    rows = [{"stage": str(n), "load": load} for n, load in enumerate([REST, *loads])]
    return TypedTest(tuple(cells | settings | row for row in rows))


def _carried_over(tests: Sequence[StepTest], is_same_sport: bool) -> dict[str, str]:
    """Who the athlete is, as last recorded. The address stays where it is kept, if that counts."""
    keys = ["name", "birth_date", "sex", "heart_rate_limit"]
    keys += ["max_heart_rate"] if is_same_sport else ["email"]
    whole = [t.undecided if t.is_held and t.undecided else t for t in tests if t.excluded is None]
    cells = {key: as_text(value) for t in whole for key in keys if (value := getattr(t, key))}
    return cells | {"subject": tests[0].subject, "new_athlete": "" if is_same_sport else "yes"}


def _new_athlete(
    form: Mapping[str, str], study: Study | None, file: EnteredFile, say: Language
) -> dict[str, str]:
    name, subject = (" ".join(form.get(key, "").split())[:80] for key in ("name", "subject"))
    if not (name or subject):
        raise RefusedError(say("Type the athlete's name."))
    people = [
        (test["subject"], test["name"]) for test in map(file.test, file.entries(running=True))
    ]
    for result in study.results.values() if study else ():
        kind = kind_of(result.settings)
        people += [(each, "") for each in kind.athletes(result)]
    for lactate in lactate_results(study.results).values() if study else ():
        people += [(each, athlete_name(own, say)) for each, own in lactate.recorded.items()]
    ids = {label_key(each).casefold() for each, _ in people}
    if label_key(subject).casefold() in ids:
        raise RefusedError(say("Another athlete has this id. Choose them, or type another id."))
    words = sorted(name_words(name))
    if not subject and any(sorted(name_words(text)) == words for pair in people for text in pair):
        raise RefusedError(
            say("An athlete has this name already. Choose them or, for a namesake, type a new id.")
        )
    if not subject:
        # The ids stand in exports, so a name is one only where the lab's ids are names too.
        named = sum(" " in each and not any(map(str.isdigit, each)) for each in ids)
        used = ids | {file.test(entry)["subject"].casefold() for entry in file.indices}
        codes = (f"{NEW_ID}{n}" for n in count(1))
        subject = (
            name if 2 * named > len(ids) else next(c for c in codes if c.casefold() not in used)
        )
    return {"subject": subject, "name": name, "new_athlete": "yes"}


def time_points(result: LactateResult | None) -> list[str]:
    """The labels of a lab that does not label its tests with their dates."""
    if not result or not result.settings.test:
        return []
    used = dict.fromkeys(test.test for own in result.recorded.values() for test in own)
    shared = () if result.design.counted else result.design.times
    labels = dict.fromkeys([*stated_order(result.settings), *shared, *used])
    return [label for label in labels if not looks_like_date(label[:10])]


def _next_time(result: LactateResult | None, own: Sequence[StepTest]) -> str:
    labels, done = time_points(result), [test.test for test in own if test.samples or test.doubts]
    if labels and all(map(str.isdecimal, labels)):
        labels = [*sorted(labels, key=int), str(max(map(int, labels)) + 1)]
    start = max((at for at, label in enumerate(labels, 1) if label in done), default=0)
    return labels[start] if labels[start:] else ""


def _protocol(
    own: Sequence[StepTest], result: LactateResult | None, unit: str
) -> tuple[list[str], dict[str, str]]:
    """That of the athlete's last test, or else the lab's most frequent start and step."""

    def loads_of(test: StepTest) -> list[float]:
        return sorted({sample.intensity for sample in test.samples if sample.intensity})

    def usable(tests: Sequence[StepTest]) -> list[StepTest]:
        return [t for t in tests if t.excluded is None and len(loads_of(t)) >= LEAST_SAMPLES]

    tests = usable(own)[-1:]
    if not tests and result:
        tests = usable([tests[-1] for tests in result.recorded.values()])
    loads, settings = list(_FIRST_LOADS[unit]), {}
    if tests:
        starts = [(*loads_of(test)[:2], test.stage_seconds) for test in tests]
        last = tests[starts.index(mode(starts))]
        # The top load may be that of a stage given up, and so out of step.
        loads = [typed_load(load, unit) for load in loads_of(last)[:-1]]
        settings = {
            "stage_duration": clock(last.stage_seconds) if last.stage_seconds else "",
            "incline": as_text(last.incline) if last.incline is not None else "",
            "stroke": (own and last.stroke) or "",
        }
    for _ in range(max(2, _STAGES - len(loads))):
        loads.append(continued(loads, unit))
    return loads, settings
