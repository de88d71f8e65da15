"""Evaluates only the tests that are new or changed, and many of them on all cores."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.stored import restored, stored
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.cache import Memory
from stagewise.content import content_hash
from stagewise.rendering.job import Job
from stagewise.rendering.pool import cores, render_all

# Starting a worker costs as much as about 100 tests.
_TESTS_WORTH_A_WORKER = 400
_BATCH = 100


def evaluate_new(
    memory: Memory, tests: Sequence[StepTest], settings: LactateSettings, levels: Sequence[float]
) -> list[TestResult]:
    general = settings.for_any_athlete()
    shared = content_hash(general, levels, memory.versions)
    # A doubt's finding quotes cells and places, which a key leaves out.
    keys = [None if test.doubts else content_hash(shared, test) for test in tests]
    new = {k: test for k, test in zip(keys, tests, strict=True) if k and not memory.cache.get(k)}
    for key, content in _evaluated(memory, new, general, levels).items():
        memory.cache.put(key, content)

    def result(key: str | None, test: StepTest) -> TestResult:
        if key is None:
            return evaluate(test, settings, levels)
        afresh = partial(evaluate, test, general, levels)
        known = _in_memory(memory, key, test) or restored(
            memory.cache.get(key) or b"", test, afresh
        )
        memory.kept[key] = test, known
        return known

    return list(map(result, keys, tests))


def _in_memory(memory: Memory, key: str, test: StepTest) -> TestResult | None:
    earlier: tuple[StepTest | None, TestResult | None] = memory.earlier.get(key, (None, None))
    before, result = earlier
    # The same key does not mean the same cells, and `==` passes over the page's decisions.
    if before == test and not any(t.decisions or t.undecided for t in (before, test) if t):
        return result
    return None


def _evaluated(
    memory: Memory,
    tests: Mapping[str, StepTest],
    settings: LactateSettings,
    levels: Sequence[float],
) -> dict[str, bytes]:
    """What a worker fails to deliver is left out, and is then evaluated here."""
    workers = min(memory.workers or cores(), len(tests) // _TESTS_WORTH_A_WORKER)
    if workers < 2:
        return _batch([*tests.items()], settings, levels)
    light = [(key, replace(test, columns={}, undecided=None)) for key, test in tests.items()]
    jobs = [
        Job("", partial(_batch, light[start : start + _BATCH], settings, levels))
        for start in range(0, len(light), _BATCH)
    ]
    with closing(render_all(jobs, workers)) as arrivals:
        batches = [batch for _, batch in arrivals if not isinstance(batch, str)]
    return {key: content for batch in batches for key, content in batch.items()}


def _batch(
    tests: Sequence[tuple[str, StepTest]], settings: LactateSettings, levels: Sequence[float]
) -> dict[str, bytes]:
    contents = {}
    for key, test in tests:
        result = evaluate(test, settings, levels)
        with suppress(TypeError):
            contents[key] = stored(result, test)
    return contents
