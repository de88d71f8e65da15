"""A lactate analysis's tidy tables. A `reason` is a Finding until the export words it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from stagewise.analysis.lactate.history import Record, per_kg
from stagewise.analysis.lactate.results import BY_HAND, TestResult, Threshold
from stagewise.measures import MEASURES

Row = dict[str, Any]


def record_tables(records: Sequence[Record], unit: str) -> dict[str, pd.DataFrame]:
    def table(rows_of: Callable[[Record], Iterable[Row]], columns: str) -> pd.DataFrame:
        rows = [
            {"subject": record.result.test.subject, "test": record.result.test.test, **row}
            for record in records
            for row in rows_of(record)
        ]
        return pd.DataFrame(rows, columns=["subject", "test", *dict.fromkeys(columns.split())])

    measures = " ".join(MEASURES)
    spans = " ".join(f"{key}_from {key}_to" for key in ("intensity", *MEASURES))
    threshold = f"method intensity low high lactate heart_rate status reason {measures} per_kg"
    return {
        "thresholds": table(lambda r: _thresholds(r.result, unit), threshold),
        "samples": table(
            lambda r: _samples(r.result),
            f"intensity lactate role fitted low high nominal_intensity at_most {measures} "
            "minutes_after excluded",
        ),
        "fits": table(lambda r: _fits(r.result), "curve r2 residual_sd residual_df"),
        "residuals": table(lambda r: _residuals(r.result), "curve intensity residual"),
        "left_out": table(lambda r: _left_out(r.result), "intensity lt1 lt2 lt1_shift lt2_shift"),
        "provisional": table(
            lambda r: [_threshold(t, r.result, unit) for t in r.result.provisional.values()],
            "method intensity low high lactate heart_rate reason",
        ),
        "zones": table(_zones, f"zone {spans} reason"),
        "changes": table(
            _changes,
            "against earlier_test marker before after difference percent cv cv_source "
            "likely_beyond clear_beyond verdict protocol_differs",
        ),
    }


def _threshold(threshold: Threshold, result: TestResult, unit: str) -> Row:
    names = ("method", "intensity", "low", "high", "lactate", "status", "reason")
    row = {name: getattr(threshold, name) for name in names} | dict(threshold.measures)
    return row | {"per_kg": per_kg(threshold.intensity, result, unit)}


def _thresholds(result: TestResult, unit: str) -> Iterable[Row]:
    for threshold in result.thresholds.values():
        yield _threshold(threshold, result, unit)
    for marker, threshold in [("lt1", result.lt1), ("lt2", result.lt2)]:
        if threshold.method == BY_HAND:
            yield _threshold(threshold, result, unit) | {"method": f"{marker}_{BY_HAND}"}


def _samples(result: TestResult) -> Iterable[Row]:
    recorded = ("lactate", "role", "at_most", "minutes_after")
    for point in result.points:
        yield (
            {name: getattr(point, name) for name in ("intensity", "fitted", "low", "high")}
            | {name: getattr(point.sample, name) for name in recorded}
            | dict(point.sample.measures)
            | {"nominal_intensity": point.sample.intensity}
            | {"excluded": point.sample.excluded or result.test.excluded}
        )


def _fits(result: TestResult) -> Iterable[Row]:
    for fit in result.fits:
        yield {name: getattr(fit, name) for name in ("curve", "r2", "residual_sd", "residual_df")}


def _residuals(result: TestResult) -> Iterable[Row]:
    for fit in result.fits:
        for intensity, residual in fit.residuals:
            yield {"curve": fit.curve, "intensity": intensity, "residual": residual}


def _left_out(result: TestResult) -> Iterable[Row]:
    for without in result.left_out:
        row: Row = {"intensity": without.intensity}
        for marker in ("lt1", "lt2"):
            moved, whole = getattr(without, marker), getattr(result, marker).intensity
            row |= {marker: moved, f"{marker}_shift": moved - whole if moved and whole else None}
        yield row


def _zones(record: Record) -> Iterable[Row]:
    if record.zoning.reason:
        yield {"reason": record.zoning.reason}
    for number, borders in enumerate(record.zoning.zones, 1):
        yield {"zone": number} | {
            f"{measure}_{end}": border.value(measure)
            for end, border in zip(("from", "to"), borders, strict=True)
            for measure in ("intensity", *MEASURES)
            if border
        }


def _changes(record: Record) -> Iterable[Row]:
    for against, comparison in [("previous", record.previous), ("first", record.first)]:
        if comparison is None:
            continue
        for change in comparison.changes.values():
            variation = change.variation
            yield {
                "against": against,
                "earlier_test": comparison.earlier.test.test,
                "marker": change.marker,
                "before": change.before,
                "after": change.after,
                "difference": change.after - change.before,
                "percent": change.percent,
                "cv": variation and variation.cv,
                "cv_source": variation and variation.source,
                "likely_beyond": variation and variation.likely,
                "clear_beyond": variation and variation.clear,
                "verdict": change.verdict,
                "protocol_differs": bool(comparison.protocol),
            }
