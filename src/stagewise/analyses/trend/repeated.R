# ---- Repeated measures: a mixed model with a mean for each group and time ----

redo_repeated <- function(rows, covariance, adjusted) {
  if (is.null(rows$group)) rows$group <- factor("")
  groups <- levels(rows$group)
  times <- levels(rows$time)
  counts <- table(rows$group, rows$time)
  # mmrm's optimiser wants an outcome of moderate size. The estimates are scaled back below.
  unit <- sd(rows$outcome)
  scaled <- rows
  scaled$outcome <- rows$outcome / unit
  fixed <- c(if (length(groups) > 1) "group * time" else "time", roles(rows, "c"))
  model <- fit_mixed(scaled, fixed, "time", covariance)
  means <- suppressMessages(emmeans::emmeans(
    model, c("time", if (length(groups) > 1) "group"), data = scaled, cov.keep = character(),
    lmer.df = "satterthwaite", lmerTest.limit = Inf, nesting = NULL
  ))
  beta <- if (covariance == "random_intercept") lme4::fixef(model) else na.omit(coef(model))
  of_group <- diag(length(groups))
  of_time <- diag(length(times))
  since_first <- function(each) each[-1, , drop = FALSE] - each[rep(1, nrow(each) - 1), ]
  average <- function(each) rbind(colMeans(each))

  t_test <- function(group, time) {
    found <- contrasts_of(means, kronecker(rbind(group), rbind(time)))
    t_table(unit * found$estimate, unit * found$std_error, found$df)
  }
  f_test <- function(group, time) {
    weights <- kronecker(rbind(group), rbind(time)) %*% means@linfct[, !is.na(means@bhat)]
    test <- mixed_f_test(model, weights, covariance)
    spread <- weights %*% as.matrix(vcov(model))[names(beta), names(beta)] %*% t(weights)
    estimates <- unit * drop(weights %*% beta)
    with(test, cbind(f_table(estimates, unit^2 * spread, statistic, df, error_df), redone))
  }
  # The groups that have values at the first time and at a later one.
  seen_at <- function(time) which(counts[, 1] > 0 & counts[, time] > 0)
  later <- Filter(function(time) length(seen_at(time)) > 0, seq_along(times)[-1])
  change <- function(time) of_time[time, ] - of_time[1, ]

  tables <- list(
    mixed_means = data.frame(group = rep(groups, each = length(times)), level = times,
                             t_test(of_group, of_time)),
    changes = stack_rows(later, function(time) {
      each <- of_group[seen_at(time), , drop = FALSE]
      weights <- rbind(average(each), if (length(groups) > 1) each)
      data.frame(group = c("", if (length(groups) > 1) groups[seen_at(time)]),
                 level = times[time], t_test(weights, change(time)))
    })
  )
  if (all(counts > 0)) {
    tests <- list(time = list(average(of_group), since_first(of_time)))
    if (length(groups) > 1) {
      tests$group <- list(since_first(of_group), average(of_time))
      tests$`group:time` <- list(since_first(of_group), since_first(of_time))
    }
    tables$mixed_tests <- stack_rows(names(tests), function(term) {
      cbind(term, do.call(f_test, tests[[term]]))
    })
  }
  if (covariance == "random_intercept" && (length(groups) == 1 || any(counts == 0))) {
    found <- suppressMessages(anova(model))
    tables$mixed_tests <- data.frame(term = rownames(found), statistic = found$`F value`,
                                     df = found$NumDF, error_df = found$DenDF,
                                     p_value = found$`Pr(>F)`)
  }
  tables$change_tests <- stack_rows(later, function(time) {
    each <- of_group[seen_at(time), , drop = FALSE]
    if (nrow(each) > 1) cbind(level = times[time], f_test(since_first(each), change(time)))
  })
  at_each_visit <- function(test) stack_rows(seq_along(times), function(time) {
    seen <- which(counts[, time] > 0)
    if (length(seen) > 1) cbind(time = times[time], test(seen, of_time[time, ]))
  })
  tables$group_differences <- at_each_visit(function(seen, time) {
    pairs_of(groups[seen], function(weights) t_test(weights %*% of_group[seen, ], time))
  })
  tables$group_tests <- at_each_visit(function(seen, time) {
    f_test(since_first(of_group[seen, ]), time)
  })
  # With the baseline as a covariate, the last visit tells whether the groups differ.
  if (adjusted) tables$last_visit <- tail(tables$group_tests, 1)
  last <- max(later)
  if (length(seen_at(last)) > 1) {
    tables$pairs <- pairs_of(groups[seen_at(last)], function(weights) {
      t_test(weights %*% of_group[seen_at(last), ], change(last))
    })
  }
  if (length(roles(rows, "c"))) {
    terms <- terms_of(rows, roles(rows, "c"))
    found <- coef(summary(model))[terms$name, , drop = FALSE]
    tables$covariates <- cbind(terms[c("column", "level")], t_table(
      unit * found[, "Estimate"], unit * found[, "Std. Error"], found[, "df"]
    ))
  }
  # mmrm's sandwich gives the only value of a cell no error, and stagewise the model's own.
  if (covariance == "robust" && any(counts == 1)) {
    tables <- lapply(tables, function(table) {
      kept <- vapply(table, is.character, NA) | names(table) == "estimate"
      if ("estimate" %in% names(table)) table[kept]
    })
    tables <- Filter(Negate(is.null), tables)
  }
  c(lapply(tables, within_tolerance, ITERATED), repeated_anova(rows))
}

# The classical ANOVA, of the subjects who have every value.
repeated_anova <- function(rows) {
  values <- tapply(rows$outcome, rows[c("subject", "time")], identity)
  group <- rows$group[match(rownames(values), rows$subject)]
  group <- droplevels(group[complete.cases(values)])
  values <- values[complete.cases(values), , drop = FALSE]
  if (nrow(values) < nlevels(group) + ncol(values)) return(list())
  model <- if (nlevels(group) > 1) {
    lm(values ~ group, contrasts = list(group = "contr.sum"))
  } else {
    lm(values ~ 1)
  }
  time <- data.frame(time = factor(seq_len(ncol(values))))
  found <- car::Anova(model, idata = time, idesign = ~time, type = 3)
  found <- suppressWarnings(summary(found, multivariate = FALSE))
  tests <- unclass(found$univariate.tests)
  table <- data.frame(term = rownames(tests), sum_sq = tests[, 1], df = tests[, 2],
                      error_sum_sq = tests[, 3], error_df = tests[, 4], statistic = tests[, 5],
                      p_value = tests[, 6])
  if (ncol(values) == 2) return(list(anova = table))
  corrected <- found$pval.adjustments
  table$p_value_gg <- corrected[match(table$term, rownames(corrected)), 2]
  list(anova = table, sphericity = data.frame(
    mauchly_w = found$sphericity.tests[1, 1], p_value = found$sphericity.tests[1, 2],
    epsilon_gg = corrected[1, 1]
  ))
}
