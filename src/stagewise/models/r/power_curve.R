# ---- A polynomial. The degree is stagewise's; the tests that chose it are redone ----

power_curve <- function(rows, degree, max_degree, products = FALSE, clustered = FALSE) {
  predictors <- roles(rows, "x")
  x <- scale(rows[predictors])
  centres <- attr(x, "scaled:center")
  sds <- attr(x, "scaled:scale")
  each <- diag(length(predictors))
  # A term is a row of exponents. Two values have no square of their own.
  distinct <- apply(x, 2, function(values) length(unique(values)))
  powers <- function(highest) {
    raised <- function(power) power * each[distinct > power, , drop = FALSE]
    rbind(0 * each[1, ], stack_rows(seq_len(highest), raised))
  }
  pairs <- if (products) t(combn(length(predictors), 2, function(pair) colSums(each[pair, ])))
  fit <- function(terms) {
    rows$term <- apply(terms, 1, function(exponents) apply(t(x)^exponents, 2, prod))
    rows$term <- rows$term[, -1, drop = FALSE]
    formula <- reformulate(c("1", if (nrow(terms) > 1) "term", roles(rows, "c")), "outcome")
    lm(formula, rows, tol = 1e-12)
  }
  terms <- rbind(powers(degree), pairs)
  model <- fit(terms)
  tested <- function(weights) {
    if (clustered) return(by_subject(model, rows$subject, weights))
    variance <- rowSums(weights %*% vcov(model) * weights)
    t_table(drop(weights %*% coef(model)), sqrt(variance), df.residual(model))
  }
  coefficients <- stack_rows(c("raw", "centred"), function(form) {
    shifts <- if (form == "raw") -centres else 0 * centres
    # The binomial theorem turns coefficients of standard scores into those of this form.
    every <- seq_len(nrow(terms))
    weights <- outer(every, every, Vectorize(function(wanted, fitted) {
      prod(choose(terms[fitted, ], terms[wanted, ]) *
             shifts^pmax(terms[fitted, ] - terms[wanted, ], 0) / sds^terms[fitted, ])
    }))
    weights <- cbind(weights, matrix(0, nrow(terms), length(coef(model)) - nrow(terms)))
    named <- function(nth) {
      apply(terms > 0, 1, function(used) c(heading(rows, predictors[used]), "", "")[nth])
    }
    table <- data.frame(form, power = as.character(apply(terms, 1, max)), tested(weights),
                        redone = rowSums(terms) > 0 | form == "raw" | !length(roles(rows, "c")))
    if (length(predictors) > 1) cbind(table, predictor = named(1), times = named(2)) else table
  })
  blocks <- c(lapply(0:max_degree, powers), if (products) list(rbind(powers(max_degree), pairs)))
  nested <- lapply(blocks, fit)
  statistics <- function(model) {
    data.frame(r_squared = summary(model)$r.squared, adj_r_squared = summary(model)$adj.r.squared,
               residual_sd = sigma(model))
  }
  with_test <- function(smaller, larger) {
    if (clustered) return(statistics(larger))
    cbind(statistics(larger), added(smaller, larger), aic = AIC(larger))
  }
  tables <- list(
    model = cbind(n = nrow(rows), with_test(nested[[1]], model)),
    steps = cbind(degree = c(as.character(seq_len(max_degree)), if (products) ""),
                  do.call(rbind, Map(with_test, head(nested, -1), nested[-1]))),
    coefficients = coefficients
  )
  # Bonferroni's rule for a degree that the data chose: half of alpha for 1, a quarter for 2, ...
  if (!clustered) {
    tables$model$p_chosen <- min(1, tables$model$p_value * 2^min(degree, max_degree - 1))
  }
  if (length(roles(rows, "c"))) {
    named <- terms_of(rows, roles(rows, "c"))
    weights <- diag(length(coef(model)))[match(named$name, names(coef(model))), , drop = FALSE]
    tables$covariates <- cbind(named[c("column", "level")], tested(weights))
  } else if (length(predictors) == 1 && !clustered && nrow(rows) > 3) {
    test <- cor.test(rows$x1, rows$outcome)
    tables$model <- cbind(tables$model, r = test$estimate,
                          r_low = test$conf.int[1], r_high = test$conf.int[2])
  }
  tables
}
