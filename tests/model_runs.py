"""Runs a model on columns in memory, or a reference case through the command line."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner
from pydantic import TypeAdapter
from support import reference

from stagewise.cli import main
from stagewise.data.table import Column, Table
from stagewise.kinds import AnySettings, kind_of
from stagewise.plots.drawing import render
from stagewise.problems import Place
from stagewise.result import CannotAnswerError, Finding, Result
from stagewise.text.language import language

say = language("en")
_SETTINGS = TypeAdapter(AnySettings)


def _settings(kind, keys):
    return _SETTINGS.validate_python({"kind": kind, "data": "data", **keys})


def analysed(kind, columns, /, **keys):
    def place(row):
        return Place("data.csv", line=row + 2)

    frame = pd.DataFrame(columns).astype(object)
    frame = frame.where(frame.notna(), None)
    table = Table({n: Column(n, frame[n].tolist(), place) for n in frame}, len(frame), place)
    settings = _settings(kind, keys)
    return kind_of(settings).analyse(table, settings)


def finding_text(result, finding):
    return kind_of(result.settings).staff_text(result, finding)


def refusal(kind, columns, /, **keys):
    with pytest.raises(CannotAnswerError) as raised:
        analysed(kind, columns, **keys)
    finding = Finding(raised.value.code, raised.value.details, "failed")
    return finding_text(Result(_settings(kind, keys), {}), finding)


def findings(result):
    return {finding.code: finding_text(result, finding) for finding in result.findings}


def prose(result):
    return kind_of(result.settings).describe(result, say)


def plots(result):
    return kind_of(result.settings).plots(result, say)


def text_table(result, key):
    (table,) = (table for table in prose(result).tables if table.key == key)
    rows = [[cell.replace("\xa0", " ") for cell in row] for row in table.rows]
    return {row[0]: dict(zip(table.header, row, strict=True)) for row in rows}


def check_presentable(result):
    """Every sentence, table and figure can be made, and none shows a missing value raw."""
    told = prose(result)
    texts = [told.title, told.headline, *told.paragraphs, told.methods, *findings(result).values()]
    for table in told.tables:
        assert {len(row) for row in table.rows} == {len(table.header)}
        texts += [table.title, table.note, *(cell for row in table.rows for cell in row)]
    words = {word.strip(".,[]()") for text in texts for word in text.split()}
    assert not words & {"nan", "None", "inf", "−0.00", "−0.0"}
    assert "–" not in told.headline.split()
    for plot in plots(result):
        svg = render(plot.drawn(say, "#14587a"), "svg")
        assert b"nan" not in svg.replace(b"ominan", b"")
        assert len(svg) < 250_000


def case(name):
    """A reference case's folder and its values, as R computed them."""
    folder = reference("statistics") / name
    return folder, json.loads((folder / "expected.json").read_text(encoding="utf-8"))["values"]


def exported(folder, data, status=0, **analyses):
    """Builds the results alone, and reads them back by analysis and table."""
    spec = folder / "stagewise.yaml"
    spec.write_text(json.dumps({"data": data, "analyses": analyses, "reports": {}}), "utf-8")
    run = CliRunner().invoke(main, ["build", str(spec)], catch_exceptions=False)
    assert run.exit_code == status, run.output
    results = folder / "reports" / "results"
    return {
        name: {path.stem: pd.read_csv(path) for path in (results / name).glob("*.csv")}
        for name in analyses
    }


def assert_row(row, expected, rel=1e-6, **renamed):
    """Compares every expected value. `renamed` gives our column for a name of theirs."""
    for name, value in expected.items():
        found = row[renamed.get(name, name)]
        close = value if isinstance(value, str) else pytest.approx(value, rel=rel, abs=1e-30)
        assert found == close, f"{name} is {found}, not {value}"
