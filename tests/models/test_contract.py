"""What every kind of analysis must do. A new kind needs only an example to be held to it."""

import ast
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import SimpleNamespace

import pytest
from appendices import drafted
from catalogues import PACKAGE, texts_passed_to
from glossary import unexplained
from model_runs import say
from pages import analysed, worded_tables
from support import ROOT

from stagewise.analyses.lactate.compute.methods.registry import METHODS, family_and_level
from stagewise.data.files.reading import read_table
from stagewise.documents.codes import subject_codes
from stagewise.kinds import kind_of, load_spec, spec_schema
from stagewise.plots.drawing import render
from stagewise.text.models.messages import MESSAGES
from stagewise.text.personal import numbered

KINDS = sorted(
    spec_schema()["properties"]["analyses"]["additionalProperties"]["discriminator"]["mapping"]
)
MODELS = [kind for kind in KINDS if kind not in ("lactate", "mlss")]
SPECS = [
    path
    for path in sorted(ROOT.glob("examples/*/stagewise.yaml"))
    if any(path.parent.glob("*.csv"))
]
study_of = cache(analysed)


def examples(kind):
    found = [
        (path, name)
        for path in SPECS
        for name, settings in load_spec(path).analyses.items()
        if settings.kind == kind
    ]
    assert found, f"Give `kind: {kind}` an example in examples/."
    return found


def modules_of(kind):
    """The kind's own modules, and the shared ones of the models that they import."""
    package = PACKAGE / "analyses" / kind / "compute"
    found = list(package.rglob("*.py")) or [package.with_suffix(".py")]
    for path in found:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and ".stats" in node.module:
                base = PACKAGE.parent / node.module.replace(".", "/")
                named = [base, *(base / alias.name for alias in node.names)]
                files = {each.with_suffix(".py") for each in named} - set(found)
                found += sorted(file for file in files if file.exists())
    return found


@pytest.mark.parametrize("kind", KINDS)
def test_its_findings_have_messages(kind):
    if kind == "lactate":
        messages = import_module("stagewise.analyses.lactate.wording.findings").MESSAGES
    else:
        messages = MESSAGES | import_module(f"stagewise.analyses.{kind}.wording").MESSAGES
    raised = {
        code
        for path in modules_of(kind)
        for code in texts_passed_to(path, {"Finding", "CannotAnswerError"})
    }
    # Zones that are only partly missing are worded under a prefix.
    assert (
        raised
        and raised - {code.removeprefix("some_") for code in messages} - set(messages) == set()
    )


@pytest.mark.parametrize("kind", KINDS)
def test_its_columns_are_in_the_glossary(kind):
    missing = set()
    for path, name in examples(kind):
        study = study_of(path)
        tables = worded_tables(study.results[name])
        if kind == "lactate":
            # `tests` carries the lab's own columns along, and has one for each method.
            given = read_table(study.spec.data[study.spec.analyses[name].data], path.parent)
            tests = tables.pop("tests")
            methods = {c for c in tests if c in METHODS or family_and_level(c)}
            missing |= unexplained({"tests": tests}, {*given.columns, *methods})
        assert len(tables) > 1
        missing |= unexplained(tables)
    assert sorted(missing) == []


def renamed(value, names):
    if isinstance(value, dict):
        return {renamed(key, names): renamed(item, names) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


@pytest.mark.parametrize("kind", MODELS)
def test_its_documents_use_labels(kind):
    for path, name in examples(kind):
        table, settings = study_of(path).inputs[name], study_of(path).spec.analyses[name]
        raw = {column: f"rawname{number}x" for number, column in enumerate(settings.columns())}
        keys = settings.model_dump(by_alias=True, exclude_defaults=True, exclude={"title"})
        keys = {key: renamed(value, raw) for key, value in keys.items()}
        keys["labels"] = {new: f"Label {number}" for number, new in enumerate(raw.values())}
        columns = {new: replace(table.find(old), name=new) for old, new in raw.items()}
        columns |= {table.subject: table.find(table.subject)} if table.subject else {}
        result = kind_of(settings).fit(
            replace(table, columns=columns), type(settings)(**keys), None
        )
        section = kind_of(settings).section(name, result, say)
        shown = [repr(section.prose), *section.findings]
        for plot in section.plots:
            shown += [plot.title, plot.note, render(plot.drawn(say, "#14587a"), "svg").decode()]
        assert not section.failed and "Label" in " ".join(shown)
        assert not re.findall(r".{0,40}rawname\d+x", " ".join(shown), re.IGNORECASE)


@pytest.mark.parametrize("kind", MODELS)
def test_its_settings_follow_when_the_appendix_renames_levels(kind):
    always = SimpleNamespace(aliases=lambda role, _, levels, say: numbered(role, levels, say))
    for path, name in examples(kind):
        study = study_of(path)
        result, codes = study.results[name], subject_codes(study.results.values())
        copy = kind_of(result.settings).anonymous(result, study.inputs[name], codes, always, say)
        assert copy.tables.keys() == result.tables.keys()
        for key, table in result.tables.items():
            for column in table.filter(["estimate", "p_value", "probability", "mean"]):
                expected = pytest.approx(sorted(table[column].dropna()))
                assert sorted(copy.tables[key][column].dropna()) == expected


@cache
def appendix_text(path):
    reports = load_spec(path).chosen_reports()
    names = [name for name, report in reports.items() if report.kind == "appendix"]
    assert names, f"Give {path} an appendix."
    return drafted(path, names[0]).text


@pytest.mark.parametrize("kind", KINDS)
def test_no_id_survives_into_the_appendix(kind):
    checked = 0
    for path, name in examples(kind):
        study, settings = study_of(path), study_of(path).spec.analyses[name]
        if kind not in MODELS:
            ids = set(study.results[name].athletes)
        else:
            table = study.inputs[name]
            column = table.find(settings.subject or table.subject or next(iter(table.columns)))
            ids = set(filter(None, column.ids()))
        ids = {each for each in ids if re.fullmatch(r"\D+\d+", each)}
        checked += len(ids)
        assert (
            ids & set(re.findall(r"(?<!Table.)(?<!Figure.)(?<![\w-])\w+", appendix_text(path)))
            == set()
        )
    assert checked, "Give the example's subjects ids such as R01."


def test_heavy_libraries_are_imported_only_when_they_are_used():
    program = """
import sys
from types import SimpleNamespace
import stagewise.build, stagewise.documents.plan
from stagewise.kinds import kind_of
for kind in sys.argv[1:]:
    kind_of(SimpleNamespace(kind=kind))
assert "scipy.special" not in sys.modules and "scipy.linalg" not in sys.modules
stagewise.check("examples/squad/stagewise.yaml")
sys.exit("statsmodels" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", program, *MODELS], check=True, cwd=ROOT)
