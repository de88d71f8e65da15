"""Test-retest reliability, in words."""

import math
from typing import Any

from stagewise.analyses.reliability.settings import ReliabilitySettings
from stagewise.messages import translatable
from stagewise.result import Result
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.caveats import has_finding, with_caveats
from stagewise.text.models.names import difference_in, label, sorted_ids, time_name, titled_with
from stagewise.text.models.references import BLAND_ALTMAN, HOPKINS, SHROUT
from stagewise.text.models.scales import Scale, interval, scale_for
from stagewise.text.models.significance import f_cells, f_text
from stagewise.text.prose import Prose, TextTable

ReliabilityResult = Result[ReliabilitySettings]

MESSAGES = {
    "too_few_retested": translatable(
        "Reliability needs at least two subjects with a value in every trial ({trials}), "
        "and the data have {n}."
    ),
    "copied_trial": translatable(
        "The trials '{first}' and '{second}' are identical, or differ by the same amount for every "
        "subject, so there is no error to estimate. Check that one was not copied from the other."
    ),
    "subjects_alike": translatable(
        "Every subject has the same mean over the trials, so there are no differences between "
        "subjects to be reliable about. Check the `outcome` column."
    ),
    "gross_outlier": translatable(
        "Subject {subject} differs between the trials far more than anyone else, with {value} at "
        "'{time}'. Until this is settled, the analysis does not judge athletes' changes. Correct "
        "the value or, if it is right, add `checked: [{typed}]`."
    ),
    "missed_trial": translatable("Left out, with a trial missing: {subjects}."),
    "few_retested": translatable("With only {n} subjects, the error is known only roughly."),
    "no_cv": translatable(
        "Some values are 0 or less, so the error cannot be given as a percentage."
    ),
    "trials_differ": translatable(
        "The trials' means differ ({p}), as they do with learning, fatigue or drift. The typical "
        "error and ICC(3,1) leave that shift out; ICC(2,1) counts it."
    ),
    "proportional_bias": translatable(
        "The difference between '{first}' and '{second}' changes with the size of the value ({p}), "
        "so one bias does not hold for all subjects."
    ),
    "error_grows": translatable(
        "Larger values differ more between '{first}' and '{second}' ({p}). Judge a change in "
        "percent, not by the limits of agreement."
    ),
}


def scale(result: ReliabilityResult, say: Language) -> Scale:
    return scale_for(result.tables["summary"]["typical_error"].iloc[0], say, result.settings.form)


def trial_name(result: ReliabilityResult, trial: str) -> str:
    return time_name(result.settings, result.settings.time, trial)


def describe(result: ReliabilityResult, say: Language) -> Prose:
    settings, summary = result.settings, result.tables["summary"].iloc[0]
    outcome, write = label(settings, settings.outcome), scale(result, say)
    measure = difference_in(settings, settings.outcome, say)
    headline = say(
        "From one trial to the next, the typical error of {outcome} was {error}. A change in one "
        "person must exceed {change} to stand out from this variation with 95% confidence.",
        outcome=measure.name,
        error=_error(summary, result, say),
        change=measure.of(write(summary["smallest_detectable_change"])),
    )
    if has_finding(result, "trials_differ"):
        headline += " " + say(
            "This leaves out a shift in the mean that was seen between the trials."
        )
    if "without_outliers" in result.tables:
        headline = _with_and_without(result, say)
    methods = say(
        "The reliability of {outcome} was estimated from a two-way analysis of variance of "
        "subjects by trials ({trials}), in the subjects with every trial. Intraclass correlations "
        "are numbered as by Shrout and Fleiss (1979). The typical error is the root of the "
        "residual mean square, with a chi-square interval; the coefficient of variation is the "
        "same for log-transformed values, turned back into a percentage (Hopkins, 2000). The "
        "smallest detectable change is 1.96 × √2 typical errors. Consecutive trials were compared "
        "by 95% limits of agreement (Bland & Altman, 1999).",
        outcome=outcome,
        trials=say.join(result.tables["trials"]["trial"]),
    )
    tables = [table(result, say) for table in (_summary, _agreement, _trials, _correlations)]
    return Prose(
        title=settings.title or say("Reliability of {outcome}", outcome=outcome),
        headline=with_caveats(headline, result, say),
        paragraphs=[_correlation_paragraph(result, say), _agreement_paragraph(result, say)],
        tables=titled_with(outcome, tables, say),
        methods=methods,
        references=[BLAND_ALTMAN, HOPKINS, SHROUT],
    )


def _error(summary: Any, result: ReliabilityResult, say: Language) -> str:
    measure = difference_in(result.settings, result.settings.outcome, say)
    write = scale_for(summary["typical_error"], say, result.settings.form)
    error = measure.of(write(summary["typical_error"]))
    if math.isnan(summary["cv_percent"]):
        return error
    return f"{error} ({say.percent(summary['cv_percent'], 1)})"


def _with_and_without(result: ReliabilityResult, say: Language) -> str:
    who = [str(f.details["subject"]) for f in result.findings if f.code == "gross_outlier"]
    return say(
        "The typical error of {outcome} is in doubt. It is {error} with everyone, but {without} "
        "without {subjects}, whose trials differ far more than anyone else's.",
        outcome=difference_in(result.settings, result.settings.outcome, say).name,
        error=_error(result.tables["summary"].iloc[0], result, say),
        without=_error(result.tables["without_outliers"].iloc[0], result, say),
        subjects=say.join(sorted_ids(who)),
    )


def _correlation_paragraph(result: ReliabilityResult, say: Language) -> str:
    icc = result.tables["icc"].set_index("type").loc["ICC(2,1)"]
    text = say(
        "{n} subjects completed every trial ({trials}). Their agreement, ICC(2,1), was {icc}, "
        "95% CI {interval}. An ICC is the share of all variation that lies between subjects, so "
        "it will be lower in a more even group.",
        n=int(result.tables["summary"]["n"].iloc[0]),
        trials=say.join(result.tables["trials"]["trial"]),
        icc=say.bounded(icc["estimate"]),
        interval=interval(icc["conf_low"], icc["conf_high"], say, say.bounded),
    )
    if icc["estimate"] < 0:
        text += " " + say(
            "Read a negative estimate as zero: these trials did not tell the subjects apart."
        )
    return text


def _agreement_paragraph(result: ReliabilityResult, say: Language) -> str:
    settings = result.settings
    write, shift = scale(result, say), result.tables["anova"].set_index("term").loc["trials"]
    measure = difference_in(settings, settings.outcome, say)
    test = f_text(shift, say)
    sentences = [
        say("The mean shifted between trials, {test}.", test=test)
        if shift["p_value"] < ALPHA
        else say("There was no evidence of a shift in the mean between trials, {test}.", test=test)
    ]
    sentences += [
        say(
            "From {first} to {second} the mean difference was {bias}, and about 95% of "
            "differences are expected between {lower} and {upper}.",
            first=trial_name(result, pair.first),
            second=trial_name(result, pair.second),
            bias=measure.of(write.signed(pair.bias)),
            lower=measure.of(write.signed(pair.lower_limit)),
            upper=measure.of(write.signed(pair.upper_limit)),
        )
        for pair in result.tables["agreement"].head(3).itertuples()
    ]
    return " ".join(sentences)


def _summary(result: ReliabilityResult, say: Language) -> TextTable:
    summary, icc = result.tables["summary"].iloc[0], result.tables["icc"].set_index("type")
    rows = [
        [name, write(summary[key]), write.interval(summary[f"{key}_low"], summary[f"{key}_high"])]
        for name, key, write in [
            (say("Typical error"), "typical_error", scale(result, say)),
            (say("Coefficient of variation (%)"), "cv_percent", Scale(say, 1)),
            (say("Smallest detectable change"), "smallest_detectable_change", scale(result, say)),
        ]
    ]
    for name, form in [
        (say("Agreement, ICC(2,1)"), icc.loc["ICC(2,1)"]),
        (say("Consistency, ICC(3,1)"), icc.loc["ICC(3,1)"]),
    ]:
        limits = interval(form["conf_low"], form["conf_high"], say, say.bounded)
        rows.append([name, say.bounded(form["estimate"]), limits])
    note = say(
        "N = {n}. The typical error is the SD of one person's repeated values, apart from any "
        "shift common to all. The coefficient of variation comes from logarithms.",
        n=int(summary["n"]),
    )
    title = say("Reliability of {outcome}", outcome=label(result.settings, result.settings.outcome))
    header = [say("Measure"), say("Estimate"), say("95% CI")]
    return TextTable("summary", title, header, rows, note, main=True)


def _agreement(result: ReliabilityResult, say: Language) -> TextTable:
    write = scale(result, say)
    rows = [
        [
            " − ".join(trial_name(result, pair[end]) for end in ("second", "first"))
            if key == "bias"
            else "",
            name,
            write.signed(pair[key]),
            write.interval(pair[f"{key}_low"], pair[f"{key}_high"]),
            say.p(pair["bias_p"]) if key == "bias" else "",
        ]
        for pair in result.tables["agreement"].to_dict("records")
        for key, name in [
            ("bias", say("Bias")),
            ("lower_limit", say("Lower limit")),
            ("upper_limit", say("Upper limit")),
        ]
    ]
    note = say(
        "The bias is the mean difference, with its paired t test. The limits lie 1.96 SD of the "
        "differences to either side."
    )
    header = [say("Trials"), say("Measure"), say("Estimate"), say("95% CI"), "p"]
    return TextTable("agreement", say("Limits of agreement"), header, rows, note, text_columns=2)


def _trials(result: ReliabilityResult, say: Language) -> TextTable:
    write, trials = scale(result, say), result.tables["trials"]
    rows = [[t.trial, str(t.n), write(t.mean), write(t.sd)] for t in trials.itertuples()]
    return TextTable("trials", say("The trials"), [say("Trial"), "n", say("Mean"), "SD"], rows)


def _correlations(result: ReliabilityResult, say: Language) -> TextTable:
    rows = [
        [
            form.type,
            say.bounded(form.estimate, 3),
            interval(form.conf_low, form.conf_high, say, lambda end: say.bounded(end, 3)),
            *f_cells(form, say),
        ]
        for form in result.tables["icc"].itertuples()
    ]
    note = say(
        "Form 1 ignores which trial is which, form 2 counts shifts between trials as error, and "
        "form 3 leaves them out. Forms ending in k describe the mean of all trials. "
        "F tests an ICC of zero, one-sided."
    )
    header = [say("Form"), "ICC", say("95% CI"), "df", "F", "p"]
    return TextTable("icc", say("Intraclass correlations"), header, rows, note)
