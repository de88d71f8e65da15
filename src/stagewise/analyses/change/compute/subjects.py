"""From a table's rows to the subjects who have both times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.stats.courses import Courses
from stagewise.stats.covariates import Covariates
from stagewise.stats.imputation.cells import Outcome
from stagewise.stats.rows import Indices


@dataclass(frozen=True)
class Paired:
    """The subjects who are analysed."""

    outcome: Outcome
    times: Sequence[str]
    people: pd.DataFrame
    """`subject` and `group`, which is "" without groups."""
    rows: Indices
    """For each subject, the table's rows before and after."""
    covariates: Covariates
    """As they were at the first time."""

    def only(self, wanted: np.ndarray) -> "Paired":
        return replace(self, people=self.people[wanted], rows=self.rows[wanted])

    def completed(self) -> Floats:
        """Imputations by subjects by the two times."""
        group = pd.factorize(self.people["group"])[0]
        self.outcome.require_enough_reached(self.rows, group, self.times)
        return self.outcome.completed(
            self.rows, group, self.covariates.design(self.rows[:, [0, 0]])
        )


def changes_table(followed: Courses, outcome: Outcome, *, grouped: bool) -> pd.DataFrame:
    """Every subject's change and status, with measured values only."""
    before, after = outcome.measured(followed.rows).T
    table = pd.DataFrame(
        {"subject": followed.subjects, "group": followed.groups, "before": before, "after": after}
    )
    table["change"] = table["after"] - table["before"]
    table["change_percent"] = 100 * table["change"] / table["before"].where(table["before"] > 0)
    table["status"] = np.where(outcome.is_stand_in(followed.rows).any(axis=1), "imputed", "used")
    table.loc[table["group"].isna() & grouped, "status"] = "no_group"
    table.loc[~followed.complete(), "status"] = "no_pair"
    return table
