"""The findings of a logistic regression."""

from stagewise.messages import translatable

MESSAGES = {
    "one_outcome": translatable(
        "The outcome {column} has only one value, '{value}', in the usable rows. "
        "A logistic model needs rows with and without the event."
    ),
    "many_outcomes": translatable(
        "The outcome {column} has {n} values ({values}), and a logistic model needs two. "
        "Map them to two with a recode or a cut-off under `derive`."
    ),
    "event_unused": translatable(
        "No usable row of {column} has the event '{value}'. Choose another `event`."
    ),
    "level_unused": translatable(
        "No usable row of {column} has the level '{level}', so the model cannot predict at it. "
        "Remove it from `predict_at`."
    ),
    "constant_predictor": translatable(
        "The predictor {column} is constant: it has the same value in every usable row. "
        "Remove it from `predictors`."
    ),
    "looks_like_frequencies": translatable(
        "The rows look like a table of frequencies, with the number of cases in {column}. Taken "
        "as single cases, they would hide any effect. Add `counts: {column}` or, if each row is "
        "one case, `independent: true`."
    ),
    "cases_out_of_range": translatable(
        "The column {column} counts {n} cases, and a model takes from 1 to {most}. Check `counts`."
    ),
    "separated_subjects": translatable(
        "At some values of {columns} only one outcome occurs, and some subjects have several "
        "rows. No sound interval can allow for both. Leave that predictor out, merge its levels, "
        "or keep one row for each subject."
    ),
    "too_many_terms": translatable(
        "The model has {terms} terms, and the limit is {most}. The predictor {column} brings {n} "
        "of them. Use fewer predictors, or merge levels with a recode."
    ),
    "no_convergence": translatable(
        "The fit did not converge: the outcome is predicted almost without error, which leaves "
        "some coefficient undetermined. Use fewer predictors, and check for extreme values."
    ),
    "complete_separation": translatable(
        "Complete separation: the outcome is predicted without error by {columns}, so maximum "
        "likelihood has no finite estimates. Firth's penalised estimates are given in their "
        "place. Trust their direction more than their size."
    ),
    "complete_separation_together": translatable(
        "Complete separation: taken together, {columns} predict the outcome without error, so "
        "maximum likelihood has no finite estimates. Firth's penalised estimates are given in "
        "their place. Trust their direction more than their size."
    ),
    "quasi_separation": translatable(
        "Quasi-complete separation: at some values of {columns} only one outcome occurs, so "
        "maximum likelihood has no finite estimate there. Firth's penalised estimates are given "
        "for the whole model."
    ),
    "quasi_separation_together": translatable(
        "Quasi-complete separation: at some combinations of {columns} only one outcome occurs, "
        "so maximum likelihood has no finite estimate there. Firth's penalised estimates are "
        "given for the whole model."
    ),
    "near_separation": translatable(
        "Near separation: at some values of {columns} the outcome is predicted so surely that "
        "maximum likelihood cannot settle on an estimate. Firth's penalised estimates are given "
        "for the whole model."
    ),
    "few_events": translatable(
        "Few events: cases with the rarer outcome, '{value}', number {per_term} for each term "
        "beside the intercept, where {least} are commonly advised. Odds ratios may be exaggerated."
    ),
    "bent_logit": translatable(
        "The log-odds do not follow the fitted line in {column} ({p}), so its odds ratio "
        "describes it poorly. Add its square with `derive`, or divide it into bands."
    ),
    "collinear": translatable(
        "Collinearity: the variance inflation is above {most} for {columns}. Predictors that "
        "overlap so much have uncertain separate effects."
    ),
    "influential_row": translatable(
        "One row has a strong influence on the estimates (Cook's distance {distance}): {source}. "
        "Check its values."
    ),
}
