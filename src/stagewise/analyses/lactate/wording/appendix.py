"""What a reviewer asks of step tests: who was left out, by which rule, and what was measured."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from stagewise.analyses.lactate.compute.checks.plausibility import POSSIBLE
from stagewise.analyses.lactate.compute.flow import Count, Flow
from stagewise.analyses.lactate.compute.methods.registry import METHODS, canonical, family_and_level
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.methods import (
    method_definition,
    method_name,
    method_reference,
)
from stagewise.text.language import Language
from stagewise.text.prose import Prose, citation


def counted(count: Count, say: Language) -> str:
    return say(
        "{tests} of {participants}",
        tests=say.plural("{n} test", "{n} tests", count.tests),
        participants=participants(count.subjects, say),
    )


def participants(n: int, say: Language) -> str:
    return say.plural("{n} participant", "{n} participants", n)


def for_reviewers(
    prose: Prose, flow: Flow, settings: LactateSettings, columns: Iterable[str], say: Language
) -> Prose:
    """Adds the checks, the exclusions and the further thresholds among `columns` to the methods."""
    anchors = {canonical(settings.lt1), canonical(settings.lt2)}
    further = [
        name
        for name in dict.fromkeys(map(canonical, columns))
        if (name in METHODS or family_and_level(name)) and name not in anchors
    ]
    peak = say(
        "The peak, or highest stage, is the highest load reached in the step test. An unfinished "
        "last stage counts in proportion to the time completed."
    )
    tests, thresholds, others = [*prose.methods.split("\n", 2), "", ""][:3]
    methods = [
        tests,
        " ".join(_checks(flow, say)),
        f"{thresholds} {peak}".strip(),
        " ".join(_defined(name, say) for name in further),
        others,
    ]
    return replace(
        prose,
        headline=say("The results rest on {tests}.", tests=counted(flow.analysed, say)),
        paragraphs=[*filter(None, [prose.headline]), *prose.paragraphs],
        methods="\n".join(filter(None, methods)),
        references=[*prose.references, *filter(None, map(method_reference, further))],
    )


def _defined(method: str, say: Language) -> str:
    source = citation(method_reference(method))
    name = method_name(method, say) + (f" ({source})" if source else "")
    return f"{name}: {method_definition(method, say)}"


def _checks(flow: Flow, say: Language) -> Iterator[str]:
    yield say(
        "Every test was checked for readings outside {lowest} to {highest} mmol/L, for falls, "
        "spikes and leaps between stages that sample error does not explain, and for impossible "
        "loads. A test that failed a check was held, and entered no result until staff had "
        "excluded the readings at fault or accepted it. No lactate reading was dropped "
        "automatically.",
        lowest=say.plain(POSSIBLE[0]),
        highest=say.plain(POSSIBLE[1]),
    )
    if readings := flow.readings_excluded:
        yield say(
            "Staff excluded {readings} in {tests}.",
            readings=say.plural("{n} reading", "{n} readings", sum(readings)),
            tests=say.plural("{n} test", "{n} tests", len(readings)),
        )
    if flow.excluded.tests:
        yield say.plural(
            "Staff excluded {n} whole test.", "Staff excluded {n} whole tests.", flow.excluded.tests
        )
    if not readings and not flow.excluded.tests:
        yield say("Staff excluded no reading and no test.")
    if flow.accepted:
        yield say.plural(
            "Staff accepted {n} test after review.",
            "Staff accepted {n} tests after review.",
            flow.accepted,
        )
    if flow.held.tests:
        yield say.plural(
            "A decision on {n} test is still open.",
            "Decisions on {n} tests are still open.",
            flow.held.tests,
        )
