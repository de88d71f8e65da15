"""What a kind of report is given to plan its documents from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from stagewise.analyses.lactate.wording.findings import in_print
from stagewise.rendering.page import Look
from stagewise.study import AnyResult, Study


@dataclass(frozen=True)
class Commission:
    name: str
    """The report's name in the spec, which is that of its file or folder."""
    study: Study
    look: Look
    codes: Mapping[str, str]
    """Each subject's code in the appendix. Empty where the spec has no appendix."""

    @property
    def unreadable(self) -> list[str]:
        return [in_print(str(problem)) for problem in self.study.unreadable]

    def results(self, analyses: Iterable[str] | None) -> dict[str, AnyResult]:
        """Those of these analyses, or of all."""
        return {name: self.study.results[name] for name in analyses or self.study.results}
