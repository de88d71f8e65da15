"""The tables of a repeated-measures trend."""

from collections.abc import Iterator
from typing import Any

from stagewise.wording.language import Language
from stagewise.wording.models.changes import named_group
from stagewise.wording.models.common import Scale, degrees, in_order, label, time_name
from stagewise.wording.models.regression import degree_name, f_cells, scale_for
from stagewise.wording.models.trend import levels
from stagewise.wording.models.trend.levels import MOST_IN_SUMMARY, Trend
from stagewise.wording.prose import TextTable

_MOST_NAMED = 200


def outcome_scale(result: Trend, say: Language) -> Scale:
    """Changes are small beside the spread of subjects, so the scatter within them sets digits."""
    return scale_for(3 * result.tables["mixed_model"].residual_sd[0], say)


def text_tables(result: Trend, say: Language) -> Iterator[TextTable]:
    writer, tables = _Writer(result, say), result.tables
    curved = len(writer.names) > 2
    yield writer.changes()
    yield writer.means()
    yield writer.mixed_tests()
    yield writer.mixed_coefficients()
    if curved and "mixed_components" in tables:
        yield writer.components(
            "mixed_components",
            say("Polynomial components in the mixed model"),
            say("Satterthwaite's degrees of freedom. Groups count equally."),
        )
    if "anova" in tables:
        yield writer.anova()
    if curved and "components" in tables:
        yield writer.components(
            "components",
            say("Polynomial components in the ANOVA"),
            say(
                "Each component is tested against its own error, which does not assume "
                "sphericity. Groups count equally."
            ),
        )
    if curved:
        title = say("Weights of the components")
        yield levels.weights_table(tables["weights"], writer.names, "weights", title, say)
    if not tables["subjects"].in_anova.all():
        yield writer.incomplete_subjects()


class _Writer:
    def __init__(self, result: Trend, say: Language) -> None:
        self.settings = settings = result.settings
        self.tables, self.say = result.tables, say
        self.names, self.value = levels.level_names(result, say), outcome_scale(result, say)
        self.first = time_name(settings, settings.predictor, self.names[min(self.names)])
        self.outcome = label(settings, settings.outcome)
        self.time, group = (
            label(settings, settings.predictor),
            label(settings, settings.group or ""),
        )
        self.terms = {"group": group, "time": self.time, "group:time": f"{group} × {self.time}"}
        self.grouped = self.tables["levels"].group.nunique() > 1

    def _by_group(self, cells: list[str], group: str) -> list[str]:
        return [group, *cells] if self.grouped else cells

    def _estimate(self, row: Any, *, signed: bool = False) -> list[str]:
        interval = self.value.interval(row.conf_low, row.conf_high)
        return [(self.value.signed if signed else self.value)(row.estimate), interval]

    def _t_test(self, row: Any) -> list[str]:
        say = self.say
        return [say.number(row.statistic, 2), degrees(row.df, say), say.p(row.p_value)]

    def changes(self) -> TextTable:
        say, changes = self.say, self.tables["changes"]
        rows = [
            self._by_group(
                [
                    self.names[row.score],
                    *self._estimate(row, signed=True),
                    say.percent(row.percent, 1, signed=True),
                    *self._t_test(row),
                ],
                "" if index else row.group or say("Average"),
            )
            for _, group in changes.groupby("group", sort=False)
            for index, row in enumerate(group.itertuples())
        ]
        header = [self.time, say("Change"), say("95% CI"), say("Relative"), "t", "df", "p"]
        return TextTable(
            "changes",
            say("Change in {outcome} since {first}", outcome=self.outcome, first=self.first),
            self._by_group(header, self.terms["group"]),
            rows,
            say(
                "Estimates from the mixed model, with Satterthwaite's degrees of freedom. The p "
                "values are not adjusted for multiple comparisons."
            ),
            text_columns=1 + self.grouped,
            main=len(rows) <= MOST_IN_SUMMARY,
        )

    def means(self) -> TextTable:
        say, value, first = self.say, self.value, min(self.names)
        pairs = zip(
            self.tables["levels"].itertuples(), self.tables["mixed_means"].itertuples(), strict=True
        )
        header = [self.time, "n", "M", "SD", say("Model mean"), say("95% CI")]
        return TextTable(
            "levels",
            say("Means of {outcome} at each level", outcome=self.outcome),
            self._by_group(header, self.terms["group"]),
            [
                self._by_group(
                    [
                        self.names[row.score],
                        str(row.n),
                        value(row.mean),
                        value(row.sd),
                        *self._estimate(model),
                    ],
                    row.group if row.score == first else "",
                )
                for row, model in pairs
            ],
            say(
                "M and SD describe the values as measured. The mixed model's mean and its interval "
                "also allow for who missed the visit."
            ),
            text_columns=1 + self.grouped,
        )

    def mixed_tests(self) -> TextTable:
        say, model = self.say, self.tables["mixed_model"].iloc[0]
        return TextTable(
            "mixed_tests",
            say("Tests of the mixed model"),
            [say("Effect"), "df", "F", "p"],
            [
                [self.terms[r.term], *f_cells(r, say)]
                for r in self.tables["mixed_tests"].itertuples()
            ],
            say(
                "Type III tests with Satterthwaite's degrees of freedom, on {n} values from "
                "{subjects} subjects. Between subjects SD = {between}; residual SD = {within}; "
                "REML criterion {criterion}.",
                n=int(model.n),
                subjects=int(model.n_subjects),
                between=self.value(model.subject_sd),
                within=self.value(model.residual_sd),
                criterion=say.number(model.reml_criterion, 1),
            ),
            main=True,
        )

    def mixed_coefficients(self) -> TextTable:
        say, coefficients = self.say, self.tables["mixed_coefficients"]

        def name(term: str, group: str, level: str) -> str:
            group = named_group(self.settings, group)
            level = time_name(self.settings, self.settings.predictor, level)
            names = {"group": group, "time": level, "group:time": f"{group} × {level}"}
            return names.get(term) or say("Intercept")

        rows = []
        for row in coefficients.itertuples():
            estimate, interval = self._estimate(row)
            term = name(row.term, row.group, self.names[row.score])
            rows.append([term, estimate, self.value(row.std_error), interval, *self._t_test(row)])
        reference = [named_group(self.settings, coefficients.group[0])] * self.grouped + [
            self.first
        ]
        return TextTable(
            "mixed_coefficients",
            say("Coefficients of the mixed model"),
            [say("Term"), "B", "SE", say("95% CI"), "t", "df", "p"],
            rows,
            say("Treatment coding, with {levels} as the reference.", levels=say.join(reference)),
        )

    def anova(self) -> TextTable:
        say, anova = self.say, self.tables["anova"]
        corrections = ["gg", "hf"] if "sphericity" in self.tables else []
        note = say(
            "Type III sums of squares, on the {n} subjects with every value.", n=int(anova.n[0])
        )
        if corrections:
            test = self.tables["sphericity"].iloc[0]
            note += " " + say(
                "Mauchly's W = {w}, {p}. GG is Greenhouse–Geisser (ε = {gg}) and HF Huynh–Feldt "
                "(ε = {hf}, taken as at most 1).",
                w=say.bounded(test.mauchly_w),
                p=say.p_is(test.p_value),
                gg=say.number(test.epsilon_gg, 2),
                hf=say.number(test.epsilon_hf, 2),
            )
        return TextTable(
            "anova",
            say("Repeated-measures ANOVA"),
            [say("Effect"), "SS", "df", "F", "p"]
            + [f"p ({name.upper()})" for name in corrections]
            + [say("Partial η²"), say("Generalised η²")],
            [
                [self.terms[row.term], say.estimate(row.sum_sq), *f_cells(row, say)]
                + [say.p(getattr(row, f"p_value_{name}")) for name in corrections]
                + [say.bounded(row.partial_eta_squared), say.bounded(row.generalised_eta_squared)]
                for row in anova.itertuples()
            ],
            note,
        )

    def components(self, key: str, title: str, note: str) -> TextTable:
        say, rows = self.say, []
        for row in self.tables[key].itertuples():
            name = degree_name(row.degree, say)
            if row.term == "time":
                rows.append([name, *self._estimate(row), *f_cells(row, say)])
            else:
                rows.append([f"{name} × {self.terms['group']}", "", "", *f_cells(row, say)])
        header = [say("Component"), say("Contrast"), say("95% CI"), "df", "F", "p"]
        return TextTable(key, title, header, rows, note)

    def incomplete_subjects(self) -> TextTable:
        """By number of values, so that the table stays short in a large squad."""
        say, subjects = self.say, self.tables["subjects"]
        left_out = subjects[~subjects.in_anova].groupby(["in_mixed_model", "n"]).subject
        return TextTable(
            "left_out",
            say("Subjects who are not in the ANOVA"),
            [say("Subjects"), say("In the mixed model"), say("Values")],
            [
                [
                    say.join(in_order(who), _MOST_NAMED),
                    say("yes") if used else say("no"),
                    str(count),
                ]
                for (used, count), who in left_out
            ],
            text_columns=2,
        )
