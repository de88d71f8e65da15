"""The tables of a change between two times."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stagewise.analyses.change.compute.between import main_test
from stagewise.analyses.change.wording.terms import (
    ChangeResult,
    adjusted_for,
    fields,
    group_name,
    scale,
    span,
)
from stagewise.messages import translatable
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.covariates import covariate_rows, term_cells, term_header
from stagewise.text.models.names import label
from stagewise.text.models.pairs import (
    MOST_PAIRS,
    difference_cells,
    difference_header,
    pair_name,
    pairs_table,
    size_note,
)
from stagewise.text.models.scales import Scale, interval
from stagewise.text.models.significance import f_cells, f_text, t_cells
from stagewise.text.prose import TextTable

_METHODS = {"ancova": translatable("ANCOVA"), "welch": translatable("Unadjusted (Welch)")}
_TESTS = {
    "ancova_group": translatable("Groups, adjusted (ANCOVA)"),
    "equal_slopes": translatable("Equal slopes on the baseline"),
    "change_welch": translatable("Change by group (Welch)"),
    "change_anova": translatable("Change by group, equal variances (ANOVA)"),
}
# Beyond this, the list is for a spreadsheet and not for a page.
_MOST_SUBJECTS = 200


def tables(result: ChangeResult, say: Language) -> Iterator[TextTable]:
    imputed = imputation.table_note(result, say)
    for table in _estimates(result, say):
        yield table.with_notes(imputed)
    if len(result.tables["changes"]) <= _MOST_SUBJECTS:
        yield _subjects(result, say)


def size_method(say: Language) -> str:
    return say(
        "The effect size is the mean change over the SD of the changes (Lakens, 2013), with an "
        "interval from the noncentral t distribution."
    )


def anova_method(say: Language) -> str:
    return say("A one-way ANOVA of the changes assumed equal variances.")


def _estimates(result: ChangeResult, say: Language) -> Iterator[TextTable]:
    yield _paired(result, say)
    if 1 < len(result.tables.get("pairs", ())) <= MOST_PAIRS:
        yield _pairs(result, say)
    elif "differences" in result.tables:
        yield _differences(result, say)
    yield replace(_effect_sizes(result, say), method=size_method(say) * ("tests" in result.tables))
    if "tests" in result.tables:
        yield replace(_tests(result, say), method=anova_method(say))
    if "ancova" in result.tables:
        yield _ancova(result, say)
        yield _adjusted_means(result, say)


def _paired(result: ChangeResult, say: Language) -> TextTable:
    write = scale(result, say)

    # Where groups are compared, the effect size is that of their difference.
    is_alone = "tests" not in result.tables

    def size(row: Any) -> str:
        d = Scale(say, 2)
        return d(row.d_z) + f" {d.interval(row.d_z_low, row.d_z_high)}" * math.isfinite(row.d_z)

    def with_sd(mean: float, sd: float) -> str:
        return write(mean) if math.isnan(sd) else f"{write(mean)} ({write(sd)})"

    rows = [
        [
            group_name(row.group, say),
            str(row.n),
            with_sd(row.mean_before, row.sd_before),
            with_sd(row.mean_after, row.sd_after),
            write.signed(row.estimate),
            write.interval(row.conf_low, row.conf_high),
            *t_cells(row, say),
            *is_alone * [size(row)],
        ]
        for row in result.tables["paired"].itertuples()
    ]
    header = [say("Group"), "n", *span(result).values(), say("Change")]
    return TextTable(
        "paired",
        say("Change in {outcome} from {before} to {after}", **fields(result)),
        [*header, say("95% CI"), "t", "df", "p", *is_alone * ["d"]],
        rows,
        say(
            "Means, with SD in brackets, of the subjects measured at both times. Change is {after} "
            "minus {before}. The interval and p come from the paired t test.",
            **fields(result),
        ),
        main=True,
    ).with_notes(say("The effect size d is the mean change over the SD of the changes.") * is_alone)


def _ancova_note(result: ChangeResult, say: Language) -> str:
    if "ancova" not in result.tables:
        return ""
    return say("The ANCOVA is adjusted for {terms}.", terms=adjusted_for(result, say))


def _overall_note(result: ChangeResult, say: Language) -> str:
    """The test that the headline quotes."""
    test = main_test(result.tables["tests"])
    return f"{say(_TESTS[test.test])}: {f_text(test, say)}."


def _pairs(result: ChangeResult, say: Language) -> TextTable:
    notes = [_ancova_note(result, say) or say("Welch's t tests."), _overall_note(result, say)]
    return pairs_table(result, scale(result, say), span(result), notes, main=True)


def _differences(result: ChangeResult, say: Language) -> TextTable:
    write, differences = scale(result, say), result.tables["differences"]
    rows = [
        [
            pair_name(result.settings, row.group, row.reference),
            say(name),
            *difference_cells(row, write, holm=False),
        ]
        for method, name in _METHODS.items()
        for row in differences[differences["method"] == method].itertuples()
    ]
    notes = [
        _ancova_note(result, say),
        say("In each row, the interval and p come from the same t test."),
        size_note(say),
    ]
    if differences["group"].nunique() > 1:
        notes += [
            say("They are not corrected for the number of comparisons."),
            _overall_note(result, say),
        ]
    header = [say("Groups"), say("Method"), *difference_header(say, holm=False)]
    title = say(
        "Differences between groups in the change in {outcome} from {before} to {after}",
        **fields(result),
    )
    return TextTable("differences", title, header, rows, text_columns=2, main=True).with_notes(
        *notes
    )


def _effect_sizes(result: ChangeResult, say: Language) -> TextTable:
    write = scale(result, say)
    rows = [
        [
            group_name(row.group, say),
            say.percent(row.change_percent, 1, signed=True),
            write(row.sd_change),
            say.number(row.d_z, 2),
            interval(row.d_z_low, row.d_z_high, say, Scale(say, 2)),
            *(say.number(size, 2) for size in (row.hedges_g_z, row.d_av, row.d_baseline)),
        ]
        for row in result.tables["paired"].itertuples()
    ]
    header = [say("Group"), say("Change"), say("SD of change"), "d", say("95% CI"), "g"]
    note = say(
        "d is the mean change over the SD of the changes, with its interval from the noncentral t "
        "distribution; g is d with Hedges's correction. The last two columns divide by the root "
        "of the mean variance at the two times, and by the SD at the first."
    )
    header += [say("d, average"), say("d, baseline")]
    return TextTable(
        "effect_sizes", say("Size of the change in {outcome}", **fields(result)), header, rows, note
    )


def _tests(result: ChangeResult, say: Language) -> TextTable:
    tests = {test.test: test for test in result.tables["tests"].itertuples()}
    rows = [[say(name), *f_cells(tests[key], say)] for key, name in _TESTS.items() if key in tests]
    header = [say("Test"), "df", "F", "p"]
    title = say("Tests between groups of the change in {outcome}", **fields(result))
    return TextTable("tests", title, header, rows, _ancova_note(result, say))


def _ancova(result: ChangeResult, say: Language) -> TextTable:
    first, *others = result.tables["adjusted_means"]["group"]
    terms = [
        say("Intercept"),
        say("Baseline ({before})", **fields(result)),
        *(say("{level} vs {reference}", level=group, reference=first) for group in others),
    ]
    rows = [
        [name, *term_cells(row, result.settings, result.settings.outcome * (row.Index == 1), say)]
        for name, row in zip(terms, result.tables["ancova"].itertuples(), strict=False)
    ]
    rows += covariate_rows(result, say)
    title = say("ANCOVA of {outcome} at {after}", **fields(result))
    return TextTable("ancova", title, term_header(say), rows)


def _adjusted_means(result: ChangeResult, say: Language) -> TextTable:
    write, means = scale(result, say), result.tables["adjusted_means"]
    rows = [
        [m.group, write(m.estimate), write(m.std_error), write.interval(m.conf_low, m.conf_high)]
        for m in means.itertuples()
    ]
    return TextTable(
        "adjusted_means",
        say("Adjusted means of {outcome} at {after}", **fields(result)),
        [say("Group"), say("Mean"), "SE", say("95% CI")],
        rows,
        say(
            "What the ANCOVA expects from the mean baseline, {baseline}.",
            baseline=write(means["at_before"].iloc[0]),
        ),
    )


def _subjects(result: ChangeResult, say: Language) -> TextTable:
    settings, write = result.settings, scale(result, say)
    grouped = settings.group is not None
    # In the order of the ids, the list would give away whom each of the appendix's codes means.
    changes = result.tables["changes"].sort_values(
        ["group", "change", "before", "after", "subject"]
    )
    rows = [
        [
            row.subject,
            *([row.group if isinstance(row.group, str) else ""] if grouped else []),
            write(row.before),
            write(row.after),
            write.signed(row.change),
            say.percent(row.change_percent, 1, signed=True),
        ]
        for row in changes.itertuples()
    ]
    header = [say("Subject"), *([say("Group")] if grouped else []), *span(result).values()]
    title = say("Each subject's change in {outcome}", outcome=label(settings, settings.outcome))
    header += [say("Change"), say("Relative")]
    return TextTable("changes", title, header, rows, text_columns=1 + grouped)
