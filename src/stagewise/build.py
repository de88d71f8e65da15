"""The run from top to bottom, which is also the Python API.

Imports stand inside the functions, so that `--help` and a rerun with nothing changed do not
wait for the numerical libraries.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from stagewise.cache import Cache, Memory
from stagewise.output.fingerprint import bytes_hash, file_hash, versions
from stagewise.output.folder import OutputFolder, cache_file, read_ledger
from stagewise.output.ledger import Ledger
from stagewise.output.record import RECORD, Run
from stagewise.output.update import Progress, Update, lost_files, recipe
from stagewise.problems import InputError, Problem, Problems, suggest
from stagewise.spec.entered import entered_files

if TYPE_CHECKING:
    from stagewise.data.table import Table
    from stagewise.rendering.assets import Assets
    from stagewise.rendering.job import Job
    from stagewise.spec.data import DataSettings
    from stagewise.spec.study import Spec
    from stagewise.study import Study

_TESTS = "tests"


@dataclass(frozen=True)
class Analysed:
    """A spec whose data are read and analysed."""

    study: Study
    assets: Assets
    run: Run
    root: Path
    """The output folder."""
    memory: Memory

    def documents(self) -> list[Job]:
        from stagewise.documents.plan import plan_documents

        return plan_documents(self.study, self.assets)

    def built(self, job: Job) -> Literal["current", "behind", "kept", "missing"]:
        """How an athlete's report stands in the output folder, as first looked at.

        `kept`: it drew on a file that cannot be read now, so a build would leave it alone.
        """
        if job.path not in self._ledger.intact:
            return "missing"
        entry = self._ledger.entries[job.path]
        if entry.recipe == recipe(job, self.run, self.assets.digest):
            return "current"
        return "kept" if lost_files(entry, self.run) else "behind"

    def built_file(self, job: Job) -> bytes | None:
        """The report in the output folder, where it is current and nobody has altered it."""
        if self.built(job) == "current":
            with suppress(OSError):
                content = (self.root / job.path).read_bytes()
                if bytes_hash(content) == self._ledger.entries[job.path].sha256:
                    return content
        return None

    @cached_property
    def _ledger(self) -> Ledger:
        return read_ledger(self.root)


def build(
    spec: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    subject: str | int | Iterable[str | int] | None = None,
    force: bool = False,
    prune: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Reads, analyses, and writes the results and documents that are out of date.

    Raises InputError, having written nothing, where the spec, data or output folder is unusable.
    """
    from stagewise.output.entries_seen import note_entries

    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be at least 1.")
    subjects = [str(s) for s in ([subject] if isinstance(subject, str | int) else subject or ())]
    settings, root, assets, inputs = _gather(spec, out)
    run = _begin(settings, inputs)

    with OutputFolder(root, inputs) as folder:
        update = Update(
            folder, _with_named_files(run, folder, settings), assets.digest, force, subjects
        )
        if last := update.replay():
            folder.claim([RECORD])
            note_entries(settings, root)
            return update.finish(last, prune=prune)
        if not force:
            _check_same_study(folder, settings, [p for p in inputs if p not in assets.files])

        evaluated = Cache(cache_file(root, _TESTS), fresh=force)
        analysed = _analyse(settings, root, assets, run, Memory(evaluated, run.versions, jobs))
        from stagewise.output.mailed_tests import record_assumptions
        from stagewise.output.tables import plan_tables

        study, run, documents = analysed.study, analysed.run, analysed.documents()
        check_subjects(subjects, [job.subject for job in documents if job.subject is not None])
        tables = plan_tables(study.results, folder.scratch)
        folder.claim([RECORD, *(job.path for job in [*tables, *documents])])
        evaluated.save()
        # A lab that keeps no record finds nothing new outside the output folder.
        if settings.log.entries:
            record_assumptions(study, assets)
        note_entries(settings, root)

        update = replace(update, run=run)
        return update.finish(update.write(tables, documents, jobs, progress), prune=prune)


def check(spec: str | PathLike[str]) -> Run:
    """Reads and analyses, and writes nothing. Raises InputError as `build` does."""
    from stagewise.output.notices import report_mistakes

    analysed = analyse(spec)
    run = analysed.run
    return replace(run, findings=(*run.findings, *report_mistakes(analysed.study)))


def analyse(
    spec: str | PathLike[str], earlier: Analysed | None = None, unsaved: str | None = None
) -> Analysed:
    """Takes no lock and writes nothing, so it can run beside a build.

    Tests that have not changed since `earlier` are not evaluated again. `unsaved` is tried in
    place of the spec's text.
    """

    settings, root, assets, inputs = _gather(spec, None, unsaved)
    run = _begin(settings, inputs)
    if earlier:
        memory = replace(earlier.memory, earlier=earlier.memory.kept, kept={})
    else:
        memory = Memory(Cache(cache_file(root, _TESTS)), run.versions)
    return _analyse(settings, root, assets, run, memory)


def is_current(analysed: Analysed) -> bool:
    """Whether the spec, the data and the assets are still those that were analysed."""
    from stagewise.data.files.named import hashes_of
    from stagewise.spec.decisions_file import decisions_path

    spec, _, _, inputs = _gather(analysed.study.spec.path, None)
    named = hashes_of(files.hashes, spec.folder) if (files := analysed.study.named_files) else {}
    apart = {decisions_path(spec.path).name: None}
    return named | _begin(spec, inputs).inputs | apart == analysed.run.inputs | apart


def _gather(
    path: str | PathLike[str], out: str | PathLike[str] | None, unsaved: str | None = None
) -> tuple[Spec, Path, Assets, list[Path]]:
    """The spec, its output folder, its assets, and every file of the user's that it reads."""
    from stagewise.data.files.sources import input_files
    from stagewise.kinds import load_spec
    from stagewise.output.entries_seen import check_none_lost
    from stagewise.rendering.assets import load_assets

    spec = load_spec(Path(path), unsaved)
    root = spec.folder / spec.output if out is None else Path(out).absolute()
    check_none_lost(spec, root)
    inputs = [spec.path, *entered_files(spec.path)]
    problems = Problems()
    for data in spec.data.values():
        if data.file:
            with problems.gathering():
                inputs += input_files(data, spec.folder, skip=root)
    with problems.gathering():
        assets = load_assets(spec)
    problems.raise_any()
    return spec, root, assets, [*inputs, *assets.files]


def _begin(spec: Spec, inputs: Iterable[Path]) -> Run:
    from stagewise.data.files.sources import shown_name
    from stagewise.spec.decisions_file import decisions_path

    # Hashed before they are read, so a file that changes meanwhile looks new to the next build.
    hashes = {shown_name(path, spec.folder): file_hash(path) for path in inputs}
    if spec.log.digest:
        # Only the decisions in force count, so that an approval or a mail redoes nothing.
        hashes[decisions_path(spec.path).name] = spec.log.digest
    for copy in sorted({entry.place().file for entry in spec.log.missing}):
        hashes[copy] = file_hash(spec.folder / copy)
    return Run(spec.path.name, hashes, versions())


def _with_named_files(run: Run, folder: OutputFolder, spec: Spec) -> Run:
    """While nothing else has changed, the analyses would ask for the same files as last time."""
    from stagewise.data.files.named import hashes_of

    if not folder.is_intact(RECORD):
        return run
    last = json.loads((folder.root / RECORD).read_bytes())["inputs"]
    named = hashes_of((name for name in last if name not in run.inputs), spec.folder)
    return replace(run, inputs={**run.inputs, **named})


def _analyse(spec: Spec, root: Path, assets: Assets, run: Run, memory: Memory) -> Analysed:
    from stagewise.data.files.reading import read_table
    from stagewise.output.notices import notices, unreadable_files
    from stagewise.study import analyse_study, is_companion

    def read(data: DataSettings) -> Table:
        companion = partial(is_companion, spec, data, memory)
        return read_table(data, spec.folder, root, companion, spec.has_typed_beside(data))

    study = analyse_study(spec, read, memory)
    if files := study.named_files:
        named = {name: sha for name, sha in files.hashes.items() if name not in run.inputs}
        run = replace(run, inputs={**run.inputs, **named})
    run = replace(run, findings=tuple(notices(study)), unreadable=tuple(unreadable_files(study)))
    return Analysed(study, assets, run, root, replace(memory, earlier={}))


def _check_same_study(folder: OutputFolder, spec: Spec, inputs: Iterable[Path]) -> None:
    """Specs side by side share the default folder, where one study's 7.pdf replaces another's."""
    from stagewise.data.files.sources import shown_name

    if not folder.is_intact(RECORD):
        return
    last = json.loads((folder.root / RECORD).read_bytes())
    related = any(shown_name(path, spec.folder) in last["inputs"] for path in inputs)
    if not related and (spec.folder / last["spec"]).exists():
        message = (
            f"{folder.root} holds the output of {last['spec']}, which reads other data. Give this "
            "spec a folder of its own with `output`, or take the folder over with --force."
        )
        raise InputError(Problem(spec.place("output"), message))


def check_subjects(subjects: Iterable[str], known: Collection[str]) -> None:
    problems = Problems()
    for subject in subjects:
        if subject not in known:
            problems.add(
                None, f"No report is made for subject '{subject}'. {suggest(subject, known)}"
            )
    problems.raise_any()
