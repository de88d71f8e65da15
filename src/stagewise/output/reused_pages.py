"""Hands a document in pieces those that an earlier build made, and keeps its new ones."""

from dataclasses import dataclass, field, replace

from stagewise.output.cache import Cache
from stagewise.output.fingerprint import digest
from stagewise.output.pool import Rendered
from stagewise.rendering.job import Job, Render, TwoSteps


@dataclass(frozen=True)
class ReusedPages:
    cache: Cache
    look: str
    """A hash of the versions and assets, on which every piece depends."""
    _wanted: set[str] = field(default_factory=set)

    def offered_to(self, job: Job) -> Job:
        from stagewise.rendering.pieces import Pieced

        if not isinstance(steps := job.render, TwoSteps):
            return job

        def prepare() -> Render:
            if not isinstance(render := steps.prepare(), Pieced):
                return render
            self._wanted.update(render.pieces)
            found = {key: self.cache.get(digest(self.look, key)) for key in render.pieces}
            return replace(render, known={key: pdf for key, pdf in found.items() if pdf})

        return replace(job, render=TwoSteps(prepare))

    def taken_from(self, rendered: Rendered) -> Rendered:
        """The document's own files."""
        if isinstance(rendered, str):
            return rendered
        for key in rendered.keys() & self._wanted:
            self.cache.put(digest(self.look, key), rendered[key])
        return {path: content for path, content in rendered.items() if path not in self._wanted}
