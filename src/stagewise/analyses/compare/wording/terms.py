"""How a comparison's factors, levels and estimates are named."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from stagewise.analyses.compare.compute import CompareResult
from stagewise.analyses.compare.compute.factors import (
    Factor,
    Term,
    cell_key,
    cells,
    term_key,
    terms,
)
from stagewise.stats.significance import ALPHA
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import Quantity, difference_in, label, quantity, time_name
from stagewise.text.models.scales import Scale, scale_for
from stagewise.text.models.significance import chi_square_test, f_text


@dataclass(frozen=True)
class Wording:
    """One result in one language."""

    result: CompareResult
    say: Language

    @cached_property
    def factors(self) -> list[Factor]:
        return [
            Factor(str(name), tuple(own["level"]), bool(own["within"].iloc[0]))
            for name, own in self.result.tables["factors"].groupby("factor", sort=False)
        ]

    @cached_property
    def effects(self) -> dict[Term, Any]:
        return dict(
            zip(terms(self.factors), self.result.tables["effects"].itertuples(), strict=True)
        )

    @cached_property
    def claims(self) -> dict[Term, Any]:
        """Counts have one effect, whose own p is all that its claim needs."""
        tables = self.result.tables
        table = tables.get("claims", tables["effects"].assign(p_holm=tables["effects"]["p_value"]))
        return dict(zip(self.effects, table.itertuples(), strict=True))

    def is_clear(self, term: Term) -> bool:
        return bool(self.claims[term].p_holm < ALPHA)

    def is_possible(self, term: Term) -> bool:
        """Whether an effect is significant by itself, and no longer by the stricter test."""
        return bool(self.effects[term].p_value < ALPHA) and not self.is_clear(term)

    @cached_property
    def model(self) -> Any:
        return next(self.result.tables["model"].itertuples())

    @property
    def is_counted(self) -> bool:
        return "counts" in self.result.tables

    @property
    def is_log(self) -> bool:
        return self.result.settings.form == "log"

    @property
    def is_corrected(self) -> bool:
        """Whether any effect's degrees of freedom were corrected for sphericity."""
        return self.model.method == "anova" and any(row.df % 1 for row in self.effects.values())

    @property
    def outcome(self) -> str:
        return self.column(self.result.settings.outcome)

    @property
    def difference(self) -> Quantity:
        return difference_in(self.result.settings, self.result.settings.outcome, self.say)

    @cached_property
    def write(self) -> Scale:
        """For differences, with the digits that the narrowest interval needs."""
        pairs = self.result.tables["pairs"]
        reach = (pairs["conf_high"] - pairs["conf_low"]).median() / 2
        return scale_for(reach, self.say, self.result.settings.form)

    def column(self, name: str) -> str:
        return label(self.result.settings, name)

    def name(self, factor: Factor) -> str:
        return quantity(self.result.settings, factor.name).name

    def term(self, term: Term) -> str:
        return " × ".join(map(self.name, term))

    def names(self, factors: Sequence[Factor]) -> str:
        return self.say.join(map(self.name, factors))

    def level(self, factor: Factor, level: str) -> str:
        """A number gets its unit or its column's name, and so does a word that says little."""
        settings = self.result.settings
        named, unit = time_name(settings, factor.name, level), quantity(settings, factor.name)
        if named != level:
            return unit.of(level) if unit.unit else named
        is_shared = sum(level in each.levels for each in self.factors) > 1
        is_vague = is_shared or level.lower() in ("yes", "no", "ja", "nein", "nei")
        return f"{unit.name} {level}" if is_vague else level

    def places(self, held: Sequence[Factor]) -> dict[str, str]:
        """The names of the levels at which a pair is compared, by their `at` in `pairs`."""
        return {cell_key(at): "/".join(map(self.level, held, at)) for at in cells(held)}

    def pairs(self, factor: Factor, held: Sequence[Factor] = ()) -> pd.DataFrame:
        pairs = self.result.tables["pairs"]
        return pairs[(pairs["factor"] == factor.name) & (pairs["at_factor"] == term_key(held))]

    def test(self, row: Any) -> str:
        """An effect's test for a sentence."""
        if math.isnan(row.statistic):
            return self.say.p_is(row.p_value)
        if self.is_counted:
            return chi_square_test(row.statistic, row.df, row.p_value, self.say)
        return f_text(row, self.say)

    def sized_test(self, row: Any) -> str:
        size = self.say.bounded(row.partial_eta_squared)
        return self.test(row) if self.is_counted else f"{self.test(row)}, ηp²{NBSP}={NBSP}{size}"
