# ---- A trend across separate subjects: one-way ANOVA and its polynomial components ----

redo_independent <- function(rows, scores, degree, max_degree) {
  rows$x1 <- scores[rows$time]
  fit <- function(term) lm(reformulate(c(roles(rows, "c"), term), "outcome"), rows)
  by_level <- fit("time")
  line <- fit("x1")
  # Contrasts of the levels' means that are orthogonal over the rows, and so weighted by n.
  weights <- t(rowsum(poly(rows$x1, min(length(scores) - 1, 10)), rows$time))[, -1, drop = FALSE]
  gaps <- grep("^time", names(coef(by_level)))
  spread <- rowSums(weights %*% vcov(by_level)[gaps, gaps] * weights)
  statistic <- drop(weights %*% coef(by_level)[gaps])^2 / spread
  levels <- data.frame(level = levels(rows$time), n = c(table(rows$time)),
                       sd = tapply(rows$outcome, rows$time, sd))
  # With covariates, stagewise gives adjusted means.
  if (!length(roles(rows, "c"))) levels$mean <- tapply(rows$outcome, rows$time, mean)
  c(power_curve(rows, degree, max_degree), list(
    anova = cbind(term = c("between", "linear", "deviation"), rbind(
      added(fit("1"), by_level), added(fit("1"), line, by_level), added(line, by_level)
    )),
    components = data.frame(
      degree = as.character(seq_along(statistic)), statistic,
      sum_sq = statistic * sigma(by_level)^2,
      p_value = pf(statistic, 1, df.residual(by_level), lower.tail = FALSE)
    ),
    levels = levels,
    totals = coefficient_table(line, "x1")
  ))
}
