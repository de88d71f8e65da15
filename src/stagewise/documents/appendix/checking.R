# ---- Reading the rows, and comparing R's figures with stagewise's ----

options(width = 160, warn = 1)
differences <- character()
compared <- 0

need <- function(packages) {
  lacking <- packages[!suppressMessages(vapply(packages, requireNamespace, NA, quietly = TRUE))]
  if (length(lacking)) {
    stop("These packages are missing: ", toString(lacking), ". Install them with\n",
         "  install.packages(", deparse(unname(lacking)), ")", call. = FALSE)
  }
}

# The script's own folder, whether it is run by Rscript, by source() or line by line.
folder <- local({
  sourced <- unlist(lapply(sys.frames(), function(frame) frame$ofile))
  run <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  dirname(c(rev(sourced), gsub("~+~", " ", run, fixed = TRUE), "./here")[1])
})

# `columns` gives each column's role in the model, and `levels` the order of its categories.
read_rows <- function(file, columns, levels = list()) {
  rows <- read.csv(file.path(folder, "data", file), colClasses = "character", na.strings = "",
                   encoding = "UTF-8", check.names = FALSE, blank.lines.skip = FALSE)
  names(rows) <- names(columns)
  for (role in names(rows)) {
    text <- rows[[role]]
    rows[[role]] <- if (role == "subject") {
      factor(text)
    } else if (role %in% names(levels)) {
      # An apostrophe in front keeps a spreadsheet from running a label as a formula.
      factor(ifelse(text %in% levels[[role]], text, sub("^'", "", text)), levels[[role]])
    } else {
      as.numeric(text)
    }
  }
  structure(rows, columns = columns)
}

heading <- function(rows, role) unname(attr(rows, "columns")[role])
roles <- function(rows, letter) grep(paste0("^", letter, "[0-9]+$"), names(rows), value = TRUE)
stack_rows <- function(over, row) do.call(rbind, lapply(over, row))

# Rounding is all that parts two exact answers. An optimiser stops a little short of its own.
EXACT <- 1e-6
ITERATED <- 1e-3
within_tolerance <- function(table, tolerance) structure(table, tolerance = tolerance)

agrees <- function(r, ours, column, std_error, tolerance) {
  if (grepl("(^|_)p(_|$)", column)) {
    r <- log(pmax(r, 1e-200))
    ours <- log(pmax(ours, 1e-200))
    size <- 5 * pmax(abs(ours), 1)
  } else if (grepl("statistic|percent|^z$|chisq", column)) {
    size <- pmax(abs(ours), 1)
  } else if (grepl("estimate|low|high", column)) {
    size <- pmax(abs(ours), std_error, na.rm = TRUE)
  } else {
    size <- abs(ours)
  }
  !is.na(r) & (r == ours | abs(r - ours) <= tolerance * size + 1e-10)
}

# R's columns of text say which row is which. A figure that stagewise does not give is passed over.
compare <- function(title, r, ours) {
  keys <- names(r)[vapply(r, is.character, NA)]
  numbers <- names(ours)[vapply(ours, is.numeric, NA)]
  columns <- intersect(setdiff(numbers, keys), names(r))
  row_names <- function(table) {
    do.call(paste, c(list(character(nrow(table))), lapply(table[keys], as.character), sep = "|"))
  }
  tolerance <- c(attr(r, "tolerance"), EXACT)[1]
  r <- r[match(row_names(ours), row_names(r)), , drop = FALSE]
  redone <- if (is.null(r$redone)) rep(TRUE, nrow(r)) else !r$redone %in% FALSE
  r[!redone, columns] <- NA
  verdict <- ifelse(redone, "ok", "not redone")
  for (column in columns) {
    given <- redone & !is.na(ours[[column]])
    error <- if (is.null(ours[["std_error"]])) 0 else ours[["std_error"]]
    wrong <- given & !agrees(r[[column]], ours[[column]], column, error, tolerance)
    verdict[wrong] <- "DIFFERS"
    compared <<- compared + sum(given)
    differences <<- c(differences, sprintf(
      "%s, %s%s: R has %.8g, stagewise has %.8g", title, column,
      gsub("|", " ", row_names(ours), fixed = TRUE), r[[column]], ours[[column]]
    )[wrong])
  }
  lines <- function(table, by, verdict) {
    figures <- lapply(table[columns], function(x) formatC(as.numeric(x), digits = 6, format = "g"))
    data.frame(c(ours[keys], list(by = by), figures, list(verdict = verdict)))
  }
  shown <- rbind(lines(r, "R", ""), lines(ours, "stagewise", verdict))
  cat("\n", title, "\n", sep = "")
  print(shown[order(rep(seq_len(nrow(ours)), 2)), ], row.names = FALSE)
  others <- setdiff(numbers, c(keys, columns, "score"))
  if (length(others)) cat("Columns not redone: ", toString(others), "\n", sep = "")
}

check <- function(analysis, r, stagewise, not_redone = character()) {
  cat("\n==== ", analysis, " ====\n", sep = "")
  for (name in intersect(names(stagewise), names(r))) {
    compare(paste0(analysis, ": ", name), r[[name]], stagewise[[name]])
  }
  others <- c(setdiff(names(stagewise), names(r)), not_redone)
  if (length(others)) cat("\nTables not redone: ", toString(others), "\n", sep = "")
  invisible(r)
}

cannot_redo <- function(analysis, why) cat("\n==== ", analysis, " ====\n", why, "\n", sep = "")

finish <- function() {
  if (length(differences)) {
    cat("\n", paste0(differences, "\n"), sep = "")
    stop(length(differences), " of ", compared, " figures differ.", call. = FALSE)
  }
  cat("\nAll", compared, "figures that were redone agree.\n")
}

# ---- Tests as tables ----

t_table <- function(estimate, std_error, df) {
  reach <- qt(0.975, df) * std_error
  data.frame(estimate, std_error, df, statistic = estimate / std_error,
             p_value = 2 * pt(-abs(estimate / std_error), df),
             conf_low = estimate - reach, conf_high = estimate + reach, row.names = NULL)
}

coefficient_table <- function(model, which = TRUE) {
  t_table(coef(model)[which], sqrt(diag(vcov(model)))[which], df.residual(model))
}

# What `larger` adds to `smaller`, against the error of `error`.
added <- function(smaller, larger, error = larger) {
  sum_sq <- deviance(smaller) - deviance(larger)
  df <- df.residual(smaller) - df.residual(larger)
  error_df <- df.residual(error)
  statistic <- sum_sq / df / (deviance(error) / error_df)
  data.frame(sum_sq, df, error_sum_sq = deviance(error), error_df, statistic,
             p_value = pf(statistic, df, error_df, lower.tail = FALSE))
}

# Each coefficient of these roles: the user's column, the level, and R's name for it.
terms_of <- function(rows, roles) {
  stack_rows(roles, function(role) {
    level <- if (is.factor(rows[[role]])) levels(rows[[role]])[-1] else ""
    data.frame(column = heading(rows, role), level, name = paste0(role, level))
  })
}
