# ---- Several outcomes: each one's main estimate, and Holm's adjustment across them ----

redo_overview <- function(results, effects) {
  table <- stack_rows(seq_along(results), function(index) {
    r <- results[[index]]
    outcome <- names(results)[index]
    tests <- r$tests[match(c("ancova_group", "change_welch", "change_anova"), r$tests$test), ]
    groups <- Find(NROW, list(r$last_visit, r$mixed_tests[r$mixed_tests$term == "group:time", ],
                              tests[!is.na(tests$test), ]))
    averages <- r$changes[r$changes$group == "", ]
    main <- switch(effects[index],
      difference = r$pairs,
      adjusted = if (nrow(r$pairs) > 1) r$last_visit else tail(r$group_differences, 1),
      icc = r$icc[r$icc$type == "ICC(2,1)", ],
      slope = r$totals,
      change = Find(NROW, list(averages[NROW(averages), ], r$average, r$paired[r$paired$n > 1, ]))
    )
    figure <- function(table, column) c(table[[column]], NA)[1]
    data.frame(outcome, estimate = figure(main, "estimate"), conf_low = figure(main, "conf_low"),
               conf_high = figure(main, "conf_high"), p_value = figure(main, "p_value"),
               groups_p_value = if (isFALSE(groups$redone)) NA else figure(groups, "p_value"))
  })
  table$p_holm <- p.adjust(table$p_value, "holm")
  table$groups_p_holm <- p.adjust(table$groups_p_value, "holm")
  # Holm's adjustment of a column needs every test in it.
  if (anyNA(table$groups_p_value)) table$groups_p_holm <- table$groups_p_value <- NULL
  if (anyNA(table$p_value)) table <- table[c("outcome", "estimate")]
  list(overview = within_tolerance(table, ITERATED))
}
