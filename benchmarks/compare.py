"""`kind: compare`: its false positives in small studies, and its time on a large one.

python benchmarks/compare.py speed
python benchmarks/compare.py errors [STUDIES [DESIGN ...]]
"""

import gc
import sys
import time
from itertools import product

import numpy as np
import pandas as pd

from stagewise.analyses.compare.compute import analyse
from stagewise.analyses.compare.compute.claims import claims_table
from stagewise.analyses.compare.compute.contrasts import effects_table
from stagewise.analyses.compare.compute.design import Design, read_design
from stagewise.analyses.compare.compute.fitting import fit
from stagewise.analyses.compare.settings import CompareSettings
from stagewise.data.table import Column, Table
from stagewise.problems import Place
from stagewise.result import CannotAnswerError

# Conditions, stages, and the spec's keys.
DESIGNS = {
    "3 groups": (1, 1, {"factors": "trio"}),
    "2 conditions, period": (2, 1, {"factors": "drink", "period": "period"}),
    "3 conditions": (3, 1, {"factors": "drink"}),
    "3 conditions, period": (3, 1, {"factors": "drink", "period": "period"}),
    "2 conditions by 4 stages": (2, 4, {"factors": ["drink", "stage"], "period": "period"}),
    "2 groups by 3 conditions": (3, 1, {"factors": ["arm", "drink"]}),
    "2 groups by 2 by 3": (2, 3, {"factors": ["arm", "drink", "stage"]}),
    "2 by 2 groups, unequal spread": (1, 1, {"factors": ["arm", "sex"]}),
}
PATTERNS = 20


def layout(people: int, conditions: int, stages: int) -> pd.DataFrame:
    cells = product(range(people), range(conditions), range(stages))
    rows = pd.DataFrame(cells, columns=["id", "drink", "stage"])
    return rows.assign(
        period=(rows["id"] + rows["drink"]) % conditions,
        arm=rows["id"] % 5 < 2,
        sex=rows["id"] % 2,
        trio=np.array([0, 1, 2, 0, 1, 2, 1, 2, 2, 2])[rows["id"] % 10],
    )


def outcomes(rows: pd.DataFrame, keys: dict, random: np.random.Generator) -> np.ndarray:
    """No true effect of a factor. People, visits and slopes differ, and so do the spreads."""
    who, drink, stage = (rows[name].to_numpy() for name in ("id", "drink", "stage"))
    level, slope, *visits = random.normal(size=(5, who.max() + 1))
    if keys["factors"] == "trio":
        return level[who] * (1.5 - 0.25 * rows["trio"].to_numpy())
    if "sex" in keys["factors"]:
        return level[who] * (1 + rows["arm"].to_numpy())
    noise = random.normal(size=len(rows)) * (1 + 0.25 * stage)
    by_visit = np.array(visits)[drink, who] * (1 + 0.25 * drink)
    # As with lactate, a good or bad day shows most at the last stages.
    by_visit *= 1 + stage**2 / 3
    learning = rows["period"].to_numpy() * ("period" in keys)
    return 3 * level[who] + 0.4 * slope[who] * stage + by_visit + noise + learning


def as_input(rows: pd.DataFrame, keys: dict) -> tuple[Table, CompareSettings]:
    def place(row: int) -> Place:
        return Place("simulated.csv", line=row + 2)

    columns = {name: Column(name, rows[name].astype(float).tolist(), place) for name in rows}
    keys = {"kind": "compare", "data": "simulated", "outcome": "y", "subject": "id", **keys}
    return Table(columns, len(rows), place), CompareSettings(**keys)


def p_values(design: Design, y: np.ndarray) -> dict[str, float]:
    """Each effect's, and the least of them before and after the headline's stricter test."""
    values = np.append(y, np.nan)[design.rows]
    method, model = fit(design, values[None])
    effects = effects_table(design, model)
    found = dict(zip(effects["term"], effects["p_value"], strict=True))
    if len(effects) > 1:
        found["any effect"] = effects["p_value"].min()
        found["headline"] = claims_table(design, effects, values, method != "welch")["p_holm"].min()
    return found


def false_positives(name: str, people: int, missing: float, studies: int) -> pd.Series:
    conditions, stages, keys = DESIGNS[name]
    random, found = np.random.default_rng(people), []
    while len(found) < studies:
        # statsmodels collects garbage in each Holm adjustment, which would take most of the time.
        gc.freeze()
        rows = layout(people, conditions, stages)
        rows = rows.drop(random.choice(len(rows), round(missing * len(rows)), replace=False))
        table, settings = as_input(rows.assign(y=outcomes(rows, keys, random)), keys)
        try:
            design = read_design(table, table.columns["y"], settings)
            found += [
                p_values(design, outcomes(rows, keys, random)) for _ in range(studies // PATTERNS)
            ]
        except CannotAnswerError:
            continue
    return 100 * (pd.DataFrame(found) < 0.05).mean()


def errors(studies: int, names: list[str]) -> None:
    for name, missing in product(names or DESIGNS, (0, 0.1)):
        if missing and DESIGNS[name][0] == 1:
            continue
        rates = pd.DataFrame({n: false_positives(name, n, missing, studies) for n in (8, 15, 30)})
        for term, row in rates.iterrows():
            cells = " | ".join(f"{rate:.1f}" for rate in row)
            print(f"| {name} | {term} | {missing:.0%} | {cells} |", flush=True)


def speed() -> None:
    keys, random = DESIGNS["2 conditions by 4 stages"][2], np.random.default_rng(0)
    rows = layout(500, 2, 6)
    rows["y"] = outcomes(rows, keys, random)
    for name, share in [("complete, with imports", 1), ("complete", 1), ("10% missing", 0.9)]:
        given = as_input(rows.sample(frac=share, random_state=0), keys)
        start = time.process_time()
        analyse(*given)
        print(f"500 people by 2 by 6, {name}: {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    if sys.argv[1] == "speed":
        speed()
    else:
        errors(int(sys.argv[2]) if sys.argv[2:] else 2000, sys.argv[3:])
