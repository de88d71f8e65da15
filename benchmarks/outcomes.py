"""Time and memory of twenty outcomes for 500 subjects, with a summary and an appendix.

python benchmarks/outcomes.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from speed import STAGEWISE, measure

SUBJECTS, WEEKS = 500, (0, 4, 8, 12)
OUTCOMES = [f"measure {number}" for number in range(1, 21)]
MODELS = {
    "trend": "predictor: week, group: arm, covariates: age",
    "change": "time: week, before: 0, after: 12, group: arm, covariates: age",
    "reliability": "time: week, trials: [0, 4]",
}
SPEC = """\
data: {{study: {{file: study.csv}}}}
analyses:
  all: {{kind: {kind}, data: study, subject: id, outcome: [{outcomes}], {keys}}}
reports: {{summary: {{kind: summary}}, supplement: {{kind: appendix}}}}
"""


def study():
    """Three groups, in which a tenth of the values are missing."""
    random = np.random.default_rng(1)
    people = pd.DataFrame({"id": range(1, SUBJECTS + 1), "age": random.integers(18, 60, SUBJECTS)})
    people["arm"] = random.choice(["A", "B", "C"], SUBJECTS)
    rows = people.merge(pd.DataFrame({"week": WEEKS}), how="cross")
    for name in OUTCOMES:
        level, slope = random.normal([[250], [0.5]], [[30], [1]], (2, SUBJECTS)).repeat(4, axis=1)
        values = level + slope * rows["week"] + random.normal(0, 8, len(rows))
        rows[name] = values.round(1).where(random.random(len(rows)) > 0.1)
    return rows


if __name__ == "__main__":
    for kind, keys in MODELS.items():
        with TemporaryDirectory() as name:
            spec = Path(name) / "stagewise.yaml"
            study().to_csv(spec.with_name("study.csv"), index=False)
            spec.write_text(SPEC.format(kind=kind, outcomes=", ".join(OUTCOMES), keys=keys))
            print(f"{kind}: {measure(*STAGEWISE, 'build', spec, '--jobs', 1)}")
            assert (spec.parent / "reports" / "supplement.pdf").exists()
