# ---- Reliability: intraclass correlations (Shrout & Fleiss, 1979) and the typical error ----

redo_reliability <- function(rows) {
  n <- nlevels(rows$subject)
  k <- nlevels(rows$time)
  values <- tapply(rows$outcome, rows[c("subject", "time")], identity)
  # The two-way ANOVA from its means, since lm() would need a column for every subject.
  squares <- function(x) {
    residuals <- x - outer(rowMeans(x), colMeans(x), `+`) + mean(x)
    c(k * var(rowMeans(x)), n * var(colMeans(x)), sum(residuals^2) / ((n - 1) * (k - 1)))
  }
  ms <- squares(values)
  error_df <- (n - 1) * (k - 1)
  within <- (ms[2] + (n - 1) * ms[3]) / n
  limits <- function(df) c(1, 1 / qf(0.975, n - 1, df), qf(0.975, df, n - 1))
  from_f <- function(error, df) {
    ratios <- ms[1] / error * limits(df)
    (ratios - 1) / (ratios + k - 1)
  }
  noise <- k * ms[2] + (k * n - k - n) * ms[3]
  absolute <- function(subjects) n * (subjects - ms[3]) / (noise + n * subjects)
  parts <- c(k * absolute(ms[1]) * ms[2], (n + (n * k - n - k) * absolute(ms[1])) * ms[3])
  single <- rbind(from_f(within, n * (k - 1)),
                  absolute(ms[1] * limits(sum(parts)^2 / sum(parts^2 / c(k - 1, error_df)))),
                  from_f(ms[3], error_df))
  icc <- rbind(single, ifelse(1 + (k - 1) * single > 0, k * single / (1 + (k - 1) * single), -Inf))
  statistic <- ms[1] / c(within, ms[3], ms[3])
  dfs <- c(n * (k - 1), error_df, error_df)
  error <- sqrt(ms[3] * c(1, error_df / qchisq(c(0.975, 0.025), error_df)))
  list(
    summary = data.frame(
      n, mean = mean(values), typical_error = error[1], typical_error_low = error[2],
      typical_error_high = error[3], smallest_detectable_change = 1.96 * sqrt(2) * error[1],
      cv_percent = if (all(values > 0)) 100 * (exp(sqrt(squares(log(values))[3])) - 1) else NA
    ),
    icc = data.frame(
      type = sprintf("ICC(%d,%s)", 1:3, rep(c("1", "k"), each = 3)), estimate = icc[, 1],
      conf_low = icc[, 2], conf_high = icc[, 3], statistic, df = n - 1, error_df = dfs,
      p_value = pf(statistic, n - 1, dfs, lower.tail = FALSE)
    ),
    trials = data.frame(trial = colnames(values), n, mean = colMeans(values),
                        sd = apply(values, 2, sd)),
    agreement = stack_rows(2:k, function(trial) {
      change <- values[, trial] - values[, trial - 1]
      test <- t.test(change)
      data.frame(first = colnames(values)[trial - 1], second = colnames(values)[trial], n,
                 bias = mean(change), bias_low = test$conf.int[1], bias_high = test$conf.int[2],
                 bias_p = test$p.value, sd = sd(change),
                 lower_limit = mean(change) - 1.96 * sd(change),
                 upper_limit = mean(change) + 1.96 * sd(change))
    })
  )
}
