"""The tables of a repeated-measures trend."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stagewise.analyses.trend.wording import levels, model, visits
from stagewise.analyses.trend.wording.levels import MOST_IN_SUMMARY, Trend
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.covariates import (
    adjustment_note,
    covariate_rows,
    covariates_note,
    term_header,
)
from stagewise.text.models.mean_change import named_group
from stagewise.text.models.names import capitalised, degree_name, label, sorted_ids, time_name
from stagewise.text.models.pairs import MOST_PAIRS, pairs_table
from stagewise.text.models.scales import Ratios, Scale, scale_for
from stagewise.text.models.significance import f_cells, t_cells
from stagewise.text.prose import TextTable

_MOST_NAMED = 200


def change_scale(result: Trend, say: Language) -> Scale:
    """The digits for changes, set by the scatter within subjects and not that between them."""
    return scale_for(result.tables["mixed_model"].residual_sd[0], say, result.settings.form)


def text_tables(result: Trend, say: Language) -> Iterator[TextTable]:
    writer, tables = _Tables(result, say), result.tables
    curved = len(writer.names) > 2
    notes, outcome = model.table_notes(result, say), writer.outcome
    by_visit = (
        [visits.table(result, writer.value)]
        if 0 < len(tables.get("group_differences", ())) <= _MOST_NAMED
        else []
    )
    # After a baseline, changes between the later visits are a side matter.
    leads = visits.are_the_result(result)
    yield from by_visit * leads
    changes = writer.changes()
    yield replace(changes, main=changes.main and not leads).with_notes(
        *notes, say("The p values are not adjusted for multiple comparisons.")
    )
    yield writer.means()
    yield writer.mixed_tests().with_notes(
        say("Type III tests."), *notes, covariates_note(result, say)
    )
    if 0 < len(tables.get("pairs", ())) <= MOST_PAIRS:
        span = levels.span_to(result, levels.last_changes(result)[0].score, say)
        pairs = pairs_table(result, writer.value, span, notes, main=False)
        yield replace(pairs, repeats=leads)
    yield from by_visit * (not leads)
    yield writer.mixed_coefficients().with_notes(*notes)
    if curved and "mixed_components" in tables:
        title = say("Polynomial components of {outcome}", outcome=outcome)
        table = writer.components("mixed_components", title)
        yield table.with_notes(*notes, say("Groups count equally."))
    if curved:
        title = say("Weights of the components of {outcome}", outcome=outcome)
        yield levels.weights_table(tables["weights"], writer.names, "weights", title, say)
    second = say(
        "A second analysis, without covariates, of only the subjects with a measured value at "
        "every level. Where it differs, the mixed model holds."
    )
    if "anova" in tables:
        anova = writer.anova()
        yield replace(anova, note=second).with_notes(anova.note)
    if curved and "components" in tables:
        title = say("Polynomial components in the ANOVA of {outcome}", outcome=outcome)
        own = say("Each component is tested against its own error. Groups count equally.")
        yield writer.components("components", title).with_notes(second, own)
    if not tables["subjects"].in_anova.all():
        yield writer.incomplete_subjects()


class _Tables:
    def __init__(self, result: Trend, say: Language) -> None:
        self.settings = settings = result.settings
        self.result, self.tables, self.say = result, result.tables, say
        self.names, self.value = levels.level_names(result, say), change_scale(result, say)
        self.first = time_name(settings, settings.predictor, self.names[min(self.names)])
        self.outcome = label(settings, settings.outcome)
        time, group = label(settings, settings.predictor), label(settings, settings.group or "")
        self.time, self.group = capitalised(time), group
        self.terms = {
            "group": capitalised(group),
            "time": self.time,
            "group:time": capitalised(f"{group} × {time}"),
        }
        self.grouped = self.tables["levels"].group.nunique() > 1

    def _by_group(self, cells: list[str], group: str) -> list[str]:
        return [group, *cells] if self.grouped else cells

    def _estimate(self, row: Any, *, signed: bool = False) -> list[str]:
        interval = self.value.interval(row.conf_low, row.conf_high)
        return [(self.value.signed if signed else self.value)(row.estimate), interval]

    def changes(self) -> TextTable:
        say, changes = self.say, self.tables["changes"]
        rows = [
            self._by_group(
                [
                    self.names[row.score],
                    *self._estimate(row, signed=True),
                    say.percent(row.percent, 1, signed=True),
                    *t_cells(row, say),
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
            "means",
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
            text_columns=1 + self.grouped,
        ).with_notes(
            say(
                "M and SD describe the values themselves. The mixed model's mean and its interval "
                "also allow for who missed the visit."
            ),
            adjustment_note(self.result, say),
            imputation.table_note(self.result, say),
        )

    def mixed_tests(self) -> TextTable:
        say, tests = self.say, self.tables["mixed_tests"].itertuples()
        rows = [[self.terms[test.term], *f_cells(test, say)] for test in tests]
        total = levels.total_change_test(self.result)
        if len(self.names) > 2 and total and not visits.are_the_result(self.result):
            span = levels.span_to(self.result, total.score, say)
            name = say("{group} × change from {before} to {after}", group=self.group, **span)
            rows.append([capitalised(name), *f_cells(total, say)])
        title = say("Tests of the mixed model of {outcome}", outcome=self.outcome)
        return TextTable("mixed_tests", title, [say("Effect"), "df", "F", "p"], rows, main=True)

    def mixed_coefficients(self) -> TextTable:
        say, coefficients = self.say, self.tables["mixed_coefficients"]

        def name(term: str, group: str, level: str) -> str:
            group = named_group(self.settings, group)
            level = time_name(self.settings, self.settings.predictor, level)
            names = {"group": group, "time": level, "group:time": f"{group} × {level}"}
            return names.get(term) or say("Intercept")

        rows, write = [], Scale(say, 3) if isinstance(self.value, Ratios) else self.value
        for row in coefficients.itertuples():
            estimate, interval = write(row.estimate), write.interval(row.conf_low, row.conf_high)
            term = name(row.term, row.group, self.names[row.score])
            rows.append([term, estimate, write(row.std_error), interval, *t_cells(row, say)])
        reference = [named_group(self.settings, coefficients.group[0])] * self.grouped + [
            self.first
        ]
        return TextTable(
            "mixed_coefficients",
            say("Coefficients of the mixed model of {outcome}", outcome=self.outcome),
            term_header(say),
            rows + covariate_rows(self.result, say),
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
            say("Repeated-measures ANOVA of {outcome}", outcome=self.outcome),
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

    def components(self, key: str, title: str) -> TextTable:
        say, rows = self.say, []
        for row in self.tables[key].itertuples():
            name = degree_name(row.degree, say)
            if row.term == "time":
                rows.append([name, *self._estimate(row), *f_cells(row, say)])
            else:
                rows.append([f"{name} × {self.group}", "", "", *f_cells(row, say)])
        header = [say("Component"), say("Contrast"), say("95% CI"), "df", "F", "p"]
        return TextTable(key, title, header, rows)

    def incomplete_subjects(self) -> TextTable:
        """By number of values, so that the table stays short in a large squad."""
        say, subjects = self.say, self.tables["subjects"]
        left_out = subjects[~subjects.in_anova].groupby(["in_mixed_model", "n"]).subject
        return TextTable(
            "left_out",
            say("Subjects without a measured {outcome} at every level", outcome=self.outcome),
            [say("Subjects"), say("In the mixed model"), say("Values")],
            [
                [
                    say.join(sorted_ids(who), _MOST_NAMED),
                    say("yes") if used else say("no"),
                    str(count),
                ]
                for (used, count), who in left_out
            ],
            text_columns=2,
        )
