"""Renders documents in worker processes, so that a crash costs one document.

`multiprocessing` would not do: one death breaks its whole pool, and its workers run the
caller's script again unless that has a `__main__` guard.
"""

import ctypes
import os
import pickle
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryFile, gettempdir

from stagewise.rendering.job import Job, TwoSteps, why_it_failed

Rendered = Mapping[str, bytes] | str
"""A document's files, or why there are none."""

# Our matrices are small, so more threads only spin.
ONE_BLAS_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Starting a worker costs about as much as this many athletes' reports, or study-wide documents.
_REPORTS_WORTH_A_WORKER, _DOCUMENTS_WORTH_A_WORKER = 8, 2
_SECONDS_TO_STOP = 10
# So that no worker waits while its next job is being prepared.
_PREPARED_AHEAD = 2


def render_all(
    jobs: Sequence[Job], workers: int | None, meanwhile: Callable[[], object] = tuple
) -> Generator[tuple[Job, Rendered], None, None]:
    """Each job's outcome as it arrives. `workers` defaults to the number of cores.

    `meanwhile` is called once the workers have their first jobs.
    """
    if not jobs:
        return
    worth = sum(
        1 / (_DOCUMENTS_WORTH_A_WORKER if job.subject is None else _REPORTS_WORTH_A_WORKER)
        for job in jobs
    )
    count = workers or min(cores(), max(1, round(worth)))
    everyone = [_Worker() for _ in range(min(count, len(jobs)))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in everyone:
        idle.put(worker)

    def render(job: Job, request: bytes | str) -> tuple[Job, Rendered]:
        worker = idle.get()
        try:
            return job, request if isinstance(request, str) else worker.render(request)
        finally:
            idle.put(worker)

    # Study-wide documents take longest, so they start first.
    waiting = iter(sorted(jobs, key=lambda job: job.subject is not None))
    threads = ThreadPoolExecutor(len(everyone))

    def start(count: int) -> set[Future[tuple[Job, Rendered]]]:
        return {threads.submit(render, job, _request(job)) for job in islice(waiting, count)}

    try:
        started = start(len(everyone) + _PREPARED_AHEAD)
        meanwhile()
        _hand_back_memory()
        while started:
            done, started = wait(started, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
            started |= start(len(done))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in everyone:
            worker.stop()
        threads.shutdown()
        for worker in everyone:
            worker.clear_up()


def _request(job: Job) -> bytes | str:
    """What a worker is sent, or why the job failed before that."""
    try:
        step = job.render.prepare() if isinstance(job.render, TwoSteps) else job.render
        return pickle.dumps(step)
    except Exception as error:
        return why_it_failed(error)


class _Worker:
    """Starts its process when first needed, and again after a death."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._held = ExitStack()

    def render(self, request: bytes) -> Rendered:
        try:
            process = self._process or self._start()
        except OSError as error:
            self.clear_up()
            return f"No worker could be started: {error}. Free some memory or disk space."
        assert process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            rendered: Rendered = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            code = process.wait()
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").splitlines()[-1:]
            cause = "; ".join([f"exit code {code}", *last_line])
            self.clear_up()
            return (
                f"The worker that was making it died ({cause}). "
                "Build again, with fewer --jobs if memory is short."
            )
        return rendered

    def stop(self) -> None:
        """The worker is left to remove its folder, since the build may itself be killed now."""
        if (process := self._process) and process.stdin:
            with suppress(OSError, subprocess.TimeoutExpired):
                process.stdin.close()
                process.wait(_SECONDS_TO_STOP)
            process.kill()

    def clear_up(self) -> None:
        self._process = None
        with suppress(OSError):  # Closing a dead worker's pipe.
            self._held.close()

    def _start(self) -> subprocess.Popen[bytes]:
        scratch = str(Path(gettempdir(), f"stagewise-{secrets.token_hex(8)}"))
        # The worker makes and removes this folder, unless it dies.
        self._held.callback(shutil.rmtree, scratch, ignore_errors=True)
        self._log = self._held.enter_context(TemporaryFile())  # noqa: SIM115
        environment = {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": scratch}
        self._process = self._held.enter_context(
            subprocess.Popen(
                # -P keeps the current folder, which may be a shared one, off the import path.
                [sys.executable, "-P", "-m", "stagewise.rendering.worker", scratch],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env=os.environ | ONE_BLAS_THREAD | environment,
            )
        )
        return self._process


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _hand_back_memory() -> None:
    """On Linux, what a large study's files took would else stay reserved beside the workers."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
