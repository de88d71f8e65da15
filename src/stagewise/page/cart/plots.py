"""The cart screen's three plots, as places for cart.html to draw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from stagewise.analyses.lactate.carts.averages import by_second, mean_between
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.analyses.lactate.carts.stages import Stage
from stagewise.data.table import Floats
from stagewise.page.cart.chosen import ChosenCart
from stagewise.plots.panel import round_values
from stagewise.text.language import Language
from stagewise.text.loads import clock

# Single breaths scatter too much for a bend to be seen.
_SMOOTHED_SECONDS = 15
_LETTER = 7
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 14, 46, 44


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float
    """Where `low` is drawn."""
    end: float
    ticks: list[tuple[float, str]] = field(default_factory=list)

    def at(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(float(self.start + share * (self.end - self.start)), 1)


def _axis(
    values: Floats, start: float, end: float, label: Callable[[float], str], unit: float = 1
) -> Axis:
    """Reaches over the values, with round ticks when they are divided by `unit`."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = 0.03 * (high - low) or 1
    axis = Axis(max(low - margin, 0), high + margin, start, end)
    ticks = round_values((axis.low / unit, axis.high / unit), max(int(abs(end - start) / 65), 6))
    axis.ticks.extend((axis.at(tick * unit), label(tick * unit)) for tick in ticks)
    return axis


@dataclass(frozen=True)
class Scatter:
    width: int
    height: int
    x: Axis
    y: Axis
    dots: Mapping[str, str]
    """Each series as an SVG path, by its name."""


def _scatter(
    size: tuple[int, int], x: Floats, series: Mapping[str, Floats], say: Language, is_time: bool
) -> Scatter:
    def litres(value: float) -> str:
        return say.number(value / 1000, 1)

    width, height = size
    across = (
        _axis(np.append(x, 0), _LEFT, width - _RIGHT, clock, 60)
        if is_time
        else _axis(x, _LEFT, width - _RIGHT, litres)
    )
    every = np.concatenate(list(series.values()))
    up = _axis(every, height - _BOTTOM, _TOP, litres if np.nanmax(every) > 300 else say.plain)
    dots = {
        name: "".join(f"M{across.at(a)} {up.at(b)}h0" for a, b in zip(x, y, strict=True) if b > 0)
        for name, y in series.items()
    }
    return Scatter(width, height, across, up, dots)


def breaths_plot(own: ChosenCart, recording: Recording) -> dict[str, object]:
    """Every breath, with each stage, the end of it that is averaged, and that mean."""
    assert own.cart
    chosen, names = own.chosen, {"vco2": "VCO₂", "vo2": "VO₂"}
    series = {names[key]: recording.series[key] for key in names if key in recording.series}
    plot = _scatter((1200, 340), recording.time, dict(reversed(series.items())), chosen.say, True)
    window = chosen.lactate.settings.cart_window
    stages = [
        {
            "label": chosen.loads.stage(stage.load),
            "start": plot.x.at(stage.start),
            "averaged": plot.x.at(max(stage.end - window, stage.start)),
            "end": plot.x.at(stage.end),
            "middle": plot.x.at((stage.start + stage.end) / 2),
            "mean": mean and plot.y.at(mean),
        }
        for stage in own.cart.stages
        for mean in [own.cart.values.get(stage.load, {}).get("vo2")]
    ]
    return {"plot": plot, "stages": stages}


def threshold_plots(own: ChosenCart, recording: Recording) -> list[dict[str, object]]:
    """The V-slope and the ventilatory equivalents. Both run along VO2, and share their marks."""
    if not (own.cart and own.uptakes and "vco2" in recording.series):
        return []
    chosen, say, (uptakes, loads) = own.chosen, own.chosen.say, own.uptakes
    means = _smoothed(recording, own.cart.stages)
    drawn = [(say("V-slope"), "VCO₂ (L/min)", {"VCO₂": means["vco2"]})]
    if "ventilation" in means:
        litres = 1000 * means["ventilation"]
        equivalents = {"VE/VO₂": litres / means["vo2"], "VE/VCO₂": litres / means["vco2"]}
        drawn.append((say("Ventilatory equivalents"), "", equivalents))
    thresholds = {"VT1": chosen.test.vt1, "VT2": chosen.test.vt2}
    plots = []
    for title, label, series in drawn:
        if not all(np.any(values > 0) for values in series.values()):
            continue
        plot = _scatter((590, 400), means["vo2"], series, say, False)
        low, high = max(plot.x.low, plot.y.low), min(plot.x.high, plot.y.high)
        plots.append(
            {
                "title": title,
                "label": label,
                "plot": plot,
                "diagonal": label and [(plot.x.at(v), plot.y.at(v)) for v in (low, high)],
                "loads": _apart(
                    (plot.x.at(vo2), chosen.loads.stage(load))
                    for vo2, load in zip(uptakes.tolist(), loads.tolist(), strict=True)
                ),
                "marks": {
                    name: plot.x.at(float(np.interp(load, loads, uptakes)))
                    for name, load in thresholds.items()
                    if load and loads[0] <= load <= loads[-1]
                },
            }
        )
    return plots


def _apart(labels: Iterable[tuple[float, str]]) -> list[tuple[float, str]]:
    """Without those that would run into the one before."""
    kept: list[tuple[float, str]] = []
    for x, label in labels:
        if not kept or x - kept[-1][0] > _LETTER * (len(label) + 1):
            kept.append((x, label))
    return kept


def _smoothed(recording: Recording, stages: Sequence[Stage]) -> dict[str, Floats]:
    """Means of a few seconds each, within the stages."""
    step = _SMOOTHED_SECONDS
    starts = [at for stage in stages for at in np.arange(stage.start, stage.end - step + 1, step)]
    means = {}
    for name in recording.series.keys() & {"vo2", "vco2", "ventilation"}:
        values = by_second(recording, name)
        means[name] = np.array([mean_between(values, at, at + step) for at in starts], float)
    return {name: values[means["vo2"] > 0] for name, values in means.items()}
