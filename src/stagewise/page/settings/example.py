"""One test as it was read, to set beside the columns."""

from collections.abc import Sequence
from typing import Any

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.wording.names import SPORTS, test_name
from stagewise.measures import MEASURES
from stagewise.page.names import athlete_name
from stagewise.page.offers.roles import ROLES
from stagewise.text.language import Language
from stagewise.text.loads import Loads

_FACTS = ("email", "mass", "max_heart_rate", "heart_rate_limit", "stop_reason", "stroke")


def example_view(tests: Sequence[StepTest], settings: Layout, say: Language) -> dict[str, Any]:
    """The first test with samples, and how many there are."""
    tests = [test.undecided or test for test in tests]
    tests = [test for test in tests if test.samples] or tests
    test, loads = tests[0], Loads(settings.unit, say)
    measures = [key for key in MEASURES if any(key in s.measures for s in test.samples)][:3]
    roles = {"rest": say("Rest"), "recovery": say("After the test")}
    athletes = len({each.subject for each in tests})
    return {
        "counts": " · ".join(
            [
                say(SPORTS[settings.sport]),
                say.plural("{n} athlete", "{n} athletes", athletes),
                say.plural("{n} test", "{n} tests", len(tests)),
            ]
        ),
        "title": " · ".join(filter(None, [athlete_name([test], say), test_name(test, say)])),
        "facts": [
            f"{say(ROLES[key])}: {value if isinstance(value, str) else say.plain(value)}"
            for key in _FACTS
            if (value := getattr(test, key))
        ],
        "heads": [loads.heading, say("Lactate"), *(say(MEASURES[key].title) for key in measures)],
        "rows": [
            [
                roles.get(sample.role) or loads.stage(sample.intensity),
                say.plain(sample.lactate),
                *(say.plain(v and round(v, 1)) for v in map(sample.measures.get, measures)),
            ]
            for sample in test.samples
        ],
    }
