"""What the appendix adds to the summary's sections."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stagewise.analysis.flow import participant_flow
from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.study import AnyResult
from stagewise.documents.sections import Section, make_section, with_known_labels, with_labels
from stagewise.figures.appendix.curves import curve_sheets
from stagewise.figures.appendix.flow import flow_plot
from stagewise.wording.appendix.lactate import for_reviewers
from stagewise.wording.language import Language


def lactate_section(result: LactateResult, columns: Sequence[str], say: Language) -> Section:
    section, flow = make_section("", result, say), participant_flow(result)
    plots = [flow_plot(flow, result.design, say), *section.plots, *curve_sheets(result, say)]
    prose = for_reviewers(section.prose, flow, result.settings, columns, say)
    return replace(section, prose=prose, plots=plots)


def with_readable_labels(result: AnyResult, say: Language) -> AnyResult:
    """A column that nobody has named is at least written as words."""
    result, origin = with_known_labels(result, say), result.origin
    labels = {
        name: re.sub(r"_+|(?<=\w)\.(?=[^\W\d])", " ", name) for name in result.settings.columns()
    }
    if origin and origin.test:
        labels[origin.test] = say("time")
    if origin and origin.mass:
        labels[origin.mass] = say("body mass")
    return with_labels(result, labels)
