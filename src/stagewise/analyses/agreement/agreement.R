# ---- Agreement: Bland and Altman's limits, Lin's concordance, and the error of prediction ----

redo_agreement <- function(rows) {
  methods <- roles(rows, "x")
  pairs <- if (is.null(rows$outcome)) combn(methods, 2) else rbind("outcome", methods)
  list(agreement = stack_rows(asplit(pairs, 2), function(pair) {
    both <- complete.cases(rows[pair])
    y <- rows[both, pair[1]]
    x <- rows[both, pair[2]]
    subject <- if (!is.null(rows$subject)) droplevels(rows$subject[both])
    if (nlevels(subject) < 2) subject <- factor(seq_along(x))
    difference <- x - y
    sd <- sd(difference)
    if (anyDuplicated(subject)) {
      # Repeated tests of one person: the variance has a part between people and a part within.
      sizes <- table(subject)
      usual <- (length(x)^2 - sum(sizes^2)) / ((length(sizes) - 1) * length(x))
      own <- ave(difference, subject)
      between <- sum((own - mean(difference))^2) / (length(sizes) - 1)
      within <- sum((difference - own)^2) / (length(x) - length(sizes))
      sd <- sqrt(between / usual + within * (1 - 1 / usual))
    }
    errors <- unlist(lapply(if (nlevels(subject) > 2) levels(subject), function(left_out) {
      out <- subject == left_out
      y[out] - cbind(1, x[out]) %*% coef(lm.fit(cbind(1, x[!out]), y[!out]))
    }))
    moment <- function(a, b) mean((a - mean(a)) * (b - mean(b)))
    data.frame(
      method = heading(rows, pair[2]), criterion = heading(rows, pair[1]), n = length(x),
      bias = mean(difference), sd, limit_low = mean(difference) - 1.96 * sd,
      limit_high = mean(difference) + 1.96 * sd,
      r = moment(x, y) / sqrt(moment(x, x) * moment(y, y)),
      ccc = 2 * moment(x, y) / (moment(x, x) + moment(y, y) + mean(difference)^2),
      prediction_error = sqrt(mean(errors^2))
    )
  }))
}
