"""Runs `trend` and `polynomial` analyses from a spec, as a user would."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner
from support import reference, write_files

from stagewise.analysis.study import analyse_study
from stagewise.cli import main
from stagewise.data.reading import read_table
from stagewise.kinds import model_module
from stagewise.spec.load import load_spec
from stagewise.wording.findings import word_finding
from stagewise.wording.language import language

say = language("en")


def spec_for(folder, data, **analyses):
    """`data` is the text of a CSV file, or a data frame."""
    text = data if isinstance(data, str) else data.to_csv(index=False)
    spec = {
        "data": {"study": {"file": "study.csv"}},
        "analyses": {name: {"data": "study"} | keys for name, keys in analyses.items()},
        "reports": {},
    }
    return write_files(folder, spec=json.dumps(spec, indent=1), study=text)


def results_of(path):
    spec = load_spec(path)
    files = {name: read_table(data, spec.folder) for name, data in spec.data.items() if data.file}
    return analyse_study(spec, files).results


def analyse(folder, data, **keys):
    return results_of(spec_for(folder, data, model=keys))["model"]


def build(path):
    return CliRunner().invoke(main, ["build", str(path)], catch_exceptions=False)


def exported(folder, case, **keys):
    """A case of the reference data through the command line: its CSV tables, and R's values."""
    source = reference(f"statistics/{case}")
    run = build(spec_for(folder, (source / "data.csv").read_text(), model=keys))
    assert run.exit_code == 0, run.output
    tables = {
        file.stem: pd.read_csv(file) for file in (folder / "reports/results/model").glob("*.csv")
    }
    return tables, json.loads((source / "expected.json").read_text())["values"]


def assert_rows(table, expected, rel=1e-6, **columns):
    """Each keyword maps a column of ours to its key in the expected rows."""
    rows = expected if isinstance(expected, list) else [expected]
    for column, key in columns.items():
        wanted = [float("nan") if row[key] is None else row[key] for row in rows]
        # Only an estimate that should be zero needs an absolute tolerance; a tiny p does not.
        slack = 0 if column.startswith("p_value") else 1e-9
        if not isinstance(wanted[0], str):
            wanted = pytest.approx(wanted, rel, slack, nan_ok=True)
        assert list(table[column]) == wanted, column


def codes(result):
    return [finding.code for finding in result.findings]


def messages(result):
    known = model_module("wording", result.settings.kind).MESSAGES
    return " ".join(word_finding(finding, known, say) for finding in result.findings)


def prose(result):
    return model_module("wording", result.settings.kind).describe(result, say)


def plots(result):
    return model_module("figures", result.settings.kind).plots(result, say)


def assert_presentable(result):
    """The text holds no stray NaN, the tables are rectangular, and each figure is a small SVG."""
    text = prose(result)
    cells = [cell for table in text.tables for row in table.rows for cell in row]
    sentences = " ".join([text.headline, *text.paragraphs, text.methods, messages(result)])
    assert "nan" not in f"{sentences} {' '.join(cells)}".lower().split()
    assert "=\N{NO-BREAK SPACE}–" not in sentences
    assert all(len(row) == len(table.header) <= 9 for table in text.tables for row in table.rows)
    for plot in plots(result):
        drawn = plot.render(say, "#14587a", "svg")
        assert len(drawn) < 400_000
        assert b"nan" not in drawn.replace(b"dominant", b"")
