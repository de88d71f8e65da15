"""One model for each of several outcomes, and their overview with Holm's adjustment."""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import TypeVar

import pandas as pd

from stagewise.models.outcomes import by_term
from stagewise.result import AnyResult, Result
from stagewise.spec.model import OfOutcomes
from stagewise.stats.significance import holm
from stagewise.stats.tables import stacked

_Settings = TypeVar("_Settings", bound=OfOutcomes)
OUTCOME = "of_outcome"
"""The detail that says which outcome a finding is about."""
_OVERVIEW = [
    "outcome", "effect", "n", "estimate", "conf_low", "conf_high", "p_value", "p_holm",
    "groups_p_value", "groups_p_holm",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class OutcomesResult(Result[OfOutcomes]):
    parts: Mapping[str, AnyResult]
    """Each outcome's own result, also where it failed."""

    @property
    def answered(self) -> dict[str, AnyResult]:
        return {outcome: part for outcome, part in self.parts.items() if part.tables}


def single_results(result: AnyResult) -> list[AnyResult]:
    return list(result.parts.values()) if isinstance(result, OutcomesResult) else [result]


def each_outcome(result: AnyResult, change: Callable[[AnyResult], AnyResult]) -> AnyResult:
    """The result with this change made to each outcome's own."""
    if not isinstance(result, OutcomesResult):
        return change(result)
    return combine(result.settings, {name: change(part) for name, part in result.parts.items()})


def for_each_outcome(settings: _Settings) -> dict[str, _Settings]:
    return {
        outcome: settings.model_copy(update={"outcomes": (outcome,), "title": None})
        for outcome in settings.outcomes
    }


def combine(settings: OfOutcomes, parts: Mapping[str, AnyResult]) -> OutcomesResult:
    """Stacks the outcomes' results into one, with their overview."""
    stacks: dict[str, dict[str, pd.DataFrame]] = {}
    for outcome, part in parts.items():
        for name, table in part.tables.items():
            stacks.setdefault(name, {})[outcome] = table
    tables = {name: stacked(stack, "outcome") for name, stack in stacks.items()}
    findings = tuple(
        replace(finding, details={**finding.details, OUTCOME: outcome})
        for outcome, part in parts.items()
        for finding in part.findings
    )
    summarise = by_term.overview if by_term.has_terms(parts) else _overview
    overview = {"overview": summarise(parts)} if tables else {}
    origin = next(iter(parts.values())).origin
    return OutcomesResult(settings, overview | tables, findings, origin, parts=parts)


def _overview(parts: Mapping[str, AnyResult]) -> pd.DataFrame:
    """Each outcome's headline with Holm's p. One without an estimate keeps its row."""
    table = pd.DataFrame(
        [
            {"outcome": outcome, **(asdict(part.headline) if part.headline else {})}
            for outcome, part in parts.items()
        ],
        columns=_OVERVIEW,
    )
    # Between two groups the estimate is itself their comparison, and gets no second test.
    table.loc[table["effect"].isin(["difference", "adjusted"]), "groups_p_value"] = math.nan
    table["p_holm"], table["groups_p_holm"] = holm(table["p_value"]), holm(table["groups_p_value"])
    return table.astype({"n": "Int64"})
