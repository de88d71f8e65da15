"""A blank workbook to record tests in, and the spec that reads it."""

import io

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

BLANK_NAME = "recording.xlsx"
BLANK_SPEC = """\
# Reads recording.xlsx and copies such as "recording 2.xlsx". Each sheet is one test.
# Set `sport` and `unit`, then run
#   stagewise build stagewise.yaml
title: Lactate tests
language: en  # or de, nb

data:
  tests:
    file: recording*.xlsx
    heading: Lactate
    fields:
      athlete: Athlete
      date: Date
      mass: Body mass
      stage_duration: Stage duration
      last_stage_duration: Last stage duration
      comment: Comment for the athlete
      private_note: Note for staff

analyses:
  lactate:
    kind: lactate
    data: tests
    subject: athlete
    test: date
    sport: cycling  # or running, rowing, kayak, swimming
    unit: W  # or km/h, m/s, mph, min/km, min/mile, min/500m, min/100m
    intensity: Load
    lactate: Lactate
    heart_rate: Heart rate
    rpe: RPE
    mass: mass
    stage_duration: stage_duration
    last_stage_duration: last_stage_duration
    comment: comment
    private_note: private_note
"""

# As text, the id 007 keeps its zeros and 4:30 does not become a time of day.
_TEXT = "@"
_FIELDS = {
    "Athlete": _TEXT,
    "Date": "yyyy-mm-dd",
    "Body mass (kg)": "0.0",
    "Stage duration (m:ss)": _TEXT,
    "Last stage duration (m:ss)": _TEXT,
    "Comment for the athlete": _TEXT,
    "Note for staff": _TEXT,
}
_HEADINGS = {"Load": _TEXT, "Lactate (mmol/L)": "0.0#", "Heart rate (bpm)": "0", "RPE": "General"}
_STAGE_ROWS = 16
_ADVICE = (
    "Copy this sheet for each test. Give the last stage's duration only if it was cut short. "
    "For a sample after the test, write its time as the load: post 3 min."
)


def blank_workbook() -> bytes:
    workbook = Workbook()
    sheet = workbook.active
    sheet.title = "Test 1"
    sheet.sheet_view.showGridLines = False
    line = Side(style="thin", color="B8C4CC")
    box = Border(left=line, right=line, top=line, bottom=line)
    sheet["A1"] = "Lactate step test"
    sheet["A1"].font = Font("Calibri", 16, bold=True, color="14587A")
    sheet["A2"] = _ADVICE
    sheet["A2"].alignment = Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells("A2:D2")
    sheet.row_dimensions[2].height = 36
    for row, (label, number_format) in enumerate(_FIELDS.items(), start=4):
        sheet.cell(row, 1, label).font = Font("Calibri", 11, bold=True)
        cell = sheet.cell(row, 2)
        cell.number_format, cell.border = number_format, box
        cell.alignment = Alignment(horizontal="left")
        sheet.merge_cells(start_row=row, start_column=2, end_row=row, end_column=4)
    top = len(_FIELDS) + 5
    for column, (heading, number_format) in enumerate(_HEADINGS.items(), start=1):
        cell = sheet.cell(top, column, heading)
        cell.font = Font("Calibri", 11, bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", "14587A")
        cell.alignment = Alignment(horizontal="center")
        sheet.column_dimensions[cell.column_letter].width = 27 if column == 1 else 18
        for row in range(top + 1, top + 1 + _STAGE_ROWS):
            cell = sheet.cell(row, column)
            cell.number_format, cell.border = number_format, box
            cell.alignment = Alignment(horizontal="center")
    sheet.cell(top + 1, 1, "Rest")
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
