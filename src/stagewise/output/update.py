"""Decides what becomes of each file in the output folder, and carries that out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial

from stagewise.output.fingerprint import digest
from stagewise.output.folder import OutputFolder, WriteError, explain
from stagewise.output.ledger import WrittenFile
from stagewise.output.record import RECORD, Output, Run, State
from stagewise.problems import DocumentError
from stagewise.rendering.job import Job
from stagewise.rendering.pool import Rendered, render_all
from stagewise.today import CHANGES_WITH_THE_DAY

Progress = Callable[[Output, int, int], None]
"""Told of each finished document, how many are finished, and how many there are to make."""


@dataclass(frozen=True)
class Update:
    folder: OutputFolder
    run: Run
    """The run so far: its inputs, versions and unreadable files."""
    assets: str
    """The hash of templates, catalogues and logo."""
    force: bool
    subjects: Collection[str]
    """The athletes asked for. Empty for all."""

    @property
    def study_recipe(self) -> str:
        unreadable = [file.message for file in self.run.unreadable]
        # A run has no findings before it has analysed, so one with these is never replayed.
        passing = [
            (f.place, f.message) for f in self.run.findings if f.code == CHANGES_WITH_THE_DAY
        ]
        return digest(self.run.inputs, self.run.versions, self.assets, unreadable, *passing)

    def replay(self) -> Run | None:
        """The last run, where it was complete and neither its inputs nor its outputs changed."""
        if self.force or self.subjects or not self.folder.holds(RECORD, self.study_recipe):
            return None
        last = Run.from_json((self.folder.root / RECORD).read_bytes())
        if not all(self.folder.holds(o.path, o.recipe) for o in last.outputs if o.recipe):
            return None

        def unchanged(outputs: Iterable[Output]) -> tuple[Output, ...]:
            return tuple(replace(output, state="unchanged") for output in outputs if output.recipe)

        return replace(last, documents=unchanged(last.documents), results=unchanged(last.results))

    def write(
        self,
        tables: Sequence[Job],
        documents: Sequence[Job],
        workers: int | None,
        progress: Progress | None,
    ) -> Run:
        """Writes what is due. The tables are made while the workers are at the first documents."""
        results = cache(partial(self._results, tables))
        outputs = {job.path: output for job in documents if (output := self._left_alone(job))}
        due = [job for job in documents if job.path not in outputs]
        with closing(render_all(due, workers, results)) as arrivals:
            for done, (job, rendered) in enumerate(arrivals, start=1):
                outputs[job.path] = self._write(job, rendered)
                if progress:
                    progress(outputs[job.path], done, len(due))
        in_order = tuple(outputs[job.path] for job in documents)
        return replace(self.run, results=results(), documents=in_order)

    def _results(self, jobs: Iterable[Job]) -> tuple[Output, ...]:
        if self.subjects and not self.folder.holds(RECORD, self.study_recipe):
            # Making every table, only to tell which of them is stale, would double the wait.
            jobs = (replace(job, content=None) for job in jobs)
        return tuple(self._left_alone(job) or self._write(job, _render_here(job)) for job in jobs)

    def finish(self, run: Run, *, prune: bool) -> Run:
        """Lists or removes what the run no longer makes, and writes run.json."""
        left = list(self._left_over(run, prune))
        run = replace(
            run,
            documents=run.documents + tuple(o for o in left if not _is_table(o.path)),
            results=run.results + tuple(o for o in left if _is_table(o.path)),
            folder=str(self.folder.root),
        )
        # A file may be unreadable for a passing reason, so such a run is never replayed.
        recipe = "" if run.unreadable else self.study_recipe
        try:
            self.folder.write({RECORD: run.to_json()}, recipe)
        except WriteError as error:
            return replace(run, results=(*run.results, Output(RECORD, "failed", str(error))))
        return run

    def _recipe(self, job: Job) -> str:
        if job.content is None:
            return self.study_recipe
        return recipe(job, self.run, self.assets)

    def _output(self, job: Job, state: State, reason: str | None = None) -> Output:
        return Output(job.path, state, reason, job.subject, self._recipe(job))

    def _left_alone(self, job: Job) -> Output | None:
        """Why this job need not or must not be done. None where it is due."""
        asked_for = not self.subjects or job.subject in self.subjects
        if self.folder.holds(job.path, self._recipe(job)) and not (self.force and asked_for):
            return self._output(job, "unchanged")
        if reason := self._held_back(job.path):
            return self._output(job, "stale", reason)
        if not asked_for:
            state: State = "stale" if job.path in self.folder.entries else "skipped"
            return self._output(job, state, "Left out by --subject. Build without it to catch up.")
        return None

    def _held_back(self, path: str) -> str | None:
        """A report made without an unreadable file would lose the tests that it now shows."""
        if not self.folder.is_intact(path):
            return None
        if lost := lost_files(self.folder.entries[path], self.run):
            return f"Kept as it was, because {', '.join(lost)} cannot be read."
        return None

    def _write(self, job: Job, rendered: Rendered) -> Output:
        if isinstance(rendered, str):
            return self._output(job, "failed", rendered)
        try:
            self.folder.write(rendered, self._recipe(job), job.subject, job.files)
        except WriteError as error:
            return self._output(job, "failed", str(error))
        return self._output(job, "written")

    def _left_over(self, run: Run, prune: bool) -> Iterator[Output]:
        entries = dict(self.folder.entries)
        wanted = {RECORD, *(output.path for output in run.outputs)}
        wanted |= {part for path in wanted & entries.keys() for part in entries[path].made_with}
        unfinished = {o.path for o in run.outputs if o.state not in ("written", "unchanged")}
        for path in sorted(entries.keys() - wanted):
            subject = entries[path].subject
            if unfinished.isdisjoint(entries[path].made_with) and not self.folder.is_input(path):
                asked_for = not self.subjects or subject in self.subjects
                yield Output(path, *self._retire(path, prune and asked_for), subject)

    def _retire(self, path: str, prune: bool) -> tuple[State, str | None]:
        if reason := self._held_back(path):
            return "stale", reason
        if not self.folder.is_intact(path):
            return "obsolete", "No longer made, and altered since. Delete it yourself if unwanted."
        if self.run.unreadable:
            return "obsolete", "No longer made. Nothing is pruned while a file is unreadable."
        if not prune:
            return "obsolete", "No longer made from this spec and data. --prune removes it."
        try:
            self.folder.remove(path)
        except WriteError as error:
            return "failed", str(error)
        return "removed", None


def recipe(job: Job, run: Run, assets: str) -> str:
    """The hash of all that a job with `content` is made from."""
    assert job.content
    return digest(job.content(), run.versions, None if _is_table(job.path) else assets)


def lost_files(entry: WrittenFile, run: Run) -> list[str]:
    """Those that a document drew on, and that cannot be read now."""
    return sorted({file.file for file in run.unreadable}.intersection(entry.sources))


def _is_table(path: str) -> bool:
    return path.startswith(("results/", "results."))


def _render_here(job: Job) -> Rendered:
    try:
        return job.render()
    except DocumentError as error:
        return str(error)
    except OSError as error:
        return explain(error)
