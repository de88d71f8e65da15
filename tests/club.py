"""A small invented club with mail addresses, for tests of decisions, approval and mail."""

import csv

from click.testing import CliRunner

from stagewise.cli import main

LOADS = [100, 140, 180, 220, 260, 300]
RATES = [112, 125, 138, 151, 164, 177]
LACTATE = {
    "A1": [1.1, 1.2, 1.6, 2.4, 4.3, 9.0],
    "B2": [0.9, 1.0, 1.3, 2.0, 3.7, 7.4],
    "C3": [1.3, 1.5, 2.1, 3.2, 5.4, 9.8],
}
CONTAMINATED = [1.0, 6.9, 1.5, 2.3, 4.1, 8.2]
NAMES = {"A1": "Ann Example", "B2": "Bob Sample", "C3": "Cleo Müller-Test"}
ADDRESSES = {"A1": "ann@example.org", "B2": "bob@example.org", "C3": "cleo@example.org"}
SPEC = """\
lab: {name: Example Lab}
data:
  steps: {file: tests/*.csv}
reports: {athletes: {kind: athlete}}
analyses:
  lactate:
    kind: lactate
    data: steps
    subject: id
    test: date
    name: name
    email: email
    intensity: watts
    lactate: lactate
    heart_rate: hr
    methods: [fixed_2, fixed_4, dmax]
"""


def write_test(spec, subject, date="2026-03-25", lactate=None, name=None, email=None):
    path = spec.parent / "tests" / f"{subject}-{date}.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    who = [subject, name or NAMES[subject], ADDRESSES[subject] if email is None else email, date]
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(LOADS, lactate or LACTATE[subject], RATES, strict=True)
        heading = ["id", "name", "email", "date", "watts", "lactate", "hr"]
        csv.writer(file).writerows([heading, *([*who, *row] for row in rows)])
    return path


def write_club(folder, subjects=("A1", "B2"), more=""):
    spec = folder / "stagewise.yaml"
    for subject in subjects:
        write_test(spec, subject)
    spec.write_text(SPEC + more, encoding="utf-8")
    return spec


def add_analysis(spec, files):
    """A second lactate analysis, `other`, with the first one's columns."""
    text = spec.read_text("utf-8").replace("data:\n", f"data:\n  more: {{file: {files}}}\n", 1)
    keys = SPEC.partition("  lactate:\n")[2].replace("steps", "more")
    spec.write_text(f"{text}  other:\n{keys}", "utf-8")


def move_to_other(spec, subject):
    path = write_test(spec, subject)
    (spec.parent / "other").mkdir(exist_ok=True)
    path.replace(spec.parent / "other" / path.name)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
