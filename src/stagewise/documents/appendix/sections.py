"""What the appendix adds to the summary's sections."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.flow import participant_flow
from stagewise.analyses.lactate.figures.curve_sheets import curve_sheets
from stagewise.analyses.lactate.figures.flow import flow_plot
from stagewise.analyses.lactate.wording.appendix import for_reviewers
from stagewise.documents.sections import Section, make_section, with_known_labels, with_labels
from stagewise.study import AnyResult
from stagewise.text.language import Language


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
