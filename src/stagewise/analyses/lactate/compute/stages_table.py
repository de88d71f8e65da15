"""One row for each completed stage, for a model that compares conditions stage by stage."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import Sample
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.table import Column, Table, Value, means_column
from stagewise.measures import MEASURES


def stage_headings(settings: LactateSettings) -> dict[str, str]:
    """What each column of the stages holds, under its own name and under the lab's heading."""
    keys = ["intensity", "lactate", *MEASURES]
    own = {getattr(settings, key, None): key for key in keys}
    return {name: key for name, key in own.items() if name and "{" not in name} | {
        key: key for key in keys
    }


def names_the_load(columns: Collection[str], settings: LactateSettings) -> bool:
    loads = [name for name, key in stage_headings(settings).items() if key == "intensity"]
    return any(means_column(a, b) or means_column(b, a) for a in columns for b in loads)


def stages_table(tests: Table, results: Sequence[TestResult], settings: LactateSettings) -> Table:
    """`tests` has a row for each result. Each row is repeated for each of its test's stages."""
    stages = [
        (row, samples)
        for row, result in enumerate(results)
        if result.status not in ("review", "excluded") and not result.test.is_held
        for samples in _completed(result)
    ]
    table = tests.take([row for row, _ in stages])
    places = [samples[0].place for _, samples in stages]
    columns = {
        name: Column(name, [_mean(samples, key) for _, samples in stages], places.__getitem__)
        for name, key in stage_headings(settings).items()
    }
    kept = {
        name: column
        for name, column in table.columns.items()
        if not any(means_column(own, name) for own in columns)
    }
    return replace(table, columns=kept | columns, row_place=places.__getitem__)


def _completed(result: TestResult) -> list[list[Sample]]:
    """The samples at each load. A stage that was cut short is not the same stage."""
    test = result.test
    loads = nominal_loads(test)[: None if test.last_stage_seconds is None else -1]
    return [[sample for sample in test.samples if sample.intensity == load] for load in loads]


def _mean(samples: Sequence[Sample], key: str) -> Value:
    if key == "intensity":
        # A pace is a speed with endless decimals, and this names a level.
        return round(samples[0].intensity or 0, 2)
    given = [
        (None if sample.excluded else sample.lactate)
        if key == "lactate"
        else sample.measures.get(key)
        for sample in samples
    ]
    values = [value for value in given if value is not None]
    return sum(values) / len(values) if values else None
