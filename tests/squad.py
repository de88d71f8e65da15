"""A small invented squad in a folder of files, for tests of whole builds."""

import os
import subprocess
import sys

LACTATE = {
    "Ann-1": [1.0, 1.1, 1.6, 3.1, 6.2],
    "Ann-2": [0.9, 1.0, 1.4, 2.8, 5.7],
    "Bob-1": [1.2, 1.4, 2.1, 3.8, 7.0],
    "Cat-1": [0.8, 1.0, 1.7, 3.4, 6.6],
}
SPEC = """\
data:
  steps: {file: tests/*.csv}
analyses:
  lactate:
    kind: lactate
    data: steps
    subject: athlete
    test: visit
    sport: cycling
    unit: W
    intensity: watts
    lactate: lactate
    methods: [fixed_2, fixed_4]
"""
DOCUMENTS = "reports: {athletes: {kind: athlete}, summary: {kind: summary}}\n"
ATHLETES = "reports: {athletes: {kind: athlete}}\n"
RESULTS_ONLY = "reports: {}\n"
COMMAND = [sys.executable, "-m", "stagewise"]


def stage_rows(athlete, visit, lactate):
    return "".join(f"{athlete},{visit},{100 + 50 * i},{y}\n" for i, y in enumerate(lactate))


def write_test(folder, name, lactate):
    text = "athlete,visit,watts,lactate\n" + stage_rows(*name.split("-"), lactate)
    (folder / "tests" / f"{name}.csv").write_text(text, encoding="utf-8")


def write_squad(folder, reports):
    (folder / "tests").mkdir(parents=True)
    for name, lactate in LACTATE.items():
        write_test(folder, name, lactate)
    spec = folder / "stagewise.yaml"
    spec.write_text(SPEC + reports, encoding="utf-8")
    return spec


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def snapshot(folder, pattern="*"):
    """Every file's bytes, by relative path."""
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def paths(run, state):
    return {output.path for output in run.outputs if output.state == state}


def command(*arguments, cwd=None, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
