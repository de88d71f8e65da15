# ---- A trend across separate subjects: one-way ANOVA and its polynomial components ----

redo_independent <- function(rows, scores, degree, max_degree) {
  rows$x1 <- scores[rows$time]
  fit <- function(term) lm(reformulate(c(roles(rows, "c"), term), "outcome"), rows)
  by_level <- fit("time")
  line <- fit("x1")
  up_to <- function(highest) fit(if (highest) sprintf("poly(x1, %d)", highest) else "1")
  components <- seq_len(min(length(scores) - 1, 10))
  c(redo_polynomial(rows, degree, max_degree), list(
    anova = cbind(term = c("between", "linear", "deviation"), rbind(
      added(fit("1"), by_level), added(fit("1"), line, by_level), added(line, by_level)
    )),
    components = cbind(degree = as.character(components), stack_rows(components, function(power) {
      added(up_to(power - 1), up_to(power), by_level)
    })),
    levels = data.frame(level = levels(rows$time), n = c(table(rows$time)),
                        mean = tapply(rows$outcome, rows$time, mean),
                        sd = tapply(rows$outcome, rows$time, sd)),
    slope = coefficient_table(line, "x1")
  ))
}
