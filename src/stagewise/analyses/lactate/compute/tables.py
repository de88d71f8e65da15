"""A lactate analysis's tidy tables. A `reason` is a Finding until the export words it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import repeat, zip_longest
from math import nan
from typing import Any

import pandas as pd

from stagewise.analyses.lactate.compute.gas.costs import zone_fuel
from stagewise.analyses.lactate.compute.gas_results import COSTS
from stagewise.analyses.lactate.compute.history import Record, per_kg
from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult, Threshold
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.measures import MEASURES, measures_in

Row = dict[str, Any]
MakeTable = Callable[[], pd.DataFrame]


class LazyTables(Mapping[str, pd.DataFrame]):
    """Tables that are made when first read. Checking, approving and mailing read none."""

    def __init__(self, makers: Mapping[str, MakeTable]) -> None:
        self._makers = {name: cache(make) for name, make in makers.items()}

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._makers[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def _table(
    records: Sequence[Record], rows_of: Callable[[Record], Iterable[Row]], columns: str
) -> pd.DataFrame:
    names = list(dict.fromkeys(columns.split()))
    # A dict for each row would take several times the memory of the table.
    rows = [
        (record.result.test.subject, record.result.test.test, *map(row.get, names, repeat(nan)))
        for record in records
        for row in rows_of(record)
    ]
    # Without the copy, its text columns would keep all the rows' objects alive.
    return pd.DataFrame(rows, columns=["subject", "test", *names]).copy()


def record_tables(records: Sequence[Record], settings: LactateSettings) -> dict[str, MakeTable]:
    def table(rows_of: Callable[[Record], Iterable[Row]], columns: str) -> MakeTable:
        return partial(_table, records, rows_of, columns)

    unit = settings.unit
    spans = " ".join(f"{key}_from {key}_to" for key in ("intensity", *measures_in("zones")))
    first = " ".join(measures_in("zones"))
    # Columns that came later stand last, so that a lab's own scripts find theirs in place.
    threshold = (
        f"method intensity low high lactate heart_rate status reason {first} per_kg "
        f"{' '.join(measures_in('thresholds'))} percent_vo2max above"
    )
    return {
        "thresholds": table(lambda r: _thresholds(r.result, unit), threshold),
        "samples": table(
            lambda r: _samples(r.result),
            f"intensity lactate role fitted low high nominal_intensity at_most {first} "
            f"minutes_after excluded {' '.join([*MEASURES, 'rer', *COSTS])} reason",
        ),
        "fits": table(lambda r: _fits(r.result), "curve r2 residual_sd residual_df"),
        "residuals": table(lambda r: _residuals(r.result), "curve intensity residual"),
        "left_out": table(lambda r: _left_out(r.result), "intensity lt1 lt2 lt1_shift lt2_shift"),
        "provisional": table(
            lambda r: _provisional(r.result, unit),
            "method intensity low high lactate heart_rate reason",
        ),
        "zones": table(
            _zones,
            f"zone {spans} reason "
            "fuel_intensity energy_per_hour carbohydrate_per_hour fat_per_hour",
        ),
        "changes": table(
            _changes,
            "against earlier_test marker before after difference percent cv cv_source "
            "likely_beyond clear_beyond verdict protocol_differs cv_credit reason",
        ),
    }


def _threshold(threshold: Threshold, result: TestResult, unit: str) -> Row:
    return {
        "method": threshold.method,
        "intensity": threshold.intensity,
        "low": threshold.low,
        "high": threshold.high,
        "lactate": threshold.lactate,
        "status": threshold.status,
        "reason": threshold.reason,
        "above": threshold.above,
        "per_kg": per_kg(threshold.intensity, result, unit),
        "percent_vo2max": result.gas and result.gas.percent_vo2max(threshold.measures),
        **threshold.measures,
    }


def _thresholds(result: TestResult, unit: str) -> Iterable[Row]:
    for threshold in result.thresholds.values():
        yield _threshold(threshold, result, unit)
    for marker, threshold in [("lt1", result.lt1), ("lt2", result.lt2)]:
        if threshold.method == BY_HAND:
            yield _threshold(threshold, result, unit) | {"method": f"{marker}_{BY_HAND}"}


def _provisional(result: TestResult, unit: str) -> Iterable[Row]:
    return (_threshold(each, result, unit) for each in result.details.provisional.values())


def _samples(result: TestResult) -> Iterable[Row]:
    for point, gas in zip_longest(result.points, result.gas.stages if result.gas else ()):
        sample = point.sample
        yield {
            "intensity": point.intensity,
            "lactate": sample.lactate,
            "role": sample.role,
            "fitted": point.fitted,
            "low": point.low,
            "high": point.high,
            "nominal_intensity": sample.intensity,
            "at_most": sample.at_most,
            "minutes_after": sample.minutes_after,
            "excluded": sample.excluded or result.test.excluded,
            **sample.measures,
            **({"rer": gas.rer, "reason": gas.reason, **gas.costs} if gas else {}),
        }


def _fits(result: TestResult) -> Iterable[Row]:
    for fit in result.details.fits:
        yield {name: getattr(fit, name) for name in ("curve", "r2", "residual_sd", "residual_df")}


def _residuals(result: TestResult) -> Iterable[Row]:
    for fit in result.details.fits:
        for intensity, residual in fit.residuals:
            yield {"curve": fit.curve, "intensity": intensity, "residual": residual}


def _left_out(result: TestResult) -> Iterable[Row]:
    for without in result.details.left_out:
        row: Row = {"intensity": without.intensity}
        for marker in ("lt1", "lt2"):
            moved, whole = getattr(without, marker), getattr(result, marker).intensity
            row |= {marker: moved, f"{marker}_shift": moved - whole if moved and whole else None}
        yield row


def _zones(record: Record) -> Iterable[Row]:
    if record.zoning.reason:
        yield {"reason": record.zoning.reason}
    fuels, keys = zone_fuel(record), ("intensity", *measures_in("zones"))
    for number, borders in record.zoning.supported.items():
        row: Row = {"zone": number}
        if not all(border.is_known for border in borders if border):
            row["reason"] = record.zoning.gap
        if fuel := fuels[number - 1]:
            row["fuel_intensity"] = fuel.intensity
            row |= {
                f"{use}_per_hour": getattr(fuel, use) for use in ("energy", "carbohydrate", "fat")
            }
        yield row | {
            f"{measure}_{end}": border.value(measure)
            for end, border in zip(("from", "to"), borders, strict=True)
            for measure in keys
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
                "likely_beyond": change.likely_beyond,
                "clear_beyond": change.clear_beyond,
                "verdict": change.verdict,
                "protocol_differs": bool(comparison.protocol),
                "cv_credit": variation and variation.credit,
                "reason": change.doubt,
            }
