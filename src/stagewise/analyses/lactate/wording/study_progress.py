"""How a squad changed, said from its tests alone and with no model."""

from typing import Any

import pandas as pd

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.descriptives import JUDGEMENTS
from stagewise.messages import translatable
from stagewise.text.language import Language
from stagewise.text.loads import Loads

_JUDGED = {
    "clear_gain": translatable("a clear gain for {n}"),
    "likely_gain": translatable("a possible gain for {n}"),
    "ordinary": translatable("no change beyond chance for {n}"),
    "likely_drop": translatable("a possible drop for {n}"),
    "clear_drop": translatable("a clear drop for {n}"),
    "doubtful": translatable("tests that cannot be compared for {n}"),
    "unjudged": translatable("no verdict for {n}"),
}


def squad_change(result: LactateResult, loads: Loads) -> list[str]:
    """Since the first test and, where anyone has more than two, since the previous one."""
    if result.design.are_conditions:
        return [
            loads.say(
                "The tests are conditions, so no change over time is judged, and the latest is "
                "only the last in their order."
            )
        ]
    table = result.tables["progress"]
    marker = "lt2" if (table["marker"] == "lt2").any() else "lt1"
    rows = {row.against: row for row in table[table["marker"] == marker].itertuples()}
    if all(record.first is record.previous for record in result.latest):
        rows.pop("previous", None)
    return [
        " ".join(filter(None, [_means(row, loads), _verdicts(row, loads.say)]))
        for row in reversed(rows.values())
    ]


def _means(row: Any, loads: Loads) -> str:
    say, threshold = loads.say, row.marker.upper()
    since = (
        say("Since the first test") if row.against == "first" else say("Since the previous test")
    )
    if pd.isna(row.difference):
        return say(
            "{since}: {threshold} lay outside the tested range too often for a mean change.",
            since=since,
            threshold=threshold,
        )
    means = say.plural(
        "{since}: {threshold} went from {before} to {after} ({change}) in the {n} athlete with "
        "both tests.",
        "{since}: mean {threshold} went from {before} to {after} ({change}) in the {n} athletes "
        "with both tests.",
        row.n,
        since=since,
        threshold=threshold,
        before=loads.number(row.before),
        after=loads.with_unit(row.after),
        change=loads.add_unit(loads.shift(row.before, row.after)),
    )
    if not row.unreached:
        return means
    imputed = say("For {n} of them, a value outside the tested range is imputed.", n=row.unreached)
    return f"{means} {imputed}"


def _verdicts(row: Any, say: Language) -> str:
    counts = {name: getattr(row, name) for name in JUDGEMENTS}
    counts["unjudged"] += row.unreached
    if counts["unjudged"] == row.n:
        return ""
    parts = [say(_JUDGED[name], n=count) for name, count in counts.items() if count]
    return say("One by one: {verdicts}.", verdicts=say.join(parts))
