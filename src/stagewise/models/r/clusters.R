# ---- Regression where subjects repeat: CR2 errors with Satterthwaite's degrees of freedom ----

# A t test for each row of `weights` on the coefficients of an lm or a glm (Bell & McCaffrey, 2002).
by_subject <- function(model, subject, weights) {
  x <- model.matrix(model) * if (inherits(model, "glm")) sqrt(model$weights) else 1
  residual <- residuals(model, "pearson")
  bread <- chol2inv(qr.R(qr(x, tol = 1e-12)))
  members <- split(seq_len(nrow(x)), ifelse(is.na(subject), -seq_along(subject), subject))
  parts <- lapply(members, function(own) {
    block <- x[own, , drop = FALSE]
    free <- eigen(diag(length(own)) - block %*% bread %*% t(block), symmetric = TRUE)
    root <- ifelse(free$values > 1e-8, 1 / sqrt(abs(free$values)), 0)
    adjusted <- free$vectors %*% (root * t(free$vectors)) %*% block %*% bread %*% t(weights)
    list(score = drop(residual[own] %*% adjusted), size = colSums(adjusted^2),
         shared = crossprod(block, adjusted))
  })
  df <- vapply(seq_len(nrow(weights)), function(contrast) {
    size <- vapply(parts, function(part) part$size[contrast], 0)
    shared <- stack_rows(parts, function(part) part$shared[, contrast])
    own <- rowSums(shared %*% bread * shared)
    across <- bread %*% crossprod(shared)
    sum(size - own)^2 / (sum(size^2 - 2 * size * own) + sum(across * t(across)))
  }, 0)
  scores <- stack_rows(parts, function(part) part$score)
  t_table(drop(weights %*% coef(model)), sqrt(colSums(scores^2)), df)
}
