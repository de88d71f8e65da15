# The expected values of test_unstructured.py and test_covariates_over_time.py.
# From the project's folder: Rscript tests/trend/expected.R   (R 4.5.3, mmrm 0.3.18, emmeans 2.0.4)
suppressMessages({library(mmrm); library(emmeans); library(lmerTest)})
options(contrasts = c("contr.sum", "contr.poly"), digits = 9, width = 200)
d <- read.csv("tests/trend/riders.csv", stringsAsFactors = TRUE)
d$time <- factor(d$week)
d <- d[!is.na(d$watts), ]
show <- function(title, x) { cat("\n#", title, "\n"); print(as.data.frame(x)) }
last <- list(last = c(-1, 0, 0, 1))
questions <- function(m) {
  show("average", contrast(emmeans(m, ~time), last))
  show("pairs", pairs(contrast(emmeans(m, ~ time | group), last), by = NULL, reverse = TRUE, adjust = "holm"))
  show("mean", as.data.frame(emmeans(m, ~ time | group))[4, ])
}
exact <- function(...) mmrm(..., optimizer = "nlminb", optimizer_control = list(rel.tol = 1e-13))

m <- exact(watts ~ group * time + mass + sex + us(time | rider), d,
           method = "Kenward-Roger", vcov = "Kenward-Roger-Linear")
questions(m)
show("mass", coef(summary(m))["mass", , drop = FALSE])
show("group:time", df_md(m, diag(length(coef(m)))[grep(":", names(coef(m))), ]))

few <- droplevels(d[as.integer(d$rider) <= 9, ])
questions(exact(watts ~ group * time + age + cs(time | rider), few,
                method = "Satterthwaite", vcov = "Empirical-Bias-Reduced"))

m <- lmer(watts ~ group * time + mass + sex + (1 | rider), d)
show("random intercept", contrast(emmeans(m, ~time, lmer.df = "satterthwaite"), last))
show("its tests", anova(m))

w <- merge(d[d$week == 0, ], d[d$week == 12, c("rider", "watts")], by = "rider")
m <- lm(watts.y ~ watts.x + group + mass + sex, w, contrasts = list(group = "contr.treatment", sex = "contr.treatment"))
show("ancova", coef(summary(m)))
show("ancova_group", drop1(m, "group", test = "F"))
show("equal_slopes", anova(m, update(m, ~ . + watts.x:group)))
show("adjusted_means", emmeans(m, ~group))
show("pairs", pairs(emmeans(m, ~group), reverse = TRUE, adjust = "holm"))
show("average", emmeans(lm(I(watts.y - watts.x) ~ group, w), ~1))

first <- d[d$week == 0, ]
first$dose <- c(0, 1, 4)[first$group]
show("independent", anova(lm(watts ~ age + sex + dose + factor(dose), first)))
show("its means", emmeans(lm(watts ~ age + sex + group, first), ~group))
show("its slope", coef(summary(lm(watts ~ age + sex + dose, first))))
