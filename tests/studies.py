"""Two small simulated studies, and a model run on a file from end to end."""

import json
from pathlib import Path

import pandas as pd
from model_runs import say
from pages import analysed
from support import write_files

from stagewise.kinds import kind_of

FAULTS = Path(__file__).parent / "models" / "faults"
TRIAL = pd.read_csv(FAULTS / "baseline-adjusted-mmrm" / "rct.csv")
PEOPLE = pd.read_csv(FAULTS / "times-mmss" / "d.csv")
TREND = {"kind": "trend", "subject": "id", "outcome": "vo2", "predictor": "week", "group": "group"}
CHANGE = {"kind": "change", "subject": "name", "time": "time", "before": "pre", "after": "post"}
COMPARE = {"kind": "compare", "subject": "name", "factors": "time"}


def spec_for(folder, rows, data=None, **analysis):
    spec = {
        "data": {"d": {"file": "d.csv", **(data or {})}},
        "analyses": {"a": {"data": "d", **analysis}},
        "reports": {"paper": {"kind": "appendix"}},
    }
    return write_files(folder, spec=json.dumps(spec), d=rows.to_csv(index=False))


def fitted(folder, rows, data=None, **analysis):
    return analysed(spec_for(folder, rows, data, **analysis)).results["a"]


def of_fault(name):
    return analysed(FAULTS / name / "stagewise.yaml").results


def tables(result):
    return kind_of(result.settings).exported(result)


def headline(result):
    return kind_of(result.settings).section("a", result, say).prose.headline.replace("\xa0", " ")


def holds(result):
    kind = kind_of(result.settings)
    return " ".join(kind.staff_text(result, f) for f in result.findings if f.level != "note")
