"""Measures the threshold methods and prints the tables of docs/validation.md.

    python benchmarks/validation.py FOLDER [--write]

FOLDER holds cyclingStudy.xlsx, cycling-thresholds.csv, dublin-step-tests.csv and
dublin-with-oxygen.csv. `--write` puts the tables into the page. Everything but
the timing is the same on every run.
"""

import argparse
import csv
import re
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from step_tests import cycling_tests, dublin_tests  # noqa: E402
from validation_advice import chance_verdicts, first_thresholds, usable_zones  # noqa: E402
from validation_safety import holds_for_safety, noisy_labs, runners_lt2, runners_retests  # noqa: E402
from validation_simulated import fixed_levels, other_methods, other_noise  # noqa: E402

from stagewise.analyses.lactate.compute.evaluate import evaluate  # noqa: E402

FEW = {"methods": ("fixed_4",), "lt2": "fixed_4"}


def agreement(folder, cycling):
    results = {(test.subject, test.test): evaluate(test, settings) for test, settings in cycling}
    differences, refusals, mismatches = [], 0, 0
    with (folder / "cycling-thresholds.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found = results[row["subject"], row["test"]].thresholds[row["method"]].intensity
            if (found is None) != (not row["intensity"]):
                mismatches += 1
            elif found is None:
                refusals += 1
            else:
                differences.append(abs(found - float(row["intensity"])))
    yield "Values compared", "Largest difference", "No answer in both", "Answer in only one"
    yield len(differences), f"{max(differences):.4f} W", refusals, mismatches


def changed(test, number, **fields):
    samples = list(test.samples)
    samples[number] = replace(samples[number], **fields)
    return replace(test, samples=tuple(samples))


def measured(test):
    return [i for i, sample in enumerate(test.samples) if sample.lactate is not None]


def sound(tests):
    return [(test, settings) for test, settings in tests if evaluate(test, settings).status == "ok"]


def held_tests(sets):
    yield "Data", "Tests", "Without a reading", "Held", "Which"
    for name, tests in sets.items():
        results = [evaluate(test, settings) for test, settings in tests]
        held = [result for result in results if result.status == "review"]
        which = [f"{r.test.subject} {r.test.test} (`{r.findings[0].code}`)" for r in held]
        absent = sum(result.status == "absent" for result in results)
        yield (
            name,
            len(tests),
            absent,
            f"{len(held)} ({len(held) / len(tests):.1%})",
            ", ".join(which),
        )


def slips(sets):
    """Each reading of each sound test in turn, times ten and divided by ten."""
    yield "Data", "Slips", "That move LT2", "Held", "Right cell", "Named as a decimal point"
    for name, tests in sets.items():
        count, outcomes = 0, []
        for test, settings in sound(tests):
            settings = settings.model_copy(update=FEW)
            before = evaluate(test, settings).lt2.intensity
            for number, factor in ((i, f) for i in measured(test) for f in (10, 0.1)):
                count += 1
                lactate = round(test.samples[number].lactate * factor, 3)
                result = evaluate(changed(test, number, lactate=lactate), settings)
                after = (result.details.provisional or result.thresholds)["fixed_4"].intensity
                if before != after and not (before and after and abs(after / before - 1) <= 0.03):
                    suspects = [i for i, point in enumerate(result.points) if point.suspect]
                    named = any(finding.code == "decimal_point" for finding in result.findings)
                    right = suspects == [number]
                    outcomes.append((result.status == "review", right, right and named))
        yield name, count, len(outcomes), *(f"{share:.1%}" for share in np.mean(outcomes, axis=0))


def left_out_stages(sets):
    yield "Data", "Athletes", "Samples", "Mean error", "RMS error", "In the 95% range"
    for name, tests in sets.items():
        tuned_on = set(sorted({test.subject for test, _ in tests})[::2])
        rows = defaultdict(list)
        for test, settings in sound(tests):
            # With a stage left out, the cubic still needs four.
            for number in measured(test)[1:-1] if len(measured(test)) >= 5 else []:
                fewer = replace(changed(test, number, excluded="left out"), accepted="")
                robust, cubic = (
                    evaluate(fewer, settings.model_copy(update={"curve": c, **FEW})).points[number]
                    for c in ("robust", "cubic")
                )
                y = test.samples[number].lactate
                row = robust.fitted - y, cubic.fitted - y, robust.low <= y <= robust.high
                rows["tuned on" if test.subject in tuned_on else "**held out**"].append(row)
        for part in ("**held out**", "tuned on"):
            errors, inside = np.array(rows[part])[:, :2], np.array(rows[part])[:, 2]
            means, roots = np.abs(errors).mean(axis=0), np.sqrt((errors**2).mean(axis=0))
            ratios = [f"{a:.3f} / {b:.3f} = {a / b:.2f}" for a, b in (means, roots)]
            yield name, part, len(errors), *ratios, f"{inside.mean():.1%}"


def speed(sets):
    yield "Data", "Tests", "Median stages", "Per test"
    for name, tests in sets.items():
        start = time.process_time()
        for test, settings in tests:
            evaluate(test, settings)
        each = 1000 * (time.process_time() - start) / len(tests)
        stages = np.median([len(measured(test)) for test, _ in tests])
        yield name, len(tests), f"{stages:g}", f"{each:.1f} ms"


def markdown(rows):
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * (header.count("|") - 1) + "|", *body])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="update docs/validation.md")
    parser.add_argument("--only", nargs="+", metavar="TABLE", help="measure only these tables")
    options = parser.parse_args()
    sets = {
        "Cycling": cycling_tests(options.folder / "cyclingStudy.xlsx"),
        "Dublin": dublin_tests(options.folder / "dublin-step-tests.csv"),
    }
    tables = {
        "agreement": agreement(options.folder, sets["Cycling"]),
        "held": held_tests(sets),
        "slips": slips(sets),
        "lt1": first_thresholds(sets["Dublin"]),
        "zones": usable_zones(sets["Dublin"]),
        "runners": runners_lt2(options.folder),
        "retests": runners_retests(options.folder),
        "safety": holds_for_safety(options.folder),
        "noisy": noisy_labs(sets),
        "verdicts": chance_verdicts(),
        "fixed": fixed_levels(),
        "methods": other_methods(),
        "noise": other_noise(),
        "robust": left_out_stages(sets),
        "speed": speed(sets),
    }
    page = ROOT / "docs" / "validation.md"
    for name in options.only or tables:
        table = markdown(tables[name])
        print(f"{name}\n{table}\n", flush=True)
        if options.write:
            text = page.read_text(encoding="utf-8")
            text = re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{table}\n", text)
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
