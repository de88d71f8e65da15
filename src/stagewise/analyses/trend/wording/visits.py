"""The groups compared at each visit, which is the result where the baseline is a covariate."""

from collections.abc import Iterator

from stagewise.analyses.trend.wording import model
from stagewise.analyses.trend.wording.levels import Trend
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.covariates import covariate_names
from stagewise.text.models.mean_change import MOST_GROUPS_LISTED, difference_text, tested_estimate
from stagewise.text.models.names import capitalised, difference_in, label, time_name
from stagewise.text.models.pairs import pair_name
from stagewise.text.models.scales import Scale
from stagewise.text.models.significance import f_text, t_cells
from stagewise.text.prose import TextTable


def are_the_result(result: Trend) -> bool:
    """Whether they are the result. Changes between later visits would then miss the effect."""
    baseline = result.tables["mixed_model"].baseline[0]
    return isinstance(baseline, str) and "group_tests" in result.tables


def headline(result: Trend, write: Scale) -> Iterator[str]:
    say, settings = write.say, result.settings
    *earlier, last = result.tables["group_tests"].itertuples()
    every = result.tables["group_differences"]
    pairs = list(every[every.time == last.time].itertuples())
    values = {
        "outcome": difference_in(settings, settings.outcome, say).name,
        "time": _visit(result, last.time),
        "covariates": say.join(covariate_names(result)),
        "test": f_text(last, say) if pairs[1:] else difference_text(pairs[0], settings, write),
    }
    if last.p_value < ALPHA:
        yield say(
            "Adjusted for {covariates}, the groups differed in {outcome} at {time}: {test}.",
            **values,
        )
    else:
        yield say(
            "Adjusted for {covariates}, there was no evidence that the groups differed in "
            "{outcome} at {time}: {test}.",
            **values,
        )
    if found := [
        f"{pair_name(settings, row.group, row.other)} ({write.signed(row.estimate)} "
        f"{write.interval(row.conf_low, row.conf_high)}, {say.p_is(row.p_holm)})"
        for row in pairs
        if pairs[1:] and row.p_holm < ALPHA
    ]:
        listed = say.join(found, MOST_GROUPS_LISTED)
        yield say("These pairs differed after Holm's adjustment: {pairs}.", pairs=listed)
    visits = [
        f"{_visit(result, t.time)} ({say.p_is(t.p_value)})" for t in earlier if t.p_value < ALPHA
    ]
    if visits and not last.p_value < ALPHA:
        yield say("They did differ earlier, at {visits}.", visits=say.join(visits, 3))
    if imputation.count(result):
        yield imputation.how_many(result, say)
        yield from _without_imputed(result, write)


def _without_imputed(result: Trend, write: Scale) -> Iterator[str]:
    if "without_imputed" not in result.tables:
        return
    rows = [row for row in result.tables["without_imputed"].itertuples() if row.effect != "change"]
    for row in rows[:1]:
        is_pair = row.effect == "difference"
        found = tested_estimate(row, result, write) if is_pair else write.say.p_is(row.p_value)
        yield write.say("Without imputation: {result}", result=f"{found}.")


def _visit(result: Trend, time: str) -> str:
    return time_name(result.settings, result.settings.predictor, time)


def method(say: Language) -> str:
    return say("The groups were compared at each visit by the differences of the model's means.")


def table(result: Trend, write: Scale) -> TextTable:
    say, settings, pairs = write.say, result.settings, result.tables["group_differences"]
    holm = bool(pairs.time.duplicated().any())
    rows = [
        [
            row.time * (not is_repeated),
            pair_name(settings, row.group, row.other),
            write.signed(row.estimate),
            write.interval(row.conf_low, row.conf_high),
            *t_cells(row, say)[holm:],
            *holm * [say.p(row.p_holm)],
            say.number(row.hedges_g, 2),
        ]
        for row, is_repeated in zip(pairs.itertuples(), pairs.time.duplicated(), strict=True)
    ]
    header = [capitalised(label(settings, settings.predictor)), say("Groups"), say("Difference")]
    header += [say("95% CI"), *["t", "df", "p"][holm:], *holm * ["p (Holm)"], "g"]
    outcome = label(settings, settings.outcome)
    title = say("Differences between groups in {outcome} at each visit", outcome=outcome)
    return TextTable(
        "group_differences",
        title,
        header,
        rows,
        text_columns=2,
        main=are_the_result(result),
        method=method(say),
    ).with_notes(
        *model.table_notes(result, say),
        say("The p values are not adjusted for the number of visits."),
        say("Hedges' g is the difference over the model's residual SD at that visit."),
    )
