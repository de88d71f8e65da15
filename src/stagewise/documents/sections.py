"""Any analysis as a section of the summary or the appendix: words, tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.study import AnyResult
from stagewise.documents.codes import coded
from stagewise.figures.canvas import Plot
from stagewise.figures.lactate.study import curve_sheets, study_plots
from stagewise.kinds import model_kind
from stagewise.spec.models import Model
from stagewise.wording.exports import finding_text
from stagewise.wording.lactate.gaps import gaps
from stagewise.wording.lactate.names import column_labels
from stagewise.wording.lactate.study import describe
from stagewise.wording.language import Language
from stagewise.wording.loads import Loads
from stagewise.wording.prose import Prose

_MOST_FINDINGS = 20


@dataclass(frozen=True)
class Section:
    prose: Prose
    plots: Sequence[Plot]
    findings: Sequence[str]
    gaps: Mapping[str, str]
    failed: bool = False


def make_section(
    name: str, result: AnyResult, say: Language, codes: Mapping[str, str] | None = None
) -> Section:
    """With `codes`, it is for readers outside the lab."""
    if isinstance(result, LactateResult):
        plots = study_plots(result, say)
        if codes:
            plots += curve_sheets(result, codes.__getitem__, say)
        loads = Loads(result.settings.unit, say)
        return Section(describe(result, say, codes), plots, [], gaps(result, loads, codes))
    if result.origin and isinstance(settings := result.settings, Model):
        labels = column_labels(settings.columns(), result.origin, say) | settings.labels
        result = replace(result, settings=settings.model_copy(update={"labels": labels}))
    if codes is not None:
        result = coded(result, codes)
    findings = [finding_text(result, finding, say) for finding in result.findings]
    if not result.tables:
        title = getattr(result.settings, "title", None) or name
        headline = " ".join([say("This analysis could not be run."), *findings])
        return Section(Prose(title, headline, [], [], ""), [], [], {}, failed=True)
    assert isinstance(result.settings, Model)
    kind = model_kind(result.settings)
    return Section(
        kind.wording.describe(result, say), kind.plots(result, say), findings[:_MOST_FINDINGS], {}
    )
