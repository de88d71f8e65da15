"""The works that the models' methods cite. Each is cited second-hand."""

ALBERT = (
    "Albert, A., & Anderson, J. A. (1984). On the existence of maximum likelihood estimates in "
    "logistic regression models. Biometrika, 71(1), 1–10."
)
BARNARD = (
    "Barnard, J., & Rubin, D. B. (1999). Small-sample degrees of freedom with multiple "
    "imputation. Biometrika, 86(4), 948–955."
)
BELL = (
    "Bell, R. M., & McCaffrey, D. F. (2002). Bias reduction in standard errors for linear "
    "regression with multi-stage samples. Survey Methodology, 28(2), 169–181."
)
BLAND_ALTMAN = (
    "Bland, J. M., & Altman, D. G. (1999). Measuring agreement in method comparison studies. "
    "Statistical Methods in Medical Research, 8(2), 135–160."
)
BOX = (
    "Box, G. E. P., & Tidwell, P. W. (1962). Transformation of the independent variables. "
    "Technometrics, 4(4), 531–550."
)
COHEN = (
    "Cohen, J., Cohen, P., West, S. G., & Aiken, L. S. (2003). Applied multiple "
    "regression/correlation analysis for the behavioral sciences (3rd ed.). Erlbaum."
)
DELONG = (
    "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two "
    "or more correlated receiver operating characteristic curves: A nonparametric approach. "
    "Biometrics, 44(3), 837–845."
)
FIRTH = (
    "Firth, D. (1993). Bias reduction of maximum likelihood estimates. Biometrika, 80(1), 27–38."
)
FOX = (
    "Fox, J., & Monette, G. (1992). Generalized collinearity diagnostics. Journal of the American "
    "Statistical Association, 87(417), 178–183."
)
GREENHOUSE = (
    "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. "
    "Psychometrika, 24(2), 95–112."
)
HEINZE = (
    "Heinze, G., & Schemper, M. (2002). A solution to the problem of separation in logistic "
    "regression. Statistics in Medicine, 21(16), 2409–2419."
)
HOLM = (
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6(2), 65–70."
)
HOPKINS = (
    "Hopkins, W. G. (2000). Measures of reliability in sports medicine and science. "
    "Sports Medicine, 30(1), 1–15."
)
HUYNH = (
    "Huynh, H., & Feldt, L. S. (1976). Estimation of the Box correction for degrees of freedom "
    "from sample data in randomized block and split-plot designs. Journal of Educational "
    "Statistics, 1(1), 69–82."
)
KENWARD = (
    "Kenward, M. G., & Roger, J. H. (1997). Small sample inference for fixed effects from "
    "restricted maximum likelihood. Biometrics, 53(3), 983–997."
)
KUZNETSOVA = (
    "Kuznetsova, A., Brockhoff, P. B., & Christensen, R. H. B. (2017). lmerTest package: Tests in"
    " linear mixed effects models. Journal of Statistical Software, 82(13), 1–26."
)
LAKENS = (
    "Lakens, D. (2013). Calculating and reporting effect sizes to facilitate cumulative science: "
    "A practical primer for t-tests and ANOVAs. Frontiers in Psychology, 4, 863."
)
LIN = (
    "Lin, L. I. (1989). A concordance correlation coefficient to evaluate reproducibility. "
    "Biometrics, 45(1), 255–268."
)
PUSTEJOVSKY = (
    "Pustejovsky, J. E., & Tipton, E. (2018). Small-sample methods for cluster-robust variance "
    "estimation and hypothesis testing in fixed effects models. Journal of Business & Economic "
    "Statistics, 36(4), 672–683."
)
SATTERTHWAITE = (
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
    "components. Biometrics Bulletin, 2(6), 110–114."
)
SHROUT = (
    "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: Uses in assessing rater "
    "reliability. Psychological Bulletin, 86(2), 420–428."
)
VICKERS = (
    "Vickers, A. J., & Altman, D. G. (2001). Analysing controlled trials with baseline and follow "
    "up measurements. BMJ, 323(7321), 1123–1124."
)
