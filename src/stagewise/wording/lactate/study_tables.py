"""A lactate analysis's tables for the summary and the appendix."""

from collections.abc import Callable, Mapping

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.lactate.history import Record, per_kg
from stagewise.data.steptests.recorded import StepTest
from stagewise.messages import translatable
from stagewise.spec.units import DECIMALS
from stagewise.wording.lactate.changes import by_hand_note, marked_load
from stagewise.wording.lactate.names import group_name, test_name, time_name
from stagewise.wording.language import MISSING
from stagewise.wording.loads import Loads
from stagewise.wording.prose import TextTable

# Beyond this, a table is no use on paper, and laying it out takes more memory than all else.
_MOST_ROWS = 600
_VERDICTS = {"clear": translatable("clear"), "likely": translatable("likely")}


def squad_table(result: LactateResult, loads: Loads, codes: Mapping[str, str] | None) -> TextTable:
    say, design = loads.say, result.design
    latest = sorted(result.latest, key=lambda r: codes[r.result.test.subject] if codes else "")
    shown = latest[:_MOST_ROWS]
    tests = [record.result for record in shown]

    def change(record: Record, against: str) -> str:
        comparison = getattr(record, against)
        if not comparison or not (moved := comparison.changes.get("lt2")):
            return MISSING
        judged = _VERDICTS.get(moved.verdict)
        marks = ["†" if comparison.protocol else "", say(judged) if judged else ""]
        return " ".join(filter(None, [*marks, loads.shift(moved.before, moved.after)]))

    if codes:
        athletes = [codes[each.test.subject] for each in tests]
        times = [time_name(design.cell(each)[1], design, say) for each in tests]
    else:
        athletes = [_id_and_name(each.test) for each in tests]
        times = [test_name(each.test, say) for each in tests]
    words = {
        say("Athlete"): athletes,
        say("Group"): [design.cell(each)[0] for each in tests],
        say("Test"): times,
    }
    held = say("in review")
    numbers = {
        loads.titled(marker.upper()): [
            held if each.status == "review" else marked_load(each, marker, loads) for each in tests
        ]
        for marker in ("lt1", "lt2")
    } | {
        "LT2 (W/kg)": [say.number(per_kg(r.lt2.intensity, r, loads.unit), 2) for r in tests],
        say("LT2 (bpm)"): [say.number(each.lt2.heart_rate) for each in tests],
        say("Since previous"): [change(record, "previous") for record in shown],
        say("Since first"): [change(record, "first") for record in shown],
    }
    table = TextTable.of_columns("squad", say("Latest thresholds"), words, numbers, main=True)
    notes = [by_hand_note(table.rows, say)]
    if any(record.previous for record in shown):
        notes.append(
            say(
                "The last columns give the change in LT2. One marked neither clear nor likely is "
                "within day-to-day variation, or that variation is not known."
            )
        )
    if any(cell.startswith("†") for row in table.rows for cell in row):
        notes.append(f"† {say('The protocols differed.')}")
    if len(shown) < len(latest):
        notes.append(_cut_short(len(latest), "tests.csv", loads))
    return table.with_notes(*notes)


def descriptive_tables(result: LactateResult, loads: Loads) -> list[TextTable]:
    say, design = loads.say, result.design
    cells = {key: rows.set_index("measure") for key, rows in
             result.tables["descriptives"].groupby(["group", "time"], sort=False)}  # fmt: skip
    keys = list(cells)[:_MOST_ROWS]

    def column(
        measure: str, write: Callable[[float], str], spread: Callable[[float], str]
    ) -> list[str]:
        texts = []
        for key in keys:
            row = cells[key].loc[measure]
            text = write(row["mean"]) + (f" ({spread(row['sd'])})" if row["n"] > 1 else "")
            texts.append(text + (f" [{int(row['n'])}]" if 0 < row["n"] < row["tests"] else ""))
        return texts

    def plain(measure: str, decimals: int) -> list[str]:
        return column(measure, *[lambda value: say.number(value, decimals)] * 2)

    def load(measure: str) -> list[str]:
        if loads.is_pace:
            return column(measure, loads.number, lambda sd: say.number(sd, 2))
        return plain(measure, DECIMALS[loads.unit])

    words = {
        say("Group"): [group_name(group, say) if any(design.groups) else "" for group, _ in keys],
        say("Time"): [time_name(time, design, say) for _, time in keys],
    }
    numbers = {
        "n": [str(cells[key]["tests"].iloc[0]) for key in keys],
        loads.titled("LT1"): load("lt1"),
        loads.titled("LT2"): load("lt2"),
        "LT2 (W/kg)": plain("lt2_per_kg", 2),
        say("LT2 (bpm)"): plain("lt2_heart_rate", 0),
        loads.titled(say("Peak")): load("peak"),
        say("Mass (kg)"): plain("mass", 1),
    }
    title = say("Thresholds by group and time") if any(design.groups) else say("Thresholds by time")
    notes = [
        say("Mean (SD). Square brackets give the number of values, where it is below n."),
        say("A pace is that of the mean speed, and its SD is in m/s.") if loads.is_pace else "",
        _cut_short(len(cells), "descriptives.csv", loads) if len(keys) < len(cells) else "",
    ]
    return [
        TextTable.of_columns("descriptives", title, words, numbers, main=True).with_notes(*notes)
    ]


def _id_and_name(test: StepTest) -> str:
    return " ".join(dict.fromkeys(filter(None, [test.subject, test.name])))


def _cut_short(count: int, file: str, loads: Loads) -> str:
    return loads.say(
        "The first {shown} of {count} rows are shown; {file} has all.",
        shown=_MOST_ROWS,
        count=count,
        file=file,
    )
