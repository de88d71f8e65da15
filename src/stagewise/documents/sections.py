"""Any analysis as a section of the summary or the appendix: words, tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.figures.study import study_plots
from stagewise.analyses.lactate.wording.gaps import gaps
from stagewise.analyses.lactate.wording.names import column_labels
from stagewise.analyses.lactate.wording.study import describe
from stagewise.kinds import model_kind
from stagewise.models.outcomes import figures as outcomes_figures
from stagewise.models.outcomes import wording as outcomes_wording
from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.output.exports import finding_text
from stagewise.plots.canvas import Plot
from stagewise.study import AnyResult
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.models.names import label
from stagewise.text.prose import Prose

_MOST_FINDINGS = 20


@dataclass(frozen=True)
class Section:
    prose: Prose
    plots: Sequence[Plot]
    findings: Sequence[str]
    gaps: Mapping[str, str]
    failed: bool = False


def make_section(name: str, result: AnyResult, say: Language) -> Section:
    if isinstance(result, LactateResult):
        loads = Loads(result.settings.unit, say)
        return Section(describe(result, say), study_plots(result, say), [], gaps(result, loads))
    result = with_known_labels(result, say)
    findings = _findings(result, say)
    if not result.tables:
        headline = " ".join([say("This analysis could not be run."), *findings])
        prose = Prose(result.settings.title or name, headline, [], [], "")
        return Section(prose, [], [], {}, failed=True)
    if isinstance(result, OutcomesResult):
        prose, plots = outcomes_wording.describe(result, say), outcomes_figures.plots(result, say)
    else:
        kind = model_kind(result.settings)
        prose, plots = kind.wording.describe(result, say), list(kind.plots(result, say))
    return Section(prose, plots, findings[:_MOST_FINDINGS], {})


def with_known_labels(result: AnyResult, say: Language) -> AnyResult:
    """With names for the columns that a lactate analysis computed."""
    if not result.origin:
        return result
    return with_labels(result, column_labels(result.settings.columns(), result.origin, say))


def with_labels(result: AnyResult, labels: Mapping[str, str]) -> AnyResult:
    """The labels that the result has already come first."""
    if isinstance(result, OutcomesResult):
        parts = {outcome: with_labels(part, labels) for outcome, part in result.parts.items()}
        result = replace(result, parts=parts)
    new = {name: text for name, text in labels.items() if label(result.settings, name) == name}
    settings = result.settings.model_copy(update={"labels": new | result.settings.labels})
    return replace(result, settings=settings)


def _findings(result: AnyResult, say: Language) -> list[str]:
    """Those that need a person first. One that several outcomes share is said once."""
    if not isinstance(result, OutcomesResult):
        ranked = sorted(result.findings, key=lambda finding: finding.level == "note")
        return [finding_text(result, finding, say) for finding in ranked]
    outcomes: dict[str, list[str]] = {}
    for outcome, part in sorted(result.parts.items(), key=lambda item: bool(item[1].tables)):
        for text in _findings(part, say):
            outcomes.setdefault(text, []).append(label(result.settings, outcome))
    return [
        text
        if len(names) == len(result.parts)
        else say("For {outcomes}: {text}", outcomes=say.join(names), text=text)
        for text, names in outcomes.items()
    ]
