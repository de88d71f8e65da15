# ---- Table 1 ----

redo_describe <- function(rows) {
  members <- c(if (!is.null(rows$group)) split(rows, rows$group), list(rows))
  groups <- c(levels(rows$group), "")
  list(characteristics = stack_rows(roles(rows, "x"), function(role) {
    stack_rows(seq_along(groups), function(index) {
      x <- members[[index]][[role]]
      known <- x[!is.na(x)]
      about <- data.frame(column = heading(rows, role), group = groups[index],
                          missing = sum(is.na(x)))
      if (is.factor(x)) {
        data.frame(about, level = levels(x), n = c(table(x)), mean = NA, sd = NA, median = NA,
                   q1 = NA, q3 = NA, percent = 100 * c(table(x)) / length(known), row.names = NULL)
      } else {
        data.frame(about, level = "", n = length(known), mean = mean(known), sd = sd(known),
                   median = median(known), q1 = quantile(known, 0.25), q3 = quantile(known, 0.75),
                   percent = NA, row.names = NULL)
      }
    })
  }))
}
