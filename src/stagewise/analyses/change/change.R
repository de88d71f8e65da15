# ---- Change between two times: paired t tests, Welch's tests, and ANCOVA ----

# `baseline` is where the adjusted means are given: one value for all imputations.
redo_change <- function(rows, baseline = NULL) {
  if (is.null(rows$group)) rows$group <- factor("")
  people <- rows[as.integer(rows$time) == 1, ]
  second <- rows[as.integer(rows$time) == 2, ]
  people$before <- people$outcome
  people$after <- second$outcome[match(people$subject, second$subject)]
  people$change <- people$after - people$before
  tables <- list(paired = stack_rows(split(people, people$group), function(own) {
    n <- nrow(own)
    with(own, data.frame(
      group = as.character(group[1]), n, mean_before = mean(before), sd_before = sd(before),
      mean_after = mean(after), sd_after = sd(after), sd_change = sd(change),
      suppressWarnings(t_table(mean(change), sd(change) / sqrt(n), n - 1)),
      d_z = mean(change) / sd(change)
    ))
  }))
  usual <- lapply(Filter(is.numeric, people[roles(rows, "c")]), mean)
  usual$before <- baseline
  # One person is no group.
  people <- people[ave(people$change, people$group, FUN = length) > 1, ]
  people$group <- droplevels(people$group)
  groups <- levels(people$group)
  if (length(groups) < 2 || !any(tapply(people$change, people$group, sd) > 0)) return(tables)

  welch <- function(weights) {
    changes <- split(people$change, people$group)[c(which.max(weights), which.min(weights))]
    test <- tryCatch(t.test(changes[[1]], changes[[2]]), error = function(constant) NULL)
    gap <- mean(changes[[1]]) - mean(changes[[2]])
    if (is.null(test)) t_table(gap, NA, NA) else t_table(gap, test$stderr, test$parameter)
  }
  f_test <- function(model, terms) {
    which <- grep(terms, names(coef(model)))
    estimates <- coef(model)[which]
    spread <- vcov(model)[which, which, drop = FALSE]
    statistic <- drop(estimates %*% solve(spread, estimates)) / length(which)
    f_table(estimates, spread, statistic, length(which), df.residual(model))
  }
  means_of <- function(model) {
    emmeans::emmeans(model, "group", data = people, at = usual,
                     cov.keep = character(), nesting = NULL)
  }
  by_group <- lm(change ~ group, people)
  plain <- means_of(by_group)
  methods <- list(welch = welch, pooled = function(weights) contrasts_of(plain, weights))
  tests <- list(change_anova = f_test(by_group, "^group"), change_welch = welch_anova(people))
  ancova <- lm(reformulate(c("before", "group", roles(rows, "c")), "after"), people)
  if (!anyNA(coef(ancova)) && df.residual(ancova) > 0) {
    adjusted <- means_of(ancova)
    methods$ancova <- function(weights) contrasts_of(adjusted, weights)
    tests$ancova_group <- f_test(ancova, "^group")
    slopes <- update(ancova, . ~ . + before:group)
    if (!anyNA(coef(slopes)) && df.residual(slopes) > 0) {
      tests$equal_slopes <- f_test(slopes, "^before:")
    }
    tables$adjusted_means <- data.frame(group = groups, methods$ancova(diag(length(groups))))
    if (length(roles(rows, "c"))) {
      terms <- terms_of(rows, roles(rows, "c"))
      tables$covariates <- cbind(terms[c("column", "level")], coefficient_table(ancova, terms$name))
    }
  }
  tests <- Filter(length, tests)
  tables$tests <- stack_rows(names(tests), function(test) cbind(test, tests[[test]]))
  tables$differences <- stack_rows(names(methods), function(method) {
    pairs <- pairs_of(groups, methods[[method]])
    cbind(method, pairs[pairs$other == groups[1], !names(pairs) %in% c("other", "p_holm")])
  })
  tables$pairs <- pairs_of(groups, methods[[if (is.null(methods$ancova)) "welch" else "ancova"]])
  size <- function(estimate, pair) {
    changes <- split(people$change, people$group)[pair]
    df <- sum(lengths(changes)) - 2
    squares <- sum(vapply(changes, function(x) sum((x - mean(x))^2), 0))
    estimate / sqrt(squares / df) * exp(lgamma(df / 2) - lgamma((df - 1) / 2)) / sqrt(df / 2)
  }
  tables$pairs$hedges_g <- with(tables$pairs, mapply(size, estimate, Map(c, group, other)))
  tables$average <- methods$pooled(rep(1 / length(groups), length(groups)))
  tables
}

welch_anova <- function(people) {
  means <- tapply(people$change, people$group, mean)
  errors <- tapply(people$change, people$group, function(x) var(x) / length(x))
  if (length(means) > 2 && any(errors == 0)) return(NULL)
  test <- if (length(means) > 2) {
    unlist(oneway.test(change ~ group, people)[c("statistic", "parameter")])
  } else {
    with(t.test(change ~ group, people), c(statistic^2, 1, parameter))
  }
  spread <- diag(errors[-1], length(means) - 1) + errors[[1]]
  f_table(c(means[-1] - means[1]), spread, test[[1]], test[[2]], test[[3]])
}
