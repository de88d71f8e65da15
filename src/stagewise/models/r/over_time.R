# ---- What models over time share: contrasts, pairs, and imputed values ----

# Rows of weights on the means of an emmeans grid.
contrasts_of <- function(means, weights) {
  weights <- as.data.frame(t(rbind(weights)))
  names(weights) <- seq_along(weights)
  found <- summary(emmeans::contrast(means, weights), adjust = "none")
  t_table(found$estimate, found$SE, found$df)
}

# An F test. It keeps what is needed to pool it over imputations.
f_table <- function(estimates, covariance, statistic, df, error_df) {
  wald <- drop(estimates %*% solve(covariance, estimates)) / length(estimates)
  table <- data.frame(statistic, df, error_df,
                      p_value = pf(statistic, df, error_df, lower.tail = FALSE))
  table$joint <- list(list(estimates = estimates, covariance = covariance * wald / statistic))
  table
}

# `fixed` are the terms, and `visit` names the column of a subject's occasions.
fit_mixed <- function(data, fixed, visit, covariance) {
  with_term <- function(term) reformulate(c(fixed, sub("visit", visit, term)), "outcome")
  suppressMessages(switch(covariance,
    unstructured = mmrm::mmrm(with_term("us(visit | subject)"), data, optimizer = "nlminb",
                              method = "Kenward-Roger", vcov = "Kenward-Roger-Linear"),
    robust = mmrm::mmrm(with_term("cs(visit | subject)"), data, optimizer = "nlminb",
                        method = "Satterthwaite", vcov = "Empirical-Bias-Reduced"),
    random_intercept = lmerTest::lmer(with_term("(1 | subject)"), data)
  ))
}

# The F test of rows of weights on a mixed model's coefficients.
mixed_f_test <- function(model, weights, covariance) {
  test <- if (covariance == "random_intercept") {
    lmerTest::contestMD(model, weights)[c("F value", "NumDF", "DenDF")]
  } else {
    tryCatch(mmrm::df_md(model, weights)[c("f_stat", "num_df", "denom_df")],
             error = function(too_few_df) list(1, nrow(weights), 1))
  }
  # With robust errors, or four error df or fewer, stagewise tests several contrasts in a way
  # that no package does.
  list(statistic = test[[1]], df = test[[2]], error_df = test[[3]],
       redone = nrow(weights) == 1 || covariance == "random_intercept" ||
         (covariance == "unstructured" && isTRUE(test[[3]] > 4)))
}

# Each group less each earlier one. `test` takes weights on the groups.
pairs_of <- function(groups, test) {
  each <- diag(length(groups))
  pairs <- stack_rows(asplit(combn(length(groups), 2), 2), function(pair) {
    weights <- each[pair[2], ] - each[pair[1], ]
    data.frame(group = groups[pair[2]], other = groups[pair[1]], test(weights))
  })
  transform(pairs, p_holm = p.adjust(p_value, "holm"))
}

# The degrees of freedom of Barnard and Rubin (1999).
reduced_df <- function(df, share, between_df) {
  reduced <- 1 / (share^2 / between_df + (df + 3) / ((df + 1) * df * (1 - share)))
  ifelse(share < 1e-6, df, reduced)
}

# One table from each imputed data set, by Rubin's rules. F tests are pooled as D1.
pool <- function(tables) {
  m <- length(tables)
  first <- tables[[1]]
  across <- function(column) do.call(cbind, lapply(tables, `[[`, column))
  if ("joint" %in% names(first)) {
    pooled <- stack_rows(seq_len(nrow(first)), function(row) {
      joints <- lapply(tables, function(table) table$joint[[row]])
      estimates <- stack_rows(joints, function(joint) joint$estimates)
      k <- ncol(estimates)
      within <- Reduce(`+`, lapply(joints, `[[`, "covariance")) / m
      increase <- (1 + 1 / m) * sum(diag(solve(within, cov(estimates)))) / k
      centre <- colMeans(estimates)
      statistic <- drop(centre %*% solve(within, centre)) / k / (1 + increase)
      share <- increase / (1 + increase)
      error_df <- reduced_df(mean(across("error_df")[row, ]), share, k * (m - 1))
      f_table(centre, within, statistic, mean(across("df")[row, ]), error_df)
    })
  } else if ("std_error" %in% names(first)) {
    between <- (1 + 1 / m) * apply(across("estimate"), 1, var)
    total <- rowMeans(across("std_error")^2) + between
    df <- reduced_df(rowMeans(across("df")), between / total, m - 1)
    pooled <- t_table(rowMeans(across("estimate")), sqrt(total), df)
    if ("p_holm" %in% names(first)) {
      family <- if (is.null(first$time)) rep(1, nrow(first)) else first$time
      pooled$p_holm <- ave(pooled$p_value, family, FUN = function(p) p.adjust(p, "holm"))
    }
  } else {
    return(NULL)
  }
  if (!is.null(first$redone)) first$redone <- apply(across("redone"), 1, all)
  keys <- first[vapply(first, function(x) is.character(x) || is.logical(x), NA)]
  within_tolerance(cbind(keys, pooled), attr(first, "tolerance"))
}

# The imputed values are taken as given: drawing them needs each test's curve.
redo_imputed <- function(rows, imputations, redo, ...) {
  cat("\nThe imputed values are taken from the data folder, and are not drawn again.\n")
  results <- lapply(split(imputations, imputations$imputation), function(drawn) {
    at <- match(paste(drawn$subject, drawn$time), paste(rows$subject, rows$time))
    rows$outcome[at] <- drawn$outcome
    redo(rows, ...)
  })
  tables <- sapply(names(results[[1]]), simplify = FALSE, function(name) {
    pool(lapply(results, `[[`, name))
  })
  Filter(Negate(is.null), tables)
}
