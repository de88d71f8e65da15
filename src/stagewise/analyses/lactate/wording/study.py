"""A lactate analysis as a whole: who was tested, what is missing, and how it was done."""

import math
from collections import Counter
from statistics import median_low

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.wording.methods import (
    curve_definition,
    curve_name,
    interval_method,
    method_definition,
    method_name,
    method_reference,
)
from stagewise.analyses.lactate.wording.names import SPORTS, group_name
from stagewise.analyses.lactate.wording.study_gas import gas_methods, gas_references
from stagewise.analyses.lactate.wording.study_tables import descriptive_tables, squad_table
from stagewise.stats.imputation.chains import IMPUTATIONS
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.prose import Prose, citation


def describe(result: LactateResult, say: Language) -> Prose:
    settings, loads = result.settings, Loads(result.settings.unit, say)
    references = [method_reference(method) for method in (settings.lt1, settings.lt2)]
    tables = [squad_table(result, loads), *descriptive_tables(result, loads)]
    return Prose(
        say("{sport}: lactate thresholds", sport=say(SPORTS[settings.sport])),
        _headline(result, loads),
        [],
        [table for table in tables if table.rows],
        _methods(result, loads),
        [reference for reference in references if reference] + gas_references(result),
    )


def who_was_tested(result: LactateResult, loads: Loads, *, dated: bool) -> str:
    sport = loads.say(SPORTS[result.settings.sport])
    return f"{sport}: {_participants(result, loads.say, dated=dated)}"


def _participants(result: LactateResult, say: Language, *, dated: bool) -> str:
    design = result.design
    done = [record.result for record in result.records if record.result.status != "absent"]
    done = [each for each in done if each.test.subject not in design.unknown]
    athletes = {each.test.subject: design.cell(each)[0] for each in done}
    sentences = [
        say(
            "{tests} of {athletes}.",
            tests=say.plural("{n} step test", "{n} step tests", len(done)),
            athletes=say.plural("{n} athlete", "{n} athletes", len(athletes)),
        )
    ]
    if any(design.groups):
        sizes = Counter(athletes.values())
        groups = [f"{group_name(group, say)} ({sizes[group]})" for group in design.groups]
        sentences.append(say("Groups: {groups}.", groups=say.join(groups, most=8)))
    if design.are_conditions and not design.counted:
        sentences.append(say("Conditions: {times}.", times=say.join(design.times)))
    elif not design.counted:
        sentences.append(say("Time points: {times}.", times=say.join(design.times)))
    dates = sorted({each.test.date for each in done if each.test.date and not each.test.is_held})
    if dated and len(dates) > 1:
        first, last = say.date(dates[0]), say.date(dates[-1])
        sentences.append(say("Tested from {first} to {last}.", first=first, last=last))
    return " ".join(sentences)


def _headline(result: LactateResult, loads: Loads) -> str:
    say, latest = loads.say, result.tables["latest"].set_index("measure")
    sentences: list[str] = []
    for marker, method in [("lt2", result.settings.lt2), ("lt1", result.settings.lt1)]:
        row = latest.loc[marker]
        if not math.isnan(row["mean"]) and not sentences:
            sentences.append(
                say.plural(
                    "At the latest test, {threshold} ({method}) was {mean} in the {n} athlete "
                    "who has one.",
                    "At each athlete's latest test, {threshold} ({method}) averaged {mean}, "
                    "with a range of {low} to {high} across {n} athletes.",
                    row["n"],
                    threshold=marker.upper(),
                    method=method_name(method, say),
                    mean=loads.with_unit(row["mean"]),
                    low=loads.number(row["min"]),
                    high=loads.with_unit(row["max"]),
                )
            )
            if row["unreached"]:
                sentences.append(
                    say.plural(
                        "The mean includes {n} imputed value that lay beyond the test; the range "
                        "does not. Without it, the mean is {mean}.",
                        "The mean includes {n} imputed values that lay beyond the tests; the range "
                        "does not. Without them, the mean is {mean}.",
                        row["unreached"],
                        mean=loads.with_unit(row["mean_measured"]),
                    )
                )
    if not sentences and latest.loc[["lt1", "lt2"], "n"].any():
        sentences.append(say("Too many thresholds lay outside the tested range for a mean."))
    sentences = sentences or [say("No test has given a threshold yet.")]
    if "vo2max_per_kg" in latest.index and (row := latest.loc["vo2max_per_kg"])["n"] > 1:
        mean, n = say.number(row["mean"], 1), int(row["n"])
        sentences.append(say("VO₂max averaged {mean} mL/kg/min in {n} athletes.", mean=mean, n=n))
    return " ".join(sentences)


def _methods(result: LactateResult, loads: Loads) -> str:
    say = loads.say
    paragraphs = [
        _protocol(result, say),
        _thresholds(result, say),
        _uncertainty(result, say),
        gas_methods(result, loads),
    ]
    return "\n".join(" ".join(sentences) for sentences in paragraphs if sentences)


def _protocol(result: LactateResult, say: Language) -> list[str]:
    usable = [record.result for record in result.records if record.result.status == "ok"]
    sentences = [_participants(result, say, dated=False)]
    counts = [len(nominal_loads(each.test)) for each in usable]
    if len(set(counts)) == 1:
        sentences.append(say("The tests analysed had {n} stages.", n=counts[0]))
    elif counts:
        sentences.append(
            say(
                "The tests analysed had {fewest} to {most} stages (median {median}).",
                fewest=min(counts),
                most=max(counts),
                median=median_low(counts),
            )
        )
    for curve, count in Counter(each.curve.name for each in usable if each.curve).most_common():
        used = say.plural(
            "This curve ({curve}) was used in {n} test.",
            "This curve ({curve}) was used in {n} tests.",
            count,
            curve=curve_name(curve, say),
        )
        sentences += [curve_definition(curve, say), used]
    return sentences


def _thresholds(result: LactateResult, say: Language) -> list[str]:
    settings, sentences = result.settings, []
    for name, method in [("LT1", settings.lt1), ("LT2", settings.lt2)]:
        source = citation(method_reference(method))
        sentences += [
            f"{name}: {method_name(method, say)}{f' ({source})' if source else ''}.",
            method_definition(method, say),
        ]
    sentences.append(
        say("Thresholds were solved exactly on the curve, and never outside the tested range.")
    )
    if any(r.result.test.last_stage_seconds for r in result.records if r.result.status == "ok"):
        sentences.append(
            say("An unfinished last stage's sample was placed at the load prorated by time.")
            if settings.unfinished_stage == "prorated"
            else say("An unfinished last stage's sample was placed at its nominal load.")
        )
    return sentences


def _uncertainty(result: LactateResult, say: Language) -> list[str]:
    sentences = [interval_method(result.settings, say)]
    if result.tables["descriptives"]["unreached"].any():
        sentences.append(
            say(
                "In the means and SDs, a threshold outside the tested range was multiply imputed "
                "from draws of that test's own curve ({n} imputations).",
                n=IMPUTATIONS,
            )
        )
    return sentences
