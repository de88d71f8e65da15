"""The figures of several outcomes: one forest plot, and each outcome's own figures stacked."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.models.outcomes.wording import (
    ANY_OUTCOME,
    MOST_IN_DETAIL,
    OverviewRow,
    effect_name,
    outcome_names,
    overview_lines,
    said_once,
    short_name,
    unnamed,
)
from stagewise.plots.canvas import INK, Canvas, Plot
from stagewise.plots.forest import Forest
from stagewise.plots.frames import limits_of, ticks, whole
from stagewise.plots.labels import shorten
from stagewise.result import AnyResult
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, label

_MOST_LINES = 30
# A taller stack could leave the page before it nearly empty.
_STACK_MM = 165
_HEADING_MM = 4
# The figures that scale with their canvas, and the height at which three of them make a stack.
_SCALABLE, _LOWEST_MM = ("course", "residuals"), 51


_Plots = Callable[[AnyResult, Language], Sequence[Plot]]


def plots(result: OutcomesResult, draw_all: _Plots, say: Language) -> list[Plot]:
    lines = [line for line in overview_lines(result, say) if math.isfinite(line.row.estimate)]
    forests = [
        _forest(result, lines[start : start + _MOST_LINES], say)
        for start in range(0, len(lines), _MOST_LINES)
    ]
    return forests + _stacks(result, draw_all, say)


def _forest(result: OutcomesResult, lines: Sequence[OverviewRow], say: Language) -> Plot:
    effect, is_icc = effect_name(lines, say), lines[0].row.effect == "icc"
    units = np.array([1 if is_icc else line.sd or math.nan for line in lines])
    values = np.array(
        [[each.row.estimate, each.row.conf_low, each.row.conf_high] for each in lines]
    )
    values /= units[:, None]
    limits = limits_of([0, 1] if is_icc else [-0.1, 0.1], values)
    forest = Forest(
        [capitalised(line.name) for line in lines],
        values,
        [f"{line.estimate} {line.interval}" for line in lines],
        "",
        limits,
        lambda across: ticks(limits, int(across / 12), say),
        effect if is_icc else say("{effect}, in SDs between subjects", effect=effect),
        None if is_icc else 0,
    )
    note = say("Estimates with 95% confidence intervals, not adjusted for the number of outcomes.")
    if not is_icc:
        note += " " + say(
            "To share one axis, each is divided by its outcome's SD between subjects at the start. "
            "The numbers are in the outcome's own unit."
        )
    title = f"{effect}: {outcome_names(result, say)}"
    return Plot("forest", title, note, forest.draw, forest.height, main=True)


def _stacks(result: OutcomesResult, draw_all: _Plots, say: Language) -> list[Plot]:
    alike: dict[tuple[str, str], dict[str, tuple[Plot, str]]] = {}
    for outcome, part in result.answered.items():
        for own, general in zip(draw_all(part, say), draw_all(unnamed(part), say), strict=True):
            alike.setdefault((own.key, general.title), {})[outcome] = own, general.note
    stacks = []
    for (key, title), drawn in alike.items():
        tallest = math.ceil(max(plot.height for plot, _ in drawn.values()))
        each = (_LOWEST_MM if key in _SCALABLE else tallest) + _HEADING_MM
        count = math.ceil(len(drawn) / max(1, _STACK_MM // each))
        for some in np.array_split(np.array(list(drawn), dtype=object), count):
            names = say.join(short_name(result, outcome, say) for outcome in some)
            headed = {label(result.settings, outcome): drawn[outcome] for outcome in some}
            notes = {name: note for name, (_, note) in headed.items()}
            stacks.append(
                Plot(
                    key,
                    capitalised(title.replace(ANY_OUTCOME, names)),
                    said_once(notes, say).replace(ANY_OUTCOME, "Y"),
                    partial(_stack, {name: plot for name, (plot, _) in headed.items()}),
                    each * len(some),
                    main=key == next(iter(alike))[0] and len(result.answered) <= MOST_IN_DETAIL,
                )
            )
    return stacks


def _stack(headed: Mapping[str, Plot], canvas: Canvas) -> None:
    width, height = canvas.size
    each = height / len(headed)
    for index, (name, plot) in enumerate(headed.items()):
        top = height - index * each
        heading = shorten(capitalised(name), width - 2, 9)
        whole(canvas).text(0.5, top - 2.2, heading, INK, ha="left", weight=600, size=9)
        part = replace(canvas, origin=(0, top - each), size=(width, each - _HEADING_MM), corners=[])
        plot.draw(part)
        canvas.corners.extend((left, top - each + up) for left, up in part.corners)
