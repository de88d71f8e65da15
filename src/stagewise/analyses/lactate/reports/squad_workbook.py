"""The coach's sheet as a workbook that sorts: one value to a cell, rounded as it is printed."""

import datetime
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from stagewise.analyses.lactate.compute.history import Marker, per_kg
from stagewise.analyses.lactate.compute.results import Threshold
from stagewise.analyses.lactate.compute.zoning import Border
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.cautions import accepted_concerns
from stagewise.analyses.lactate.wording.changes import verdict
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.gas_names import outcome_heading
from stagewise.analyses.lactate.wording.names import stroke_name
from stagewise.analyses.lactate.wording.squad import Member, no_result
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.plots.canvas import printable
from stagewise.rendering.office import undated
from stagewise.spec.units import DECIMALS
from stagewise.text.loads import Loads

Cell = str | float | datetime.date | None
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class SheetColumn:
    heading: str
    cells: Sequence[Cell]
    number_format: str = "General"


@dataclass(frozen=True)
class _Columns:
    squad: Sequence[Member]
    loads: Loads
    second: Loads | None

    def words(self, heading: str, text: Callable[[Member], str | None]) -> SheetColumn:
        return SheetColumn(heading, [text(member) or None for member in self.squad], "@")

    def numbers(
        self, heading: str, value: Callable[[Member], float | None], decimals: int = 0
    ) -> SheetColumn:
        scale = 10**decimals
        cells = [v and math.floor(v * scale + 0.5) / scale for v in map(value, self.squad)]
        return SheetColumn(heading, cells, f"{0:.{decimals}f}")

    def load(self, name: str, intensity: Callable[[Member], float | None]) -> list[SheetColumn]:
        """In each of the sport's units. A pace is a time, which a sheet counts in days."""
        columns = []
        for unit in filter(None, [self.loads, self.second]):
            cells = [x and unit.rounded(x) for x in map(intensity, self.squad)]
            if unit.is_pace:
                days = [seconds and seconds / _SECONDS_A_DAY for seconds in cells]
                columns.append(SheetColumn(unit.titled(name), days, "[m]:ss"))
            else:
                columns.append(
                    SheetColumn(unit.titled(name), cells, f"{0:.{DECIMALS[unit.unit]}f}")
                )
        return columns

    def level(self, name: str, at: Callable[[Member], Threshold | Border]) -> list[SheetColumn]:
        heading = self.loads.say("{name} (bpm)", name=name)
        rates = self.numbers(heading, lambda member: at(member).heart_rate)
        return [*self.load(name, lambda member: at(member).intensity), rates]

    def change(self, marker: Marker) -> list[SheetColumn]:
        """The difference of the printed values. For a pace it is in seconds."""
        say, loads = self.loads.say, self.loads
        previous = [member.record.previous for member in self.squad]
        changes = [
            comparison.changes.get(marker) if comparison else None for comparison in previous
        ]
        shifts = [
            round(loads.rounded(c.after) - loads.rounded(c.before), 6) if c else None
            for c in changes
        ]
        name = say("{threshold} since previous", threshold=marker.upper())
        verdicts = [verdict(c, say) or None if c else None for c in changes]
        return [
            SheetColumn(f"{name} ({'s' if loads.is_pace else loads.unit})", shifts),
            SheetColumn(say("{threshold} verdict", threshold=marker.upper()), verdicts, "@"),
        ]


def _remark(loads: Loads, member: Member) -> str:
    say, result, record = loads.say, member.result, member.record
    if result.status != "ok":
        return no_result(result, say)
    reasons = [result.lt1.reason, result.lt2.reason, record.zoning.reason]
    texts = [lactate_finding(reason, loads) for reason in reasons if reason]
    texts += [lactate_finding(concern, loads) for concern in accepted_concerns(record)]
    if record.previous and record.previous.protocol:
        texts.append(say("The protocols differed."))
    return " ".join(dict.fromkeys(texts))


def squad_columns(
    squad: Sequence[Member], settings: LactateSettings, loads: Loads
) -> list[SheetColumn]:
    say, make = loads.say, _Columns(squad, loads, loads.pace_beside(settings.sport))

    def border(index: int, member: Member) -> Border:
        borders = member.record.zoning.borders
        return borders[index] if index < len(borders) else Border()

    def usable(marker: str, member: Member) -> Threshold | Border:
        """A coach would take a threshold for a target, so one beyond a limit is left out."""
        threshold: Threshold = getattr(member.result, marker)
        return threshold if member.record.zoning.allows(threshold.intensity) else Border()

    def relative(member: Member) -> float | None:
        return per_kg(usable("lt2", member).intensity, member.result, loads.unit)

    def vo2max(member: Member) -> float | None:
        return member.result.gas.vo2max_per_kg if member.result.gas else None

    columns = [
        make.words(say("Athlete"), lambda member: member.name),
        make.words("ID", lambda member: member.result.test.subject),
        make.words(say("Group"), lambda member: member.group),
        make.words(say("Test"), lambda member: member.result.test.test),
        SheetColumn(say("Date"), [member.result.test.date for member in squad], "yyyy-mm-dd"),
        make.words(say("Stroke"), lambda member: stroke_name(member.result.test, say)),
        *make.level(say("Limit"), lambda member: member.record.zoning.limit or Border()),
        *make.level("LT1", partial(usable, "lt1")),
        *make.level("LT2", partial(usable, "lt2")),
        make.numbers("LT2 (W/kg)", relative, 2),
        make.numbers(outcome_heading("vo2max_per_kg", say), vo2max, 1),
        *make.change("lt1"),
        *make.change("lt2"),
    ]
    for index in range(len(zone_names(settings, say))):
        columns += make.level(say("Zone {n} up to", n=index + 1), partial(border, index))
    columns.append(make.words(say("Remark"), partial(_remark, loads)))
    return [columns[0], *(c for c in columns[1:] if any(cell is not None for cell in c.cells))]


def squad_workbook(columns: Sequence[SheetColumn], colour: str) -> bytes:
    from openpyxl import Workbook, styles

    book = Workbook()
    sheet = book.active
    sheet.title = "squad"
    for index, column in enumerate(columns, start=1):
        for row, value in enumerate([column.heading, *column.cells], start=1):
            cell = sheet.cell(row, index)
            if isinstance(value, str):
                cell.value = printable(value).encode(errors="replace").decode()
                # Or a name that starts with = would be a formula.
                cell.data_type = "s"
            else:
                cell.value = value
            cell.number_format = column.number_format if row > 1 else "@"
        head = sheet.cell(1, index)
        head.font = styles.Font(name="Calibri", bold=True, color="FFFFFF")
        head.fill = styles.PatternFill("solid", colour.removeprefix("#"))
        head.alignment = styles.Alignment(vertical="top", wrap_text=True)
        longest = max((len(cell) for cell in column.cells if isinstance(cell, str)), default=0)
        sheet.column_dimensions[head.column_letter].width = min(max(longest + 2, 13), 45)
    sheet.row_dimensions[1].height = 48
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.print_title_rows = "1:1"
    book.save(file := io.BytesIO())
    return undated(file.getvalue())
