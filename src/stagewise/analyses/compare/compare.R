# ---- Conditions and groups compared ----
# A question is a matrix of weights on each factor's levels. A factor without one is averaged over.

crossed_weights <- function(rows, factors, parts) {
  Reduce(kronecker, init = matrix(1), lapply(factors, function(x) {
    count <- nlevels(rows[[x]])
    if (is.null(parts[[x]])) matrix(1 / count, 1, count) else rbind(parts[[x]])
  }))
}

cell_of <- function(rows, factors) {
  if (length(factors)) interaction(rows[factors], lex.order = TRUE) else factor(rep(1, nrow(rows)))
}

# Orthonormal rows that span those of `weights`.
spanning <- function(weights) {
  found <- svd(weights)
  t(found$v[, found$d > 1e-9 * found$d[1], drop = FALSE])
}

# The covariates' columns, each 0 at its typical value.
covariate_columns <- function(rows) {
  do.call(cbind, c(list(matrix(0, nrow(rows), 0)), lapply(rows[roles(rows, "c")], function(x) {
    if (is.factor(x)) diag(nlevels(x))[x, -1, drop = FALSE] - 1 / nlevels(x) else x - mean(x)
  })))
}

# Complete data: lm() on each subject's scores for the contrasts within subjects. Without a period
# this is afex::aov_ez(), and with one factor and a period lm(outcome ~ subject + period + factor).
anova_tests <- function(rows, between, within, by_period) {
  wide <- function(x) tapply(x, list(rows$subject, cell_of(rows, within)), identity)
  columns <- apply(covariate_columns(rows), 2, wide, simplify = FALSE)
  varies <- vapply(columns, function(x) any(x != x[, 1]), NA)
  group <- cell_of(rows, between)[match(levels(rows$subject), rows$subject)]
  people <- cbind(diag(nlevels(group))[group, , drop = FALSE],
                  do.call(cbind, lapply(columns[!varies], function(x) x[, 1])))
  function(parts) {
    weights <- crossed_weights(rows, within, parts)
    # Contrasts between visits share one error, and one set of period effects.
    compared <- Filter(function(x) abs(sum(parts[[x]])) < 1e-9, intersect(within, names(parts)))
    shared <- length(compared) > 0 && all(compared %in% by_period)
    on_visits <- function(each) {
      parts[by_period] <- lapply(rows[by_period], function(x) each(nlevels(x)))
      crossed_weights(rows, within, parts)
    }
    averaging <- function(k) matrix(1 / k, k, k)
    space <- spanning(if (shared) on_visits(diag) - on_visits(averaging) else weights)
    scores <- function(x) c(x %*% t(space))
    varying <- Filter(function(x) sd(x) > 1e-9, lapply(columns[varies], scores))
    design <- cbind(kronecker(diag(nrow(space)), people), do.call(cbind, varying))
    model <- lm(scores(wide(rows$outcome)) ~ 0 + design)
    on_groups <- crossed_weights(rows, between, parts)
    on_people <- cbind(on_groups, matrix(0, nrow(on_groups), ncol(people) - ncol(on_groups)))
    picked <- kronecker(weights %*% t(space), on_people)
    means <- seq_len(ncol(picked))
    scatter <- crossprod(matrix(resid(model), ncol = nrow(space)))
    epsilon <- if (shared) 1 else sum(diag(scatter))^2 / (nrow(space) * sum(scatter^2))
    estimates <- drop(picked %*% coef(model)[means])
    spread <- picked %*% vcov(model)[means, means] %*% t(picked)
    statistic <- drop(estimates %*% solve(spread, estimates)) / nrow(picked)
    list(estimates = estimates, spread = spread, statistic = statistic,
         df = nrow(picked) * epsilon, error_df = df.residual(model) * epsilon, redone = TRUE)
  }
}

welch_tests <- function(rows) {
  samples <- split(rows$outcome, rows$x1)
  function(parts) {
    weights <- rbind(parts$x1)
    errors <- diag(sapply(samples, var) / lengths(samples))
    compared <- names(samples)[colSums(weights != 0) > 0]
    test <- oneway.test(outcome ~ x1, rows[rows$x1 %in% compared, ])
    list(estimates = drop(weights %*% sapply(samples, mean)),
         spread = weights %*% errors %*% t(weights), statistic = unname(test$statistic),
         df = test$parameter[[1]], error_df = test$parameter[[2]], redone = TRUE)
  }
}

mixed_tests <- function(rows, between, within, method) {
  # mmrm's optimiser wants an outcome of moderate size. The estimates are scaled back below.
  unit <- sd(rows$outcome)
  data <- data.frame(outcome = rows$outcome / unit, subject = rows$subject,
                     visit = cell_of(rows, within), cell = cell_of(rows, c(between, within)))
  columns <- covariate_columns(rows)
  for (j in seq_len(ncol(columns))) data[[paste0("z", j)]] <- columns[, j]
  model <- fit_mixed(data, c("0", names(data)[-(1:3)]), "visit", method)
  beta <- if (method == "random_intercept") lme4::fixef(model) else coef(model)
  function(parts) {
    weights <- crossed_weights(rows, c(between, within), parts)
    weights <- cbind(weights, matrix(0, nrow(weights), length(beta) - ncol(weights)))
    c(mixed_f_test(model, weights, method),
      list(estimates = unit * drop(weights %*% beta),
           spread = unit^2 * weights %*% as.matrix(vcov(model)) %*% t(weights)))
  }
}

# Every set of these factors, the empty one first.
subsets <- function(factors) {
  Reduce(function(found, x) c(found, lapply(found, c, x)), factors, list(character()))
}

# A factor's pairs at each combination of the levels of `held`.
pair_family <- function(rows, x, held, test) {
  places <- expand.grid(c(list(all = 1), lapply(rows[held], levels)), stringsAsFactors = FALSE)
  labels <- levels(rows[[x]])
  stack_rows(seq_len(nrow(places)), function(place) {
    at <- places[place, held, drop = FALSE]
    parts <- Map(function(level, column) 1 * (levels(column) == level), at, rows[held])
    stack_rows(asplit(combn(labels, 2), 2), function(pair) {
      parts[[x]] <- (labels == pair[2]) - (labels == pair[1])
      found <- test(parts)
      data.frame(factor = heading(rows, x), at = paste(unlist(at), collapse = ", "),
                 at_factor = paste(heading(rows, held), collapse = ":"), level = pair[2],
                 other = pair[1],
                 t_table(found$estimates, sqrt(drop(found$spread)), found$error_df))
    })
  })
}

rank_table <- function(rows, within) {
  if (within) {
    values <- na.omit(tapply(rows$outcome, rows[c("subject", "x1")], identity))
    if (nrow(values) < 2) return(NULL)
    changes <- signif(values[, 2] - values[, 1], 9)
    exact <- length(changes) < 50 && all(changes != 0) && !anyDuplicated(abs(changes))
    test <- if (ncol(values) > 2) friedman.test(values) else wilcox.test(changes, exact = exact)
  } else {
    samples <- split(rows$outcome, rows$x1)
    exact <- all(lengths(samples) < 50) && !anyDuplicated(rows$outcome)
    test <- if (length(samples) > 2) {
      kruskal.test(samples)
    } else {
      wilcox.test(samples[[2]], samples[[1]], exact = exact)
    }
  }
  data.frame(statistic = unname(test$statistic), p_value = test$p.value)
}

count_test <- function(rows, within) {
  rows <- droplevels(rows)
  if (nlevels(rows$outcome) < 2) return(1)
  if (!within) {
    counts <- table(rows$x1, rows$outcome)
    is_large <- length(counts) > 4 && min(outer(rowSums(counts), colSums(counts))) >= 5 * nrow(rows)
    return((if (is_large) chisq.test(counts) else fisher.test(counts, workspace = 2e7))$p.value)
  }
  events <- na.omit(tapply(as.integer(rows$outcome), rows[c("subject", "x1")], identity))
  changing <- apply(events, 1, var) > 0
  if (!any(changing)) return(1)
  # With two categories, Friedman's test is Cochran's Q.
  if (ncol(events) > 2) return(friedman.test(events)$p.value)
  binom.test(sum(events[, 2] > events[, 1]), sum(changing))$p.value
}

redo_compare <- function(rows, method, within, by_period, pooled) {
  if (method == "fisher_simulated") return(list())
  if (is.factor(rows$outcome)) {
    pairs <- stack_rows(asplit(combn(levels(rows$x1), 2), 2), function(pair) {
      data.frame(level = pair[2], other = pair[1],
                 p_value = count_test(rows[rows$x1 %in% pair, ], within))
    })
    return(list(effects = data.frame(p_value = count_test(rows, within)), pairs = pairs))
  }
  if (is.null(rows$subject)) rows$subject <- factor(seq_len(nrow(rows)))
  factors <- roles(rows, "x")
  test <- switch(method,
    welch = welch_tests(rows),
    anova = anova_tests(rows, factors[!within], factors[within], factors[by_period]),
    mixed_tests(rows, factors[!within], factors[within], method)
  )
  effects <- stack_rows(subsets(factors)[-1], function(term) {
    found <- test(lapply(rows[term], function(x) t(contr.helmert(nlevels(x)))))
    cbind(term = paste(heading(rows, term), collapse = ":"), redone = found$redone,
          with(found, f_table(estimates, spread, statistic, df, error_df)))
  })
  pairs <- stack_rows(factors, function(x) {
    stack_rows(subsets(setdiff(factors, x)), function(held) {
      family <- pair_family(rows, x, held, test)
      if (pooled) family else transform(family, p_holm = p.adjust(p_value, "holm"))
    })
  })
  tables <- list(effects = effects, pairs = pairs)
  if (!method %in% c("welch", "anova")) tables <- lapply(tables, within_tolerance, ITERATED)
  if (length(factors) == 1 && !pooled) tables$rank_test <- rank_table(rows, within)
  tables
}
