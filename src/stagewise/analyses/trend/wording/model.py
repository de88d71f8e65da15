"""Which mixed model ran, and why: for the methods, and under each table."""

from collections.abc import Iterator

from stagewise.analyses.trend.wording import levels
from stagewise.analyses.trend.wording.levels import Trend
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.covariates import adjustment_method, adjustment_note
from stagewise.text.models.names import label
from stagewise.text.models.pairs import pairs_method, several_pairs
from stagewise.text.models.references import (
    BELL,
    GREENHOUSE,
    HOLM,
    HUYNH,
    KENWARD,
    KUZNETSOVA,
    SATTERTHWAITE,
)

_REFERENCES = {
    "unstructured": [KENWARD],
    "robust": [BELL, HUYNH],
    "random_intercept": [SATTERTHWAITE, KUZNETSOVA],
}


def covariance(result: Trend) -> str:
    return str(result.tables["mixed_model"].covariance[0])


def is_checked_by_anova(result: Trend) -> bool:
    """Whether the corrected ANOVA is quoted: only the random intercept needs the check."""
    return covariance(result) == "random_intercept" and "sphericity" in result.tables


def references(result: Trend) -> list[str]:
    return [
        *_REFERENCES[covariance(result)],
        *is_checked_by_anova(result) * [GREENHOUSE],
        *several_pairs(result) * [HOLM],
        *imputation.references(result),
    ]


def table_notes(result: Trend, say: Language) -> list[str]:
    names = {
        "unstructured": say("Mixed model with an unstructured covariance and Kenward–Roger df."),
        "robust": say("Mixed model with cluster-robust (CR2) standard errors."),
        "random_intercept": say("Mixed model with a random intercept and Satterthwaite's df."),
    }
    return [
        names[covariance(result)],
        adjustment_note(result, say),
        imputation.table_note(result, say),
    ]


def why_robust(result: Trend, say: Language) -> Iterator[str]:
    model = result.tables["mixed_model"].iloc[0]
    if model.covariance != "robust":
        return
    if model.n_complete < model.n_needed:
        yield say(
            "An unstructured covariance would need {needed} subjects with a value at every level, "
            "and these data have {n}, so cluster-robust (CR2) standard errors take its place.",
            needed=int(model.n_needed),
            n=int(model.n_complete),
        )
    else:
        yield say(
            "An unstructured covariance could not be estimated from these data, so cluster-robust "
            "(CR2) standard errors take its place."
        )


def methods(result: Trend, say: Language) -> Iterator[str]:
    settings = result.settings
    outcome, predictor = label(settings, settings.outcome), label(settings, settings.predictor)
    if result.tables["levels"].group.nunique() > 1:
        yield say(
            "A linear mixed model of {outcome} had fixed effects of {predictor} (as categories), "
            "{group} and their interaction.",
            outcome=outcome,
            predictor=predictor,
            group=label(settings, str(settings.group)),
        )
    else:
        yield say(
            "A linear mixed model of {outcome} had a fixed effect of {predictor} (as categories).",
            outcome=outcome,
            predictor=predictor,
        )
    yield from adjustment_method(result, say)
    yield say(
        "It was fitted by REML to all available values, taking missed visits as missing at random."
    )
    yield _inference(result, outcome, say)
    yield pairs_method(result, say)
    yield from imputation.methods(result, outcome, say)
    if is_checked_by_anova(result):
        yield say(
            "As a check, subjects with all values also entered a repeated-measures ANOVA, with "
            "Mauchly's test of sphericity and the correction of Greenhouse and Geisser (1959)."
        )
    yield levels.scores_method(result, say)


def _inference(result: Trend, outcome: str, say: Language) -> str:
    if covariance(result) == "unstructured":
        return say(
            "The covariance within subjects was unstructured, and type III tests and 95% intervals "
            "follow Kenward and Roger (1997), in the linear variant."
        )
    if covariance(result) == "random_intercept":
        return say(
            "Each subject had a random intercept, and type III tests and 95% intervals use "
            "Satterthwaite's (1946) degrees of freedom, as described by Kuznetsova et al. (2017)."
        )
    return say(
        "The data on {outcome} could not support an unstructured covariance, so compound symmetry "
        "served as a working model, with cluster-robust (CR2) standard errors and the degrees of "
        "freedom of Bell and McCaffrey (2002); tests of several contrasts sum their squares, with "
        "degrees of freedom corrected after Huynh and Feldt (1976).",
        outcome=outcome,
    )
