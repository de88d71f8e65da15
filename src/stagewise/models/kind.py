"""The protocol for any statistical model, given its computing, wording, figures and R."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import pandas as pd

from stagewise.data.table import Table
from stagewise.models import anonymous, ratios, remedies
from stagewise.models.columns import check_columns, prepared
from stagewise.models.doubts import with_doubts
from stagewise.models.labels import with_known_labels, with_known_units, with_readable_labels
from stagewise.models.outcomes import figures as outcomes_figures
from stagewise.models.outcomes import wording as outcomes_wording
from stagewise.models.outcomes.compute import (
    OUTCOME,
    OutcomesResult,
    combine,
    each_outcome,
    for_each_outcome,
    single_results,
)
from stagewise.models.reproduce import Redo, Tables, reproduction
from stagewise.models.small_groups import without_small_groups
from stagewise.plots.canvas import Plot
from stagewise.problems import InputError, Problem
from stagewise.protocol import Kind, Reproduction, Section, Sources
from stagewise.result import AnyResult, CannotAnswerError, Finding, Origin, Result
from stagewise.spec.model import Model, OfOutcomes
from stagewise.text.findings import word_finding
from stagewise.text.language import Language
from stagewise.text.models.caveats import has_finding
from stagewise.text.models.messages import MESSAGES, labelled
from stagewise.text.models.names import label
from stagewise.text.personal import Personal
from stagewise.text.prose import Prose

_Settings = TypeVar("_Settings", bound=Model)
_MOST_FINDINGS = 20


@dataclass(frozen=True)
class ModelKind(Kind[_Settings, AnyResult]):
    """A kind made of a model's own functions, each of which is given one outcome at a time."""

    analyse: Callable[[Table, _Settings], Result[_Settings]]
    """Raises CannotAnswerError where the data do not allow the model."""
    messages: Mapping[str, str]
    """By the code of each finding of its own."""
    describe: Callable[[Result[_Settings], Language], Prose]
    plots: Callable[[Result[_Settings], Language], Sequence[Plot]]
    redo: Callable[[Tables], Redo]
    before_renaming: Callable[[Result[_Settings], Table, Collection[str]], _Settings] | None = None
    """Settings that spell out what these columns' labels said, before the appendix hides them."""
    for_readers: bool = False
    """Whether findings are worded for a paper's readers, who cannot act on a remedy."""

    def run(self, name: str, settings: _Settings, sources: Sources) -> AnyResult:
        return self.fit(sources.data(settings), settings, sources.origin(settings.data))

    def fit(self, table: Table, settings: _Settings, origin: Origin | None) -> AnyResult:
        """The result for each outcome, with their overview where there are several."""
        check_columns(table, settings)
        table = with_known_units(table, settings, origin)
        if not isinstance(settings, OfOutcomes) or len(settings.outcomes) == 1:
            return replace(self._answer(table, settings), origin=origin)
        parts = {
            outcome: replace(self._answer(table, own), origin=origin)
            for outcome, own in for_each_outcome(settings).items()
        }
        whole: OfOutcomes = settings
        for part in parts.values():
            own = {k: v for k, v in part.settings.labels.items() if settings.labels.get(k) != v}
            whole = whole.with_forms(part.settings.forms, own)
        return combine(whole, parts)

    def _answer(self, table: Table, settings: _Settings) -> AnyResult:
        if unread := [doubt.problem for doubt in table.doubts if doubt.holds]:
            return _unusable(settings, unread)
        try:
            ready, informed = prepared(table, settings)
            logged = settings.model_copy(update={"scale": "log"})
            return with_doubts(
                self._analysed(ready, informed),
                ready,
                lambda: self._analysed(*prepared(table, logged)),
            )
        except CannotAnswerError as refusal:
            finding = Finding(refusal.code, refusal.details, "failed", settings.place())
            return Result(settings, {}, (finding,))
        except InputError as error:
            # A mistake in the spec stops the build. One in a cell stops this model alone.
            if any(not p.place or p.place.file == settings.place().file for p in error.problems):
                raise
            return _unusable(settings, error.problems)

    def _analysed(self, table: Table, settings: _Settings) -> AnyResult:
        if not isinstance(settings, OfOutcomes):
            return self.analyse(table, settings)
        if settings.form == "log":
            return ratios.fit_logarithms(self.analyse, table, settings)
        is_logarithm = table.column(settings.outcome, settings.place()).logarithm
        result = self.analyse(table, settings)
        return ratios.with_percentages(result, lambda _: float("nan")) if is_logarithm else result

    def _prose(self, result: AnyResult, say: Language) -> Prose:
        prose = self.describe(result, say)
        return ratios.noting_logarithms(prose, say) if ratios.is_logged(result) else prose

    def finding_text(self, result: AnyResult, finding: Finding, say: Language) -> str:
        if isinstance(result, OutcomesResult):
            outcome = str(finding.details[OUTCOME])
            return f"{outcome}: {self.finding_text(result.parts[outcome], finding, say)}"
        messages = {**MESSAGES, **self.messages}
        if self.for_readers:
            messages[finding.code] = remedies.without_remedy(messages[finding.code], say)
        return word_finding(labelled(finding, result.settings), messages, say)

    def exported(self, result: AnyResult) -> dict[str, pd.DataFrame]:
        tables = super().exported(each_outcome(result, ratios.as_ratios))
        if isinstance(result, OutcomesResult):
            tables["findings"].insert(0, "outcome", [f.details[OUTCOME] for f in result.findings])
        return tables

    def section(self, name: str, result: AnyResult, say: Language) -> Section:
        result = with_known_labels(result, say)
        findings = self._findings(result, say)
        if not result.tables:
            is_withheld = has_finding(result, "small_groups")
            lead = [] if is_withheld else [say("This analysis could not be run.")]
            headline = " ".join([*lead, *findings])
            return Section(Prose(result.settings.title or name, headline, [], [], ""), failed=True)
        findings = findings[:_MOST_FINDINGS]
        if not isinstance(result, OutcomesResult):
            return Section(self._prose(result, say), self.plots(result, say), findings)
        return Section(
            outcomes_wording.describe(result, self._prose, say),
            outcomes_figures.plots(result, self.plots, say),
            findings,
            brief=len(result.answered) > outcomes_wording.MOST_IN_DETAIL,
        )

    def _findings(self, result: AnyResult, say: Language) -> list[str]:
        """Those that need a person first. One that several outcomes share is said once."""
        if not isinstance(result, OutcomesResult):
            ranked = sorted(result.findings, key=lambda finding: finding.level == "note")
            return [self.finding_text(result, finding, say) for finding in ranked]
        outcomes: dict[str, list[str]] = {}
        for outcome, part in sorted(result.parts.items(), key=lambda item: bool(item[1].tables)):
            for text in filter(None, self._findings(part, say)):
                outcomes.setdefault(text, []).append(label(result.settings, outcome))
        return [
            text
            if len(names) == len(result.parts)
            else say("For {outcomes}: {text}", outcomes=say.join(names), text=text)
            for text, names in outcomes.items()
        ]

    def measurements(self, result: AnyResult) -> Mapping[str, Sequence[object]]:
        found: dict[str, list[object]] = defaultdict(list)
        for part in single_results(result):
            for subject, rows in anonymous.rows_by_subject(part).items():
                found[subject] += rows
        return found

    def anonymous(
        self,
        result: AnyResult,
        table: Table,
        codes: Mapping[str, str],
        personal: Personal,
        say: Language,
    ) -> AnyResult:
        """Codes the result, fitted again if it has small groups, or dates or names as labels."""
        if result.tables and (aliases := anonymous.aliases(result, table, personal, say)):
            prepare = self.before_renaming
            settings = prepare(result, table, aliases) if prepare else result.settings
            table, settings = anonymous.renamed(table, settings, aliases)
            result = self.fit(table, settings, result.origin)

        def shown(part: AnyResult) -> AnyResult:
            refit = partial(self.fit, settings=part.settings, origin=part.origin)
            return anonymous.coded(without_small_groups(part, table, refit), codes)

        return each_outcome(result, shown)

    def appendix_section(self, name: str, result: AnyResult, say: Language) -> Section:
        result = with_readable_labels(result, say)
        section = replace(self, for_readers=True).section(name, result, say)
        settings = result.settings
        section = replace(
            section, findings=list(filter(None, map(anonymous.without_places, section.findings)))
        )
        if has_finding(result, "small_groups") and not section.failed:
            remark = say("This leaves out groups or cells of fewer than three people.")
            prose = replace(section.prose, headline=f"{section.prose.headline} {remark}")
            section = replace(section, prose=prose)
        is_single = isinstance(settings, OfOutcomes) and not isinstance(result, OutcomesResult)
        if section.failed or not is_single:
            return section
        general = self._prose(outcomes_wording.unnamed(result), say).methods
        is_named = outcomes_wording.ANY_OUTCOME in general
        outcome = label(settings, settings.outcome) if is_named else ""
        return replace(section, outcome=outcome, general_methods=general)

    def reproduction(self, name: str, stem: str, result: AnyResult) -> Reproduction:
        return reproduction(name, stem, result, self.redo)


def _unusable(settings: Model, problems: Iterable[Problem]) -> AnyResult:
    findings = [
        Finding("unusable_data", {"problem": p.message}, "failed", p.place) for p in problems
    ]
    return Result(settings, {}, tuple(findings))
