"""A lactate analysis's tables for the summary and the appendix."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.history import Record, per_kg
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.wording.carts import averaging_rules
from stagewise.analyses.lactate.wording.changes import CV_SOURCES, asterisk_note, peak_name
from stagewise.analyses.lactate.wording.gas_names import at_load, outcome_headings, outcome_text
from stagewise.analyses.lactate.wording.names import group_name, test_name, time_name
from stagewise.analyses.lactate.wording.squad import load_or_limit
from stagewise.analyses.lactate.wording.study_gas import measures_given
from stagewise.messages import translatable
from stagewise.spec.units import DECIMALS
from stagewise.text.language import MISSING, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

# Beyond this, a table is no use on paper, and laying it out takes more memory than all else.
_MOST_ROWS = 600
_VERDICTS = {
    "clear": translatable("clear"),
    "likely": translatable("possible"),
    "doubtful": translatable("doubtful"),
}

Write = Callable[[float], str]


def squad_table(result: LactateResult, loads: Loads) -> TextTable:
    say, design = loads.say, result.design
    latest = [r for r in result.latest if r.result.test.subject not in design.unknown]
    shown = latest[:_MOST_ROWS]
    tests = [record.result for record in shown]

    def change(record: Record, against: str) -> str:
        comparison = getattr(record, against)
        if not comparison or not (moved := comparison.changes.get("lt2")):
            return MISSING
        judged = _VERDICTS.get(moved.verdict)
        marks = ["†" if comparison.protocol else "", say(judged) if judged else ""]
        return " ".join(filter(None, [*marks, loads.shift(moved.before, moved.after)]))

    words = {
        say("Athlete"): [_id_and_name(each.test) for each in tests],
        say("Group"): [design.cell(each)[0] for each in tests],
        say("Test"): [test_name(each.test, say) for each in tests],
    }
    held = say("in review")
    numbers = {
        loads.titled(marker.upper()): [
            held if each.status == "review" else load_or_limit(each, marker, loads)
            for each in tests
        ]
        for marker in ("lt1", "lt2")
    } | {
        "LT2 (W/kg)": [say.number(per_kg(r.lt2.intensity, r, loads.unit), 2) for r in tests],
        say("LT2 (bpm)"): [say.number(each.lt2.heart_rate) for each in tests],
        say("Since previous"): [change(record, "previous") for record in shown],
        say("Since first"): [change(record, "first") for record in shown],
    }
    table = TextTable.of_columns("squad", say("Latest thresholds"), words, numbers, main=True)
    notes = [asterisk_note(tests, say)]
    if any(record.previous for record in shown):
        notes.append(
            say(
                "The last columns give the change in LT2. One without a word may be chance, or "
                "cannot be judged; doubtful means that the two tests cannot be compared."
            )
        )
        notes.append(_how_judged(result, say))
    if any(cell.startswith("†") for row in table.rows for cell in row):
        notes.append(f"† {say('The protocols differed.')}")
    if len(shown) < len(latest):
        notes.append(_cut_short(len(latest), "tests.csv", loads))
    return table.with_notes(*notes)


def _how_judged(result: LactateResult, say: Language) -> str:
    changes = result.tables["changes"].dropna(subset="cv")
    changes = changes[changes["marker"] == "lt2"]
    if changes.empty:
        return ""
    cv, credit = changes.value_counts(["cv", "cv_credit"]).index[0]
    return say(
        "A change counts as possible beyond one SD, which chance alone passes in about one pair of "
        "tests in four, and clear beyond two. The SD combines both tests' intervals with a "
        "day-to-day variation of {cv} ({source}).",
        cv=say.percent(cv, 1),
        source=say(CV_SOURCES[credit]),
    )


class _Means:
    """The descriptives as columns of text, with a row for each group and time."""

    def __init__(self, result: LactateResult, loads: Loads) -> None:
        self._design, self._loads = result.design, loads
        self._cells: dict[tuple[str, str], dict[str, Any]] = {}
        for row in result.tables["descriptives"].to_dict("records"):
            self._cells.setdefault((row["group"], row["time"]), {})[row["measure"]] = row
        self._shown = list(self._cells)[:_MOST_ROWS]

    def rows(self, measure: str) -> list[Any]:
        return [self._cells[key][measure] for key in self._shown]

    def column(self, measure: str, write: Write, spread: Write | None = None) -> list[str]:
        texts = []
        for row in self.rows(measure):
            has_spread = not math.isnan(row["sd"])
            text = write(row["mean"]) + (f" ({(spread or write)(row['sd'])})" if has_spread else "")
            text += f" [{row['n']}]" if 0 < row["n"] < row["tests"] else ""
            texts.append(text + ("‡" if row["unreached"] else ""))
        return texts

    def table(
        self, key: str, title: str, numbers: Mapping[str, list[str]], *notes: str
    ) -> TextTable:
        say, design = self._loads.say, self._design
        words = {
            say("Group"): [
                group_name(group, say) if any(design.groups) else "" for group, _ in self._shown
            ],
            say("Time"): [time_name(time, design, say) for _, time in self._shown],
        }
        counts = {"n": [str(row["tests"]) for row in self.rows("lt2")]}
        cut = len(self._shown) < len(self._cells)
        return TextTable.of_columns(
            key, title, words, counts | dict(numbers), main=True
        ).with_notes(
            say("Mean (SD). Square brackets give the number of values, where it is below n."),
            *notes,
            _cut_short(len(self._cells), "descriptives.csv", self._loads) if cut else "",
        )


def descriptive_tables(result: LactateResult, loads: Loads) -> list[TextTable]:
    means = _Means(result, loads)
    return [_threshold_means(means, result, loads), *_gas_means(means, result, loads)]


def _threshold_means(means: _Means, result: LactateResult, loads: Loads) -> TextTable:
    say = loads.say

    def plain(measure: str, decimals: int) -> list[str]:
        return means.column(measure, lambda value: say.number(value, decimals))

    def load(measure: str) -> list[str]:
        if loads.is_pace:
            return means.column(measure, loads.number, lambda sd: say.number(sd, 2))
        return plain(measure, DECIMALS[loads.unit])

    usable = [record.result for record in result.records if record.result.status == "ok"]
    numbers = {
        loads.titled("LT1"): load("lt1"),
        loads.titled("LT2"): load("lt2"),
        "LT2 (W/kg)": plain("lt2_per_kg", 2),
        say("LT2 (bpm)"): plain("lt2_heart_rate", 0),
        loads.titled(peak_name(usable, say)): load("peak"),
        say("Mass (kg)"): plain("mass", 1),
    }
    grouped = any(result.design.groups)
    return means.table(
        "descriptives",
        say("Thresholds by group and time") if grouped else say("Thresholds by time"),
        numbers,
        say("A pace is that of the mean speed, and its SD is in m/s.") if loads.is_pace else "",
        _imputed(means, result, loads),
    )


def _imputed(means: _Means, result: LactateResult, loads: Loads) -> str:
    say, design = loads.say, result.design
    rows = [row for marker in ("lt1", "lt2") for row in means.rows(marker) if row["unreached"]]
    if not rows:
        return ""
    entries = [
        say(
            "{where} ({n} imputed, {mean} without)",
            where=" ".join(filter(None, [row["measure"].upper(), row["group"], time])),
            n=row["unreached"],
            mean=loads.with_unit(row["mean_measured"]),
        )
        for row in rows
        for time in [time_name(row["time"], design, say)]
    ]
    sentences = [
        say(
            "‡ Includes thresholds outside the tested range: {cells}.",
            cells=say.join(entries, most=8),
        )
    ]
    if any(math.isnan(row["mean"]) for row in rows):
        sentences.append(say("Where they are too many, there is no mean."))
    return " ".join(sentences)


def _gas_means(means: _Means, result: LactateResult, loads: Loads) -> list[TextTable]:
    say, known = loads.say, measures_given(result)
    numbers = {
        heading: means.column(name, partial(outcome_text, name, say=say))
        for name, heading in outcome_headings(say, known).items()
    }
    if not numbers:
        return []
    grouped, at = any(result.design.groups), result.gas_intensity
    title = say("Oxygen and fuel by group and time") if grouped else say("Oxygen and fuel by time")
    note = at_load(known, loads.stage_with_unit(at), say)
    rules = averaging_rules([each.result.test for each in result.records], say)
    return [means.table("gas", title, numbers, " ".join([note, *rules]).strip())]


def _id_and_name(test: StepTest) -> str:
    return " ".join(dict.fromkeys(filter(None, [test.subject, test.name])))


def _cut_short(count: int, file: str, loads: Loads) -> str:
    return loads.say(
        "The first {shown} of {count} rows are shown; {file} has all.",
        shown=_MOST_ROWS,
        count=count,
        file=file,
    )
