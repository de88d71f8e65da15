"""What a comparison ran, for a paper's methods."""

from collections.abc import Iterator

from stagewise.analyses.compare.wording.terms import Wording
from stagewise.messages import translatable
from stagewise.text.models import imputation
from stagewise.text.models.covariates import adjustment_sentence
from stagewise.text.models.references import BELL, GREENHOUSE, HOLM, KENWARD, SATTERTHWAITE

TESTS = {
    "mann_whitney": translatable("Mann-Whitney test"),
    "wilcoxon": translatable("Wilcoxon signed-rank test"),
    "kruskal_wallis": translatable("Kruskal-Wallis test"),
    "friedman": translatable("Friedman test"),
    "fisher": translatable("Fisher's exact test"),
    "fisher_simulated": translatable("Fisher's test, from 100,000 simulated tables"),
    "chi_squared": translatable("Pearson's chi-squared test"),
    "mcnemar": translatable("McNemar's exact test"),
    "cochran": translatable("Cochran's Q test"),
}
_MODELS = {
    "welch": translatable("Welch's tests were used, which do not assume equal variances."),
    "anova": translatable("The model was an ANOVA with type III sums of squares."),
    "unstructured": translatable(
        "As some values were missing, a mixed model kept every subject. It had an unstructured "
        "covariance, and the tests of Kenward and Roger (1997)."
    ),
    "random_intercept": translatable(
        "As some values were missing, a mixed model kept every subject. It had a random intercept, "
        "and the degrees of freedom of Satterthwaite (1946)."
    ),
    "robust": translatable(
        "As some values were missing, a mixed model kept every subject. It had compound symmetry, "
        "and the cluster-robust errors of Bell and McCaffrey (2002)."
    ),
}
_SOURCES = {"unstructured": KENWARD, "random_intercept": SATTERTHWAITE, "robust": BELL}


def methods(words: Wording) -> Iterator[str]:
    say, result, method = words.say, words.result, words.model.method
    sides = [
        say("{factor} (within subjects)", factor=words.name(factor))
        if factor.within
        else say("{factor} (between subjects)", factor=words.name(factor))
        for factor in words.factors
    ]
    yield say("We compared {outcome} by {factors}.", outcome=words.outcome, factors=say.join(sides))
    if words.is_counted:
        yield say("Test of the counts: {test}.", test=say(TESTS[method]))
        if result.tables["pairs"]["estimate"].notna().any():
            author = "Bonett & Price" if words.factors[0].within else "Newcombe"
            yield say("Differences between shares have the interval of {author}.", author=author)
    else:
        yield from _model(words)
    if _has_families(words):
        yield say("Pairs were adjusted by the method of Holm (1979), for each factor.")
    if len(words.effects) > 1:
        yield say(
            "The text calls an effect a difference only if it held after Holm's adjustment across "
            "the effects. The table of effects is not adjusted."
        )
    if any(words.claims[term].p_value > row.p_value for term, row in words.effects.items()):
        yield say(
            "Where the smaller groups scattered more, an effect also had to hold with each group's "
            "own variance and Satterthwaite's degrees of freedom."
        )
    if "rank_test" in result.tables:
        name = say(TESTS[result.tables["rank_test"]["test"].iloc[0]])
        yield say("Check by ranks, without any adjustment: {test}.", test=name)
    yield say("Tests were two-sided, at a level of .05.")
    yield from imputation.methods(result, words.outcome, say)


def _model(words: Wording) -> Iterator[str]:
    say, factors = words.say, words.result.tables["factors"]
    if words.model.method == "anova" and factors["within"].any():
        yield say("The model was a repeated-measures ANOVA with type III sums of squares.")
    else:
        yield say(_MODELS[words.model.method])
    yield from adjustment_sentence(words.result, say)
    if words.model.method == "anova" and factors["by_period"].any():
        yield say(
            "The period was a category, fitted within subjects, and the conditions shared one "
            "error. Carry-over was not modelled."
        )
    elif words.model.method == "anova" and factors["within"].any():
        yield say("Each pair within subjects was tested against its own differences.")
    if words.is_corrected:
        yield say("Degrees of freedom were corrected as in Greenhouse and Geisser (1959).")


def _has_families(words: Wording) -> bool:
    return len(words.result.tables["pairs"]) > 1


def references(words: Wording) -> list[str]:
    cited = [
        _SOURCES.get(words.model.method, ""),
        GREENHOUSE * words.is_corrected,
        HOLM * _has_families(words),
    ]
    return [*filter(None, cited), *imputation.references(words.result)]
