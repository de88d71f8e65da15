"""The tests by predictor and the checks of a logistic model's assumptions, as tables and prose."""

from collections.abc import Iterator

from stagewise.analyses.logistic.wording.terms import LogisticResult, is_firth, is_robust
from stagewise.messages import translatable
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, label
from stagewise.text.models.significance import f_cells
from stagewise.text.prose import TextTable

_CHECKS = {"box_tidwell": translatable("Box–Tidwell"), "next_power": translatable("Next power")}
_NOT_TESTED = {
    "not_positive": translatable("Box–Tidwell is undefined for values of 0 or less"),
    "two_values": translatable("None needed for two values"),
    "few_events": translatable("None: one outcome is too rare"),
    "aliased": translatable("None: the model already fits every value"),
}
_ROWS_SHOWN = 5


def check_tables(result: LogisticResult, say: Language) -> Iterator[TextTable]:
    yield _predictor_tests(result, say)
    if len(result.tables["linearity"]) and not is_firth(result):
        yield _linearity(result, say)
    if len(result.tables["collinearity"]):
        yield _collinearity(result, say)
    yield _influence(result, say)


def _predictor_tests(result: LogisticResult, say: Language) -> TextTable:
    fit = result.tables["fit"].iloc[0]
    tests = [(say("Whole model"), fit.rename({"lr_df": "df"}))]
    for _, test in result.tables["predictor_tests"].iterrows():
        name = capitalised(label(result.settings, test.predictor))
        name = (
            say("{predictor} with its powers or products", predictor=name)
            if test.with_powers
            else name
        )
        tests.append((name, test))
    if is_robust(result):
        title, header = say("Cluster-robust tests"), ["df", "F", "p"]
        rows, note = [[name, *f_cells(test, say)] for name, test in tests], ""
    else:
        title = (
            say("Penalised likelihood-ratio tests")
            if is_firth(result)
            else say("Likelihood-ratio tests")
        )
        header = ["χ²", "df", "p"]
        rows = [
            [name, say.number(t.statistic, 2), str(t.df), say.p(t.p_value)] for name, t in tests
        ]
        note = say("Each test compares the whole model with one that lacks this, on the same rows.")
    # Only a predictor of several terms has a test that the coefficients do not show.
    needed = len(tests) > 2 and int(result.tables["predictor_tests"]["df"].max()) > 1
    return TextTable("predictor_tests", title, [say("Predictor"), *header], rows, note, main=needed)


def _linearity(result: LogisticResult, say: Language) -> TextTable:
    robust = is_robust(result)
    rows = [
        [
            label(result.settings, check.predictor),
            say(_NOT_TESTED.get(check.status) or _CHECKS[check.check]),
            say.number(check.z if robust else check.lr_chisq, 2),
            say.p(check.p_value),
        ]
        for check in result.tables["linearity"].itertuples()
    ]
    note = say(
        "Tests of one term added to the whole model, one predictor at a time: x·ln x for "
        "Box–Tidwell, else the next power of x. No row is dropped."
    )
    header = [say("Predictor"), say("Check"), "t" if robust else "χ²", "p"]
    return TextTable("linearity", say("Linearity of the logit"), header, rows, note, text_columns=2)


def _inflation(result: LogisticResult) -> str:
    """The column by which the analysis judged collinearity."""
    return "design_gvif" if is_firth(result) else "gvif"


def _collinearity(result: LogisticResult, say: Language) -> TextTable:
    column = _inflation(result)
    rows = [
        [
            label(result.settings, row["predictor"]),
            say.number(row[column], 2),
            str(row["df"]),
            say.number(row[f"{column}_adjusted"], 2),
        ]
        for row in result.tables["collinearity"].to_dict("records")
    ]
    note = say(
        "GVIF is the generalised variance inflation factor, as R's car package computes it. "
        "The adjusted value is its root of order 2·df, by which collinearity widens an interval."
    )
    if is_firth(result):
        note += " " + say("As the data are separated, it is that of the unweighted predictors.")
    header = [say("Predictor"), "GVIF", "df", say("Adjusted")]
    return TextTable("collinearity", say("Collinearity of the predictors"), header, rows, note)


def _influence(result: LogisticResult, say: Language) -> TextTable:
    fit = result.tables["fit"].iloc[0]
    rows = list(result.tables["influence"].head(_ROWS_SHOWN).itertuples())
    words = {
        say("Rank"): [str(row.rank) for row in rows],
        say("Row"): [row.source for row in rows],
        say("Outcome"): [fit["event"] if row.event else fit["non_event"] for row in rows],
    }
    numbers = {
        say("Probability"): [say.bounded(row.probability) for row in rows],
        say("Leverage"): [say.bounded(row.leverage, 3) for row in rows],
        say("Cook's distance"): [say.estimate(row.cooks_distance) for row in rows],
    }
    note = say("The probability is that of the event, as fitted. All these rows stay in the model.")
    title = say("The most influential rows")
    return TextTable.of_columns("influence", title, words, numbers).with_notes(note)


def check_sentences(result: LogisticResult, say: Language) -> Iterator[str]:
    """What was checked. The findings say what is amiss."""
    linearity, inflation = result.tables["linearity"], result.tables["collinearity"]

    def names(predictors: list[str]) -> str:
        return say.join(label(result.settings, name) for name in predictors)

    if straight := list(linearity["predictor"][linearity["p_value"] >= ALPHA]):
        yield say(
            "There was no evidence against the fitted shape of the log-odds in {predictors}.",
            predictors=names(straight),
        )
    if undefined := list(linearity["predictor"][linearity["status"] == "not_positive"]):
        yield say(
            "The Box–Tidwell test is undefined for {predictors}, where some values are 0 or less, "
            "so an added power was tested in its place.",
            predictors=names(undefined),
        )
    if len(linearity) and is_firth(result):
        yield say("The linearity of the logit is not tested in separated data.")
    if (linearity["status"] == "few_events").any():
        yield say("One outcome is too rare to test the linearity of the logit.")
    if len(inflation):
        largest = say.number(inflation[_inflation(result)].max(), 2)
        yield say("The largest variance inflation factor was {gvif}.", gvif=largest)
    distance = say.estimate(result.tables["influence"]["cooks_distance"].max())
    yield say("The largest Cook's distance was {distance}.", distance=distance)
