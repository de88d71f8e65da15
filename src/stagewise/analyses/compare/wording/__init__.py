"""A comparison in words."""

from collections.abc import Iterator

from stagewise.analyses.compare.compute import CompareResult
from stagewise.analyses.compare.wording.headline import headline
from stagewise.analyses.compare.wording.messages import MESSAGES as MESSAGES
from stagewise.analyses.compare.wording.methods import TESTS, methods, references
from stagewise.analyses.compare.wording.tables import tables
from stagewise.analyses.compare.wording.terms import Wording
from stagewise.text.language import Language
from stagewise.text.models.covariates import adjustment_note, covariate_names, covariates_note
from stagewise.text.models.names import capitalised
from stagewise.text.prose import Prose


def describe(result: CompareResult, say: Language) -> Prose:
    words = Wording(result, say)
    title = say("{outcome} by {factors}", outcome=words.outcome, factors=words.names(words.factors))
    return Prose(
        result.settings.title or capitalised(title),
        " ".join(filter(None, [headline(words), adjustment_note(result, say)])),
        [" ".join(filter(None, _details(words)))],
        list(tables(words)),
        " ".join(methods(words)),
        references(words),
    )


def _details(words: Wording) -> Iterator[str]:
    say, model = words.say, words.model
    if words.is_counted or model.n_complete == model.n:
        yield say("Subjects analysed: {n}.", n=model.n)
    else:
        yield say(
            "Subjects analysed: {n}, of whom {complete} had every value. The others' values count "
            "too, assuming that what is missing is missing at random.",
            n=model.n,
            complete=model.n_complete,
        )
    # Several effects have their table.
    if len(words.factors) == 1:
        ((term, effect),) = words.effects.items()
        name = say(TESTS[model.method]) if words.is_counted else capitalised(words.term(term))
        yield f"{name}: {words.sized_test(effect)}."
        yield covariates_note(words.result, say)
    if "rank_test" in words.result.tables:
        (row,) = words.result.tables["rank_test"].itertuples()
        yield f"{say(TESTS[row.test])} (n = {row.n}): {say.p_is(row.p_value)}."
        if names := covariate_names(words.result):
            yield say("This rank test does not allow for {covariates}.", covariates=say.join(names))
