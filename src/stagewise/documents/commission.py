"""What a kind of report is given to plan its documents from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from stagewise.analysis.study import AnyResult, Study
from stagewise.documents.job import Job, Render, TwoSteps
from stagewise.documents.page import Look
from stagewise.documents.pdf import Source, one_pdf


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
        return [str(problem) for problem in self.study.unreadable]

    def results(self, analyses: Iterable[str] | None) -> dict[str, AnyResult]:
        """Those of these analyses, or of all."""
        return {name: self.study.results[name] for name in analyses or self.study.results}

    def one_document(self, prepare: Callable[[], Callable[[], Source]]) -> Job:
        """`prepare` runs in the main process, and what it returns in a worker."""
        path = f"{self.name}.pdf"

        def for_the_worker() -> Render:
            return partial(one_pdf, path, prepare())

        return Job(path, TwoSteps(for_the_worker))
