"""Names, definitions and sources of the threshold methods and curves."""

from typing import NamedTuple

from stagewise.analyses.lactate.compute.curves.draws import DRAWS
from stagewise.analyses.lactate.compute.methods.registry import family_and_level
from stagewise.analyses.lactate.compute.results import BY_HAND
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.messages import translatable
from stagewise.text.language import Language


class _Entry(NamedTuple):
    name: str
    definition: str
    reference: str = ""


_DICKHUTH = (
    "Dickhuth, H.-H., et al. (1999). Ventilatory, lactate-derived and catecholamine thresholds "
    "during incremental treadmill running: Relationship and reproducibility. International "
    "Journal of Sports Medicine, 20(2), 122–127."
)
_HOFMANN = (
    "Hofmann, P., et al. (1997). Heart rate performance curve during incremental cycle ergometer "
    "exercise in healthy young male subjects. Medicine & Science in Sports & Exercise, 29(6), "
    "762–768."
)
_JAMNICK = (
    "Jamnick, N. A., Botella, J., Pyne, D. B., & Bishop, D. J. (2018). Manipulating graded "
    "exercise test variables affects the validity of the lactate threshold and VO2peak. "
    "PLOS ONE, 13(7), e0199794."
)

_METHODS = {
    "fixed": _Entry(
        translatable("{level} mmol/L"),
        translatable("The load at which the curve last rises through {level} mmol/L."),
        "Heck, H., et al. (1985). Justification of the 4-mmol/l lactate threshold. International "
        "Journal of Sports Medicine, 6(3), 117–130.",
    ),
    "baseline": _Entry(
        translatable("Baseline + {level}"),
        translatable("The load at which the curve has risen {level} mmol/L above the baseline."),
        "Zoladz, J. A., Rademaker, A. C., & Sargeant, A. J. (1995). Non-linear relationship "
        "between O2 uptake and power output at high intensities of exercise in humans. The Journal "
        "of Physiology, 488(1), 211–217.",
    ),
    "rise": _Entry(
        translatable("Lowest + {level}"),
        translatable(
            "The load at which the robust curve last rises through its own lowest value plus "
            "{level} mmol/L. No resting sample is used."
        ),
    ),
    "dmax": _Entry(
        translatable("Dmax"),
        translatable(
            "The load at which the cubic lies furthest below the line from the first stage's "
            "reading to the last's."
        ),
        "Cheng, B., et al. (1992). A new approach for the determination of ventilatory and "
        "lactate thresholds. International Journal of Sports Medicine, 13(7), 518–522.",
    ),
    "mod_dmax": _Entry(
        translatable("Modified Dmax"),
        translatable(
            "The load at which the cubic lies furthest below the line to the last stage's reading "
            "from the one before the first rise of 0.4 mmol/L or more."
        ),
        "Bishop, D., Jenkins, D. G., & Mackinnon, L. T. (1998). The relationship between plasma "
        "lactate parameters, Wpeak and 1-h cycling performance in women. Medicine & Science in "
        "Sports & Exercise, 30(8), 1270–1275.",
    ),
    "exp_dmax": _Entry(
        translatable("Exponential Dmax"),
        translatable(
            "The load at which the exponential curve lies furthest below the line between its ends."
        ),
        "Hughson, R. L., Weisiger, K. H., & Swanson, G. D. (1987). Blood lactate concentration "
        "increases as a continuous function in progressive exercise. Journal of Applied "
        "Physiology, 62(5), 1975–1981.",
    ),
    "log_log": _Entry(
        translatable("Log-log"),
        translatable(
            "The load at which two lines, fitted to the logarithms of lactate and load, meet."
        ),
        "Beaver, W. L., Wasserman, K., & Whipp, B. J. (1985). Improved detection of lactate "
        "threshold during exercise using a log-log transformation. Journal of Applied Physiology, "
        "59(6), 1936–1940.",
    ),
    "log_poly_mod_dmax": _Entry(
        translatable("Log-poly Dmax"),
        translatable(
            "The load at which the cubic lies furthest below the line from its point at the "
            "log-log threshold to the last stage's reading."
        ),
        _JAMNICK,
    ),
    "log_exp_mod_dmax": _Entry(
        translatable("Log-exp Dmax"),
        translatable(
            "The load at which the exponential curve lies furthest below the line from its point "
            "at the log-log threshold to the last stage's reading."
        ),
        _JAMNICK,
    ),
    "lt_ratio": _Entry(
        translatable("Lowest ratio"),
        translatable("The load at which the curve's lactate divided by the load is lowest."),
        _DICKHUTH,
    ),
    "dickhuth": _Entry(
        translatable("Dickhuth"),
        translatable(
            "The load at which the curve is 1.5 mmol/L above its value at the lowest ratio of "
            "lactate to load."
        ),
        _DICKHUTH,
    ),
    "ltp1": _Entry(
        translatable("First turn point"),
        translatable("The first break of the three-segment line that fits the readings best."),
        _HOFMANN,
    ),
    "ltp2": _Entry(
        translatable("Second turn point"),
        translatable("The second break of the three-segment line that fits the readings best."),
        _HOFMANN,
    ),
    "keul": _Entry(
        translatable("Keul"),
        translatable("The speed at which the curve's slope rises through 1.26 mmol/L per km/h."),
        "Keul, J., et al. (1979). Bestimmung der individuellen anaeroben Schwelle zur "
        "Leistungsbewertung und Trainingsgestaltung. Deutsche Zeitschrift für Sportmedizin, 30, "
        "212–218.",
    ),
    "simon": _Entry(
        translatable("Simon"),
        translatable("The speed at which the curve's slope rises through 1 mmol/L per km/h."),
        "Simon, G., et al. (1981). Bestimmung der anaeroben Schwelle in Abhängigkeit vom Alter "
        "und von der Leistungsfähigkeit. Deutsche Zeitschrift für Sportmedizin, 32, 7–14.",
    ),
    "stegmann": _Entry(
        translatable("Stegmann"),
        translatable(
            "The load at which the curve is touched by a line from the moment in recovery when "
            "lactate is back at the last stage's reading."
        ),
        "Stegmann, H., Kindermann, W., & Schnabel, A. (1981). Lactate kinetics and individual "
        "anaerobic threshold. International Journal of Sports Medicine, 2(3), 160–165.",
    ),
    BY_HAND: _Entry(translatable("Set by the tester"), translatable("The tester chose this load.")),
}

_CURVES = {
    "line": _Entry(
        translatable("Line"), translatable("A straight line was fitted by least squares.")
    ),
    "quadratic": _Entry(
        translatable("Quadratic"),
        translatable("A second-degree polynomial was fitted by least squares."),
    ),
    "cubic": _Entry(
        translatable("Cubic"),
        translatable("A third-degree polynomial was fitted by least squares."),
    ),
    "quartic": _Entry(
        translatable("Quartic"),
        translatable("A fourth-degree polynomial was fitted by least squares."),
    ),
    "exponential": _Entry(
        translatable("Exponential"),
        translatable("A constant plus a rising exponential was fitted by least squares."),
    ),
    "spline": _Entry(
        translatable("Spline"),
        translatable(
            "A natural cubic spline with knots at the quartiles of the loads was fitted by least "
            "squares."
        ),
    ),
    "interpolated": _Entry(
        translatable("Interpolated"), translatable("The readings were joined by straight lines.")
    ),
    "robust": _Entry(
        translatable("Robust"),
        translatable(
            "A nearly flat baseline, an exponential rise that may straighten, and a small smooth "
            "departure from both were fitted with weak priors, giving less weight to higher "
            "readings."
        ),
    ),
}


def _entry(name: str) -> tuple[_Entry, float | None]:
    family, level = family_and_level(name) or (name, None)
    return _METHODS[family], level


def method_name(name: str, say: Language) -> str:
    entry, level = _entry(name)
    return say(entry.name, level=say.plain(level))


def method_definition(name: str, say: Language) -> str:
    entry, level = _entry(name)
    return say(entry.definition, level=say.plain(level))


def method_reference(name: str) -> str:
    """Empty for a threshold set by hand, and for a rule that is stagewise's own."""
    return _entry(name)[0].reference


def curve_name(name: str, say: Language) -> str:
    return say(_CURVES[name].name)


def curve_definition(name: str, say: Language) -> str:
    return say(_CURVES[name].definition)


def interval_method(settings: LactateSettings, say: Language) -> str:
    return say(
        "The 95% intervals come from a Bayesian model of each test's true curve: a nearly flat "
        "baseline, an exponential rise and a smooth departure from that shape. The error of one "
        "sample was taken to have a constant part of {absolute} mmol/L and a part of {relative} "
        "of the reading, added in quadrature, and was rescaled by the test's own residuals. Each "
        "method was applied to {draws} fixed draws from the posterior, and the central 95% of its "
        "answers, extended where needed to hold the estimate, is the interval. An end beyond the "
        "tested range is left open. The intervals describe the measurement on that day, not the "
        "variation from day to day.",
        absolute=say.plain(settings.sample_error.absolute),
        relative=say("{number}%", number=say.plain(100 * settings.sample_error.relative)),
        draws=DRAWS,
    )
