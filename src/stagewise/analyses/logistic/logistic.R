# ---- Logistic regression ----

redo_logistic <- function(rows, method) {
  predictors <- roles(rows, "x")
  if (is.null(rows$counts)) rows$counts <- 1
  terms <- rbind(data.frame(column = "", level = "", name = "(Intercept)"),
                 terms_of(rows, predictors))
  keys <- data.frame(predictor = terms$column, level = terms$level)
  formula <- reformulate(predictors, "outcome")
  if (method == "firth") {
    cat("\nFirth's estimates are redone. Their intervals and tests need the package logistf.\n")
    estimate <- firth_estimates(model.matrix(formula, rows), rows$outcome, rows$counts)
    table <- cbind(keys, estimate, odds_ratio = exp(estimate))
    return(list(coefficients = within_tolerance(table, ITERATED)))
  }
  model <- glm(formula, binomial, rows, weights = counts, control = glm.control(1e-13, 100))
  if (method == "cluster_robust") {
    tests <- by_subject(model, rows$subject, diag(nrow(keys)))
    return(list(coefficients = within_tolerance(tolerance = ITERATED, with(tests, data.frame(
      keys, estimate, std_error, error_df = df, p_value, conf_low, conf_high,
      odds_ratio = exp(estimate), or_low = exp(conf_low), or_high = exp(conf_high)
    )))))
  }
  # confint() interpolates along the profile, so its steps are made small.
  profile <- suppressMessages(confint(profile(model, alpha = 0.01, del = 0.1, maxsteps = 100)))
  wald <- coef(summary(model))
  lr_chisq <- vapply(seq_len(nrow(keys)), function(column) {
    without <- model.matrix(model)[, -column, drop = FALSE]
    glm.fit(without, rows$outcome, rows$counts, family = binomial())$deviance - deviance(model)
  }, 0)
  dropped <- drop1(model, test = "LRT")[-1, ]
  cases <- aggregate(rows$counts * cbind(event = rows$outcome, other = 1 - rows$outcome),
                     list(score = round(predict(model), 9)), sum)
  ratio <- model$null.deviance - deviance(model)
  lapply(tolerance = ITERATED, FUN = within_tolerance, list(
    coefficients = data.frame(keys, estimate = wald[, 1], std_error = wald[, 2], z = wald[, 3],
                              wald_p = wald[, 4], lr_chisq,
                              p_value = pchisq(lr_chisq, 1, lower.tail = FALSE),
                              conf_low = profile[, 1], conf_high = profile[, 2],
                              odds_ratio = exp(wald[, 1]), or_low = exp(profile[, 1]),
                              or_high = exp(profile[, 2])),
    predictor_tests = data.frame(predictor = heading(rows, predictors), df = dropped$Df,
                                 lr_chisq = dropped$LRT, lr_p = dropped$`Pr(>Chi)`),
    fit = data.frame(
      n_events = sum(cases$event), null_deviance = model$null.deviance,
      residual_deviance = deviance(model), aic = AIC(model), lr_chisq = ratio,
      lr_p = pchisq(ratio, model$rank - 1, lower.tail = FALSE),
      r2_mcfadden = ratio / model$null.deviance,
      auc = with(cases, sum(event * (cumsum(other) - other / 2)) / sum(event) / sum(other))
    )
  ))
}

# Firth (1993): each row also counts half its leverage as an event, and half as none.
firth_estimates <- function(x, y, counts) {
  beta <- numeric(ncol(x))
  for (step in 1:2000) {
    p <- plogis(drop(x %*% beta))
    leverage <- hat(x * sqrt(counts * p * (1 - p)), intercept = FALSE)
    before <- beta
    beta <- glm.fit(x, (counts * y + leverage / 2) / (counts + leverage), counts + leverage,
                    family = quasibinomial(), control = glm.control(1e-13, 100))$coefficients
    if (max(abs(x %*% (beta - before))) < 1e-9) break
  }
  beta
}
