"""A logistic regression in words."""

import math

from stagewise.analyses.logistic.wording.checks import check_sentences, check_tables
from stagewise.analyses.logistic.wording.effects import effect_sentences, headline
from stagewise.analyses.logistic.wording.messages import MESSAGES
from stagewise.analyses.logistic.wording.tables import estimate_tables
from stagewise.analyses.logistic.wording.terms import (
    LogisticResult,
    event_name,
    is_firth,
    is_robust,
)
from stagewise.text.language import Language
from stagewise.text.models.caveats import robust_methods, rows_of_subjects, rows_used, with_caveats
from stagewise.text.models.names import label, titled_with
from stagewise.text.models.references import ALBERT, BOX, DELONG, FIRTH, FOX, HEINZE, PUSTEJOVSKY
from stagewise.text.models.scales import interval
from stagewise.text.models.significance import chi_square_test, f_text
from stagewise.text.prose import Prose

__all__ = ["MESSAGES", "describe"]


def describe(result: LogisticResult, say: Language) -> Prose:
    paragraphs = [
        " ".join(effect_sentences(result, say)),
        _model_paragraph(result, say),
        " ".join(check_sentences(result, say)),
    ]
    tables = [*estimate_tables(result, say), *check_tables(result, say)]
    methods, references = _methods(result, say)
    return Prose(
        title=result.settings.title or say("Odds of {event}", event=event_name(result, say)),
        headline=with_caveats(headline(result, say), result, say),
        paragraphs=[paragraph for paragraph in paragraphs if paragraph],
        tables=titled_with(event_name(result, say), tables, say),
        methods=methods,
        references=references,
    )


def _model_paragraph(result: LogisticResult, say: Language) -> str:
    fit = result.tables["fit"].iloc[0]
    settings, rows = result.settings, fit["n_rows"] - fit["n_dropped"]
    sentences = [rows_used(rows, result.tables["dropped"], settings, say)]
    if settings.counts:
        sentences.append(say("They stand for {n} cases.", n=fit["n_used"]))
    if is_robust(result):
        sentences.append(rows_of_subjects(fit["n_subjects"], say))
        test = f_text(fit.rename({"lr_df": "df"}), say)
    else:
        test = chi_square_test(fit["statistic"], fit["lr_df"], fit["p_value"], say)
    sentences += [
        say(
            "The event, {event}, occurred in {n} of the {used} ({percent}).",
            event=event_name(result, say),
            n=fit["n_events"],
            used=fit["n_used"],
            percent=say.percent(fit["event_percent"], 1),
        ),
        say("Against a model with no predictor, {test}.", test=test),
    ]
    auc = say.bounded(fit["auc"])
    if not math.isnan(fit["auc_low"]):
        limits = interval(fit["auc_low"], fit["auc_high"], say, say.bounded)
        auc = say("{estimate}, 95% CI {interval}", estimate=auc, interval=limits)
    ranking = say(
        "The area under the ROC curve was {auc}, where a half is chance and 1 is perfect ranking; "
        "it is likely to be lower in new data.",
        auc=auc,
    )
    return " ".join([*sentences, ranking])


def _methods(result: LogisticResult, say: Language) -> tuple[str, list[str]]:
    terms = result.tables["coefficients"]
    names = [label(result.settings, name) for name in terms["predictor"].dropna().unique()]
    sentences = [
        say(
            "The probability of {event} was modelled by logistic regression on {predictors}, "
            "using the rows complete in these columns.",
            event=event_name(result, say),
            predictors=say.join(names, most=len(names)),
        )
    ]
    references = [DELONG]
    levels = terms.dropna(subset="reference").drop_duplicates("predictor")
    if firsts := [
        f"{label(result.settings, term.predictor)} = {term.reference}"
        for term in levels.itertuples()
    ]:
        text = say.join(firsts, most=len(firsts))
        sentences.append(say("Categories were compared with the reference {levels}.", levels=text))
    if is_firth(result):
        text = say(
            "The data were separated or nearly so (Albert & Anderson, 1984), so the "
            "model was fitted by Firth's (1993) penalised likelihood, whose profile gave the "
            "tests and 95% intervals (Heinze & Schemper, 2002)."
        )
        references += [ALBERT, FIRTH, HEINZE]
    elif is_robust(result):
        text = robust_methods(say)
        references.append(PUSTEJOVSKY)
    else:
        text = say(
            "The data were not separated, and the model was fitted by maximum likelihood, with "
            "likelihood-ratio tests and 95% profile-likelihood intervals."
        )
    sentences.append(text)
    linearity = result.tables["linearity"]
    tested = set(linearity["check"][linearity["status"] == "ok"])
    if "box_tidwell" in tested:
        text = say(
            "Linearity of the logit was tested by adding x·ln x to the model, one predictor at a "
            "time (Box & Tidwell, 1962)."
        )
        sentences.append(text)
        references.append(BOX)
    if "next_power" in tested:
        text = say(
            "For a predictor with values of 0 or less, linearity of the logit was tested by "
            "adding its next power."
        )
        sentences.append(text)
    if len(result.tables["collinearity"]):
        text = say(
            "Collinearity was measured by generalised variance inflation factors "
            "(Fox & Monette, 1992)."
        )
        sentences.append(text)
        references.append(FOX)
    text = say(
        "Influence was measured by Cook's distance, and discrimination by the area under the ROC "
        "curve in the same data (DeLong et al., 1988)."
    )
    return " ".join([*sentences, text]), sorted(references)
