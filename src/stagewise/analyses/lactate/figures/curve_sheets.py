"""Every test's curve in small multiples."""

import math
from collections.abc import Sequence
from functools import partial

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.marks import (
    draw_curve,
    draw_samples,
    lactate_limits,
    load_limits,
    load_ticks,
)
from stagewise.analyses.lactate.wording.names import time_name, whose_test
from stagewise.plots.canvas import INK, Canvas, Plot
from stagewise.plots.labels import shorten
from stagewise.plots.panel import Limits, Panel
from stagewise.text.language import Language
from stagewise.text.loads import Loads

# Two sheets fill a page.
_COLUMNS, _ROWS, _CELL_MM = 7, 4, 26
_SHEETS_BY_DEFAULT = 3
# Each sheet takes memory until the whole PDF is written.
_MOST_SHEETS = 18


def curve_sheets(result: LactateResult, say: Language) -> list[Plot]:
    """In the order of the athletes, which for codes makes the first sheets a random sample."""
    usable = [record.result for record in result.records if record.result.status == "ok"]
    tests = usable[: _MOST_SHEETS * _COLUMNS * _ROWS]
    loads, design = Loads(result.settings.unit, say), result.design
    note = say(
        "Lactate (mmol/L) against {load}, on the same scales throughout. Hollow dots were "
        "excluded; diamonds mark LT1 and LT2.",
        load=loads.heading,
    )
    limits = load_limits(tests), lactate_limits(tests)

    def name(test: TestResult) -> str:
        time = time_name(design.cell(test)[1], design, say) if len(design.times) > 1 else None
        return whose_test(test.test.subject, time)

    # Equal sheets, so that the last does not hold a lone test.
    sheets = math.ceil(len(tests) / (_COLUMNS * _ROWS)) or 1
    size = _COLUMNS * math.ceil(len(tests) / sheets / _COLUMNS) or 1
    plots = []
    for sheet, start in enumerate(range(0, len(tests), size)):
        named = [(name(test), test) for test in tests[start : start + size]]
        span = {"first": start + 1, "last": start + len(named), "n": len(usable)}
        by_default = sheet < _SHEETS_BY_DEFAULT
        plots.append(
            Plot(
                "curves" if by_default else "more-curves",
                say("Lactate curves {first} to {last} of {n}", **span),
                note,
                partial(_sheet, named, *limits, loads),
                _CELL_MM * math.ceil(len(named) / _COLUMNS),
                main=by_default,
            )
        )
    return plots


def _sheet(
    named: Sequence[tuple[str, TestResult]],
    x_limits: Limits,
    y_limits: Limits,
    loads: Loads,
    canvas: Canvas,
) -> None:
    width, height = canvas.size
    share = (width - 5) / _COLUMNS
    x_ticks = load_ticks(x_limits, loads, 6)
    # A small panel has room for two labels, if they lie far apart.
    x_ticks = [*x_ticks[:1], *x_ticks[1:][-1:]]
    for index, (name, test) in enumerate(named):
        row, column = divmod(index, _COLUMNS)
        bottom = height - (row + 1) * _CELL_MM + 5.5
        panel = Panel(canvas, 5 + column * share, bottom, share - 3, 17, x_limits, y_limits)
        ticks = panel.number_ticks(y_limits, 4)
        panel.y_axis([(at, "" if column else label) for at, label in ticks], size=7)
        panel.x_axis(x_ticks, size=7)
        panel.text(panel.left, panel.top + 1.5, shorten(name, share - 2, 7), INK, ha="left", size=7)
        draw_curve(panel, test, canvas.colour, 1)
        draw_samples(panel, test, 1.2)
        found = [t for t in (test.lt1, test.lt2) if t.intensity and t.lactate]
        x, y = [t.intensity or 0 for t in found], [t.lactate or 0 for t in found]
        panel.dots(x, y, canvas.colour, 1.2, "D", hollow=True)
    # The panels have names, so they need no letters.
    canvas.corners.clear()
