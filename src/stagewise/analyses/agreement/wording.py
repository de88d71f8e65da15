"""The agreement of methods, in words."""

import math
from collections.abc import Iterator
from typing import Any

from stagewise.analyses.agreement.settings import AgreementSettings
from stagewise.messages import translatable
from stagewise.result import Result
from stagewise.spec.model import Form
from stagewise.stats.significance import ALPHA
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.models.caveats import with_caveats
from stagewise.text.models.names import Quantity, capitalised, difference_in, label, quantity
from stagewise.text.models.references import BLAND_ALTMAN, LIN
from stagewise.text.models.scales import Scale, scale_for
from stagewise.text.prose import Prose, TextTable

AgreementResult = Result[AgreementSettings]

MESSAGES = {
    "nothing_to_compare": translatable(
        "No two columns can be compared: that takes at least {least} subjects with a value in "
        "both, and values that vary. Check `criterion` and `methods`."
    ),
    "other_unit": translatable(
        "{column} is in another unit than {columns}, so there is no bias, limit or concordance "
        "between them. The correlation and the prediction error still hold."
    ),
    "seems_other_unit": translatable(
        "{column} seems to be in another unit than {columns}: the values differ by a large "
        "factor, or run the other way. Bias, limits and concordance were left out. Convert it with "
        "`derive`, or give each column's unit in brackets under `labels`."
    ),
    "method_not_compared": translatable(
        "Not compared, with values for fewer than {least} subjects or always the same: {columns}."
    ),
    "method_not_ranked": translatable(
        "Not ranked, with values for too few of the tests to be set beside the others: {columns}."
    ),
    "bias_depends_on_size": translatable(
        "The difference from the criterion changes with the size of the value, so one bias does "
        "not hold for everyone: {columns}."
    ),
}
_MOST_IN_SUMMARY = 25


def describe(result: AgreementResult, say: Language) -> Prose:
    settings, found = result.settings, result.tables["agreement"]
    compared = found[found["r"].notna()]
    tables = [_ranking(result, say)]
    if (found["status"] == "ok").any():
        tables.append(_intervals(result, say))
    headline = " ".join(_headline(result, say))
    return Prose(
        title=settings.title or title(result, say),
        headline=with_caveats(headline, result, say),
        paragraphs=[" ".join(_details(result, compared, say))],
        tables=tables,
        methods=" ".join(_methods(result, say)),
        references=[BLAND_ALTMAN, LIN],
    )


def title(result: AgreementResult, say: Language) -> str:
    if criterion := result.settings.criterion:
        name = label(result.settings, result.tables["agreement"]["criterion"][0] or criterion)
        return say("Agreement with {criterion}", criterion=name)
    return say("Agreement between the methods")


def name_of(result: AgreementResult, row: Any) -> str:
    """The method, or the pair, without a unit that the criterion shares."""
    method, criterion = (quantity(result.settings, name) for name in (row.method, row.criterion))
    if method.unit != criterion.unit:
        method, criterion = (
            Quantity(label(result.settings, c)) for c in (row.method, row.criterion)
        )
    return method.name if result.settings.criterion else f"{method.name} − {criterion.name}"


def scale(result: AgreementResult, say: Language) -> Scale:
    found = result.tables["agreement"]
    return scale_for(found["sd"].fillna(found["prediction_error"]).median(), say, form_of(result))


def form_of(result: AgreementResult) -> Form:
    """Times are written as times, unless some pair has plain numbers as its criterion."""
    forms = set(map(result.settings.form_of, result.tables["agreement"]["criterion"]))
    return "time" if forms == {"time"} else "plain"


def _has_repeats(result: AgreementResult) -> bool:
    found = result.tables["agreement"]
    return bool((found["n"] > found["n_subjects"]).any())


def _headline(result: AgreementResult, say: Language) -> Iterator[str]:
    settings, found = result.settings, result.tables["agreement"]
    best, write = next(found[found["r"].notna()].itertuples()), scale(result, say)
    criterion, method = (difference_in(settings, c, say) for c in (best.criterion, best.method))
    names = {"method": method.name, "criterion": criterion.name}
    ranked = found[found["rank"].notna()]
    error = criterion.of(write(best.prediction_error))
    closest = closest_method(result) if settings.criterion and len(ranked) > 1 else None
    if closest and closest.method != best.method:
        yield from _two_winners(result, closest, best, say)
        yield from _rivals(result, say)
        return
    if len(ranked) > 1 and settings.criterion:
        yield say(
            "Of {n} methods, {method} predicted {criterion} with the smallest error, {error}.",
            n=len(ranked),
            error=error,
            **names,
        )
        if closest:
            yield say("It also agreed best as it stands.")
    elif len(ranked) > 1:
        yield say(
            "Of {n} pairs of methods, {method} and {criterion} agreed most closely.",
            n=len(ranked),
            **names,
        )
    if best.status == "ok":
        unit = criterion if criterion.unit else method
        yield say(
            "On average, {method} differed from {criterion} by {bias}, and about 95% of "
            "differences are expected between {lower} and {upper}.",
            bias=unit.of(write.signed(best.bias)),
            lower=unit.of(write.signed(best.limit_low)),
            upper=unit.of(write.signed(best.limit_high)),
            **names,
        )
    else:
        if len(ranked) < 2 and math.isfinite(best.prediction_error):
            yield say(
                "A line from {method} predicted {criterion} with an error of {error}.",
                error=error,
                **names,
            )
        yield say("The two are not on one scale, so no bias or limits of agreement are given.")
    yield from _rivals(result, say)


def closest_method(result: AgreementResult) -> Any:
    """Of the ranked methods in the criterion's unit, the one with the least mean squared gap."""
    found = result.tables["agreement"]
    alike = found[(found["status"] == "ok") & found["rank"].notna()]
    gaps = alike.assign(gap=alike["bias"] ** 2 + alike["sd"] ** 2)
    return next(gaps.sort_values("gap", kind="stable").itertuples(), None)


def _two_winners(result: AgreementResult, closest: Any, best: Any, say: Language) -> Iterator[str]:
    """The method to use as it stands comes first, since that is how a lab will use it."""
    write, criterion = scale(result, say), difference_in(result.settings, best.criterion, say)
    method = difference_in(result.settings, closest.method, say)
    unit = criterion if criterion.unit else method
    yield say(
        "Of {n} methods, {method} agreed best with {criterion} as it stands: it differed by {bias} "
        "on average, and about 95% of differences are expected between {lower} and {upper}.",
        n=result.tables["agreement"]["rank"].count(),
        method=method.name,
        criterion=criterion.name,
        bias=unit.of(write.signed(closest.bias)),
        lower=unit.of(write.signed(closest.limit_low)),
        upper=unit.of(write.signed(closest.limit_high)),
    )
    yield say(
        "Once corrected by a straight line, {method} predicted it with the smallest error, "
        "{error}.",
        method=difference_in(result.settings, best.method, say).name,
        error=criterion.of(write(best.prediction_error)),
    )
    if best.status == "ok":
        yield say(
            "Uncorrected, that method differed by {bias}.", bias=unit.of(write.signed(best.bias))
        )


def _rivals(result: AgreementResult, say: Language) -> Iterator[str]:
    settings, ranked = result.settings, result.tables["agreement"].dropna(subset="rank")
    rivals = ranked[1:][~(ranked["worse_p"][1:] < ALPHA)]
    if settings.criterion and len(rivals):
        yield say(
            "The data do not show that it predicts better than these: {methods}.",
            methods=say.join((name_of(result, row) for row in rivals.itertuples()), most=3),
        )


def _details(result: AgreementResult, compared: Any, say: Language) -> Iterator[str]:
    fullest = compared.loc[compared["n"].idxmax()]
    counts = {"n": fullest["n"], "subjects": fullest["n_subjects"]}
    if _has_repeats(result):
        yield say("The comparison rests on {n} tests of {subjects} subjects.", **counts)
    else:
        yield say("The comparison rests on {n} pairs of values.", n=fullest["n"])
    if compared["n"].nunique() > 1:
        yield say("Some methods have fewer values, so not all are judged on the same tests.")
    if result.settings.criterion:
        yield say(
            "The prediction error is what remains once a straight line has corrected a method's "
            "bias, so a method can predict well and still agree poorly as it stands."
        )


def _methods(result: AgreementResult, say: Language) -> Iterator[str]:
    yield say(
        "Agreement was described by the mean difference (bias) with 95% limits of agreement "
        "(Bland & Altman, 1999), and by the concordance correlation (Lin, 1989), in the rows with "
        "both values."
    )
    if _has_repeats(result):
        yield say(
            "As subjects were tested repeatedly, the limits combine the variation of the "
            "differences between and within subjects, and the bias has a cluster-robust interval "
            "(CR2, with Satterthwaite's degrees of freedom)."
        )
    yield say(
        "The prediction error is the root mean square error of a straight line from the method to "
        "the criterion, with each subject left out of the fit in turn."
    )
    if result.settings.criterion and len(result.tables["agreement"]) > 1 and closest_method(result):
        yield say("The best agreement is the smallest sum of the squared bias and the variance.")
    if result.tables["agreement"]["worse_p"].notna().any():
        yield say(
            "Methods were ranked by prediction error, and compared with the first by paired t "
            "tests of the subjects' errors,"
            " which do not allow for the choice of the first."
        )


def _ranking(result: AgreementResult, say: Language) -> TextTable:
    found, write = result.tables["agreement"], scale(result, say)
    rows = list(found.itertuples())
    first = say("Method") if result.settings.criterion else say("Methods")
    numbers = {
        "n": [str(row.n) for row in rows],
        say("Bias"): [write.signed(row.bias) for row in rows],
        say("Limits of agreement"): [_limits(row, write, say) for row in rows],
        "r": [say.bounded(row.r) for row in rows],
        "CCC": [say.bounded(row.ccc) for row in rows],
        say("Prediction error"): [write(row.prediction_error) for row in rows],
    }
    if found["rank"].count() > 1:
        numbers[say("Rank")] = [str(rank) if rank else MISSING for rank in found["rank"].fillna(0)]
    words = {first: [capitalised(name_of(result, row)) for row in rows]}
    table = TextTable.of_columns(
        "agreement", title(result, say), words, numbers, main=len(rows) <= _MOST_IN_SUMMARY
    )
    notes = [
        say("The bias is the method less the criterion.")
        if result.settings.criterion
        else say("The bias is the first method less the second, and pairs are ranked by CCC."),
        say("CCC is Lin's concordance correlation."),
    ]
    return table.with_notes(
        *(notes if found["bias"].notna().any() else []),
        say("The prediction error is that for a subject left out of the fit."),
    )


def _limits(row: Any, write: Scale, say: Language) -> str:
    if math.isnan(row.bias):
        return MISSING
    ends = {"low": write.signed(row.limit_low), "high": write.signed(row.limit_high)}
    return say("{low} to {high}", **ends).replace(" ", NBSP)


def _intervals(result: AgreementResult, say: Language) -> TextTable:
    found, write = result.tables["agreement"], scale(result, say)
    rows = [
        [
            capitalised(name_of(result, row)),
            *(
                f"{write.signed(getattr(row, key))} "
                + write.interval(getattr(row, f"{key}_low"), getattr(row, f"{key}_high"))
                for key in ("bias", "limit_low", "limit_high")
            ),
        ]
        for row in found[found["status"] == "ok"].itertuples()
    ]
    header = [say("Method"), say("Bias"), say("Lower limit"), say("Upper limit")]
    heading = say("{title}: 95% intervals", title=title(result, say))
    return TextTable("intervals", heading, header, rows)
