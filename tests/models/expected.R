# Prints the values that the tests in this folder expect: Rscript tests/models/expected.R
options(digits = 10, width = 160)
emmeans::emm_options(opt.digits = FALSE)
show <- function(name, value) { cat("\n", name, "\n", sep = ""); print(value) }

runners <- read.csv("examples/describe/simulated-runners.csv", na.strings = "")
six <- function(x) c(n = sum(!is.na(x)), mean = mean(x, na.rm = TRUE), sd = sd(x, na.rm = TRUE),
                     quantile(x, c(.25, .5, .75), na.rm = TRUE))
show("describe", rbind(do.call(rbind, tapply(runners$vo2max, runners$programme, six)), six(runners$vo2max)))
show("levels", 100 * prop.table(table(runners$level, runners$programme), 2))

riders <- read.csv("examples/agreement/simulated-riders.csv")

# CR2 and its degrees of freedom, straight from the N by N matrices of the definition.
robust <- function(model, id, tested) {
  w <- if (inherits(model, "glm")) sqrt(model$weights) else 1
  X <- model.matrix(model) * w
  e <- residuals(model, "pearson")
  M <- solve(crossprod(X))
  I_H <- diag(nrow(X)) - X %*% M %*% t(X)
  C <- diag(ncol(X))[tested, , drop = FALSE]
  rows <- split(seq_along(id), id)
  L <- lapply(rows, function(g) {
    s <- eigen(I_H[g, g, drop = FALSE], symmetric = TRUE)
    s$vectors %*% (t(s$vectors) / sqrt(s$values)) %*% X[g, , drop = FALSE] %*% M %*% t(C)
  })
  V <- Reduce(`+`, Map(function(l, g) tcrossprod(crossprod(l, e[g])), L, rows))
  W <- solve(chol(C %*% M %*% t(C)))
  P <- Map(function(l, g) I_H[, g, drop = FALSE] %*% l %*% W, L, rows)
  total <- 0
  for (a in P) for (b in P) { s <- crossprod(a, b); total <- total + sum(s * t(s)) + sum(diag(s))^2 }
  q <- length(tested); eta <- q * (q + 1) / total; b <- C %*% coef(model)
  f <- c(t(b) %*% solve(V, b)) * (eta - q + 1) / (eta * q)
  c(std_error = sqrt(V[1, 1]), error_df = eta - q + 1, statistic = f, p_value = pf(f, q, eta - q + 1, lower.tail = FALSE))
}

agree <- function(x, y, id) {
  k <- !is.na(x + y); x <- x[k]; y <- y[k]; id <- factor(id[k]); d <- x - y; m <- table(id)
  s <- sd(d)
  if (any(m > 1)) {
    a <- anova(lm(d ~ id))$`Mean Sq`
    m0 <- (sum(m)^2 - sum(m^2)) / ((length(m) - 1) * sum(m))
    s <- sqrt((a[1] - a[2]) / m0 + a[2])
  }
  off <- unlist(lapply(levels(id), function(g) y[id == g] - predict(lm(y ~ x, subset = id != g), data.frame(x = x[id == g]))))
  level <- robust(lm(d ~ 1), id, 1)
  c(n = length(d), bias = mean(d), bias_high = mean(d) + qt(.975, level[[2]]) * level[[1]],
    limit_low = mean(d) - 1.96 * s, limit_high = mean(d) + 1.96 * s, r = cor(x, y),
    ccc = 2 * mean((x - mean(x)) * (y - mean(y))) / (mean((x - mean(x))^2) + mean((y - mean(y))^2) + mean(d)^2),
    prediction_error = sqrt(mean(off^2)))
}
first <- riders[riders$visit == 1, ]
show("agreement, repeated", with(riders, agree(dmax, mlss, rider)))
show("agreement, first visits", with(first, agree(fixed_4, mlss, rider)))
show("agreement, two methods", with(riders, agree(mod_dmax, fixed_4, rider)))
show("agreement, time trial", with(riders, agree(mlss, trial_time, rider))[c("r", "prediction_error")])

adjusted <- lm(mlss ~ age + sex + fixed_4 + I(fixed_4^2), first)
show("covariates", coef(summary(adjusted)))
show("test", anova(lm(mlss ~ age + sex, first), adjusted))
show("prediction", summary(emmeans::emmeans(adjusted, ~ 1, at = list(fixed_4 = 260))))
show("surface", coef(summary(lm(trial_time ~ sex + mlss * age, first))))
show("r", with(first, unlist(cor.test(age, mlss)[c("estimate", "conf.int")])))
partial <- with(first, cor(resid(lm(age ~ sex)), resid(lm(mlss ~ sex))))
show("partial r", tanh(atanh(partial) + c(0, -1, 1) * qnorm(.975) / sqrt(nrow(first) - 4)))

curve <- lm(trial_time ~ mlss + I(mlss^2), riders)
show("curve by subject", rbind(square = robust(curve, riders$rider, 3), both = robust(curve, riders$rider, 2:3)))
show("sandwich", sqrt(diag(sandwich::vcovCL(curve, ~rider, type = "HC2"))))
z <- sapply(unique(riders$rider), function(g) with(riders[riders$rider != g, ], atanh(cor(mlss, trial_time))))
reach <- qt(.975, length(z) - 1) * sqrt((length(z) - 1) * mean((z - mean(z))^2))
show("r by subject", tanh(atanh(cor(riders$mlss, riders$trial_time)) + c(0, -1, 1) * reach))
odds <- glm(fixed_4 - mlss > 15 ~ age + sex, binomial, riders, control = list(epsilon = 1e-14))
show("odds", coef(odds))
show("odds by subject", rbind(age = robust(odds, riders$rider, 2), both = robust(odds, riders$rider, 2:3)))

titanic <- glm(Survived ~ Class + Sex, binomial, as.data.frame(Titanic), weights = Freq, control = list(epsilon = 1e-14))
show("counts", coef(summary(titanic)))
show("counts' tests", drop1(titanic, test = "LRT"))
show("frequencies", c(Titanic))

steps <- data.frame(x = rep(1:6, 2), y = c(1.0, 1.1, 1.2, 2.1, 4.0, 8.1, 0.9, 1.0, 1.4, 2.0, 4.3, 7.8))
show("lack of fit", anova(lm(y ~ x, steps), lm(y ~ factor(x), steps)))

hurt <- na.omit(read.csv("examples/logistic/simulated-runners.csv")[c("injured", "weekly_km", "sleep_h")])
model <- glm(injured == "yes" ~ weekly_km * sleep_h, binomial, hurt, control = list(epsilon = 1e-14))
slopes <- function(b) with(hurt, {
  weight <- dlogis(drop(model.matrix(model) %*% b))
  c(mean(weight * (b[2] + b[4] * sleep_h)), mean(weight * (b[3] + b[4] * weekly_km)))
})
gradient <- numDeriv::jacobian(slopes, coef(model))
show("products", rbind(slopes(coef(model)), sqrt(diag(gradient %*% vcov(model) %*% t(gradient)))))
