"""The reference cases from R, through the command line. Each expected.json names its software."""

import pytest
from model_runs import assert_row, case, exported

AUC = {"estimate": "auc", "delong_se": "auc_std_error", "ci_low": "auc_low", "ci_high": "auc_high"}


def run(tmp_path, folder, data=None, **keys):
    data = {"rows": {"file": str(folder / "data.csv"), **(data or {})}}
    return exported(tmp_path, data, model={"kind": "logistic", "data": "rows", **keys})["model"]


def line(source):
    return int(source.rpartition(" ")[2])


def check_counts(tables, expected, header_lines=1):
    names = ["n_rows", "n_used", "n_dropped", "n_events", "separation"]
    assert_row(tables["fit"].iloc[0], {name: expected[name] for name in names})
    dropped = [line(source) - header_lines for source in tables["dropped"]["source"]]
    assert dropped == expected["dropped_rows_1based"]


def check_model(tables, expected):
    terms, fit = tables["coefficients"].set_index("term", drop=False), tables["fit"].iloc[0]
    assert len(terms) == len(expected["coefficients"])
    for term in expected["coefficients"]:
        assert_row(terms.loc[term["term"]], term, se="std_error", p="wald_p")
    assert_row(
        fit,
        {
            name: value
            for name, value in expected.items()
            if type(value) in (int, float) and name != "profile_max_gap_to_confint"
        },
    )
    assert_row(fit, expected["auc"], **AUC)


def check_everything(tables, expected, header_lines=1):
    check_counts(tables, expected, header_lines)
    check_model(tables, expected)
    fit = tables["fit"].iloc[0]
    assert_row(
        fit, {f"residual_{k}": v for k, v in expected["deviance_residual_quantiles"].items()}
    )
    assert_row(fit, expected["lr_test"], chisq="lr_chisq", df="lr_df", p="lr_p")
    for (_, row), test in zip(
        tables["predictor_tests"].iterrows(), expected["lr_test_by_term"], strict=True
    ):
        assert_row(row, test, term="predictor", chisq="lr_chisq", p="lr_p")
    effects = tables["marginal_effects"].set_index("predictor")["estimate"]
    assert_row(effects, expected["average_marginal_effect"])
    checks = tables["linearity"][tables["linearity"]["check"] == "box_tidwell"]
    for (_, row), check in zip(checks.iterrows(), expected["box_tidwell"], strict=True):
        assert row["status"] == ("ok" if check.pop("defined") else "not_positive")
        check.pop("reason", None)
        assert_row(row, check, se="std_error", p="wald_p")
    inflation = tables["collinearity"].set_index("predictor", drop=False)
    assert len(inflation) == len(expected["vif"]["from_model"] if expected["vif"] else [])
    for kind, name in [("from_model", "gvif"), ("from_design", "design_gvif")]:
        for term in (expected["vif"] or {}).get(kind, []):
            renamed = {"term": "predictor", "gvif": name, "gvif_adj": f"{name}_adjusted"}
            assert_row(inflation.loc[term["term"]], term, **renamed)
    influence = tables["influence"].assign(
        row_1based=lambda t: t["source"].map(line) - header_lines
    )
    for index, row in enumerate(expected["largest_cooks"]):
        assert_row(influence.iloc[index], row, cooks="cooks_distance")
    predictions = tables["predictions"].rename(columns=lambda name: name.removeprefix("at_"))
    for (_, row), point in zip(predictions.iterrows(), expected["predictions"] or [], strict=True):
        assert_row(row, point, ci_low="conf_low", ci_high="conf_high")


def test_one_gene_from_the_two_raw_files(tmp_path):
    folder, expected = case("01_logit_joined_tables")
    smoking = {
        "Current smoker: Includes daily and non-daily smokers": 1,
        "Current reformed smoker within past 15 years": 1,
        "Lifelong non-smoker: Less than 100 cigarettes smoked in lifetime": 0,
        "Smoking history not available": "NA",
    }
    data = {
        "gene": {
            "file": str(folder / "synthetic_mrna_seq_fpkm.txt"),
            "where": {"Hugo_Symbol": "ALDH3A1"},
            "transpose": {"headings_to": "PATIENT_ID"},
        },
        "patients": {
            "file": str(folder / "synthetic_clinical_patient.txt"),
            "join": {"data": "gene", "on": "PATIENT_ID"},
            "derive": {
                "aldh3a1": {"log2": "ALDH3A1", "plus": 1},
                "smoking": {"recode": "SMOKING_HISTORY", "values": smoking},
            },
        },
    }
    model = {"kind": "logistic", "data": "patients", "outcome": "smoking", "event": 1}
    model |= {"predictors": "aldh3a1", "predict_at": [9, 12, 15]}
    check_everything(exported(tmp_path, data, model=model)["model"], expected, header_lines=5)


def test_categories_and_gaps(tmp_path):
    folder, expected = case("02_logit_several_categorical_missing")
    predictors = ["position", "previous_injuries", "sleep_h", "weight_kg", "bmi"]
    keys = {"outcome": "injured", "event": "yes", "reference": {"position": "Midfielder"}}
    tables = run(tmp_path, folder, predictors=predictors, **keys)
    check_everything(tables, expected)
    assert not any("stress" in table.to_csv() for table in tables.values())


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("03_logit_complete_separation", {"outcome": "selected", "predictors": "power_w_kg"}),
        (
            "04_logit_quasi_separation",
            {"outcome": "injured", "predictors": ["programme", "load_h"]},
        ),
    ],
)
def test_firth_under_separation(tmp_path, name, keys):
    folder, expected = case(name)
    tables = run(tmp_path, folder, event=1, **keys)
    check_counts(tables, expected)
    terms, fit = tables["coefficients"], tables["fit"].iloc[0]
    assert list(terms["term"][terms["ml_infinite"]]) == expected["terms_with_infinite_ml_estimate"]
    assert set(terms["method"]) == {"firth"}
    for (_, row), term in zip(terms.iterrows(), expected["firth"], strict=True):
        names = [name for name in term if name.startswith("penalized_")]
        assert_row(row, {name.removeprefix("penalized_"): term.pop(name) for name in names}, 1e-5)
        assert_row(row, term, se="std_error", p="wald_p")
    assert fit["penalised_log_likelihood"] == pytest.approx(expected["penalized_log_likelihood"])
    assert fit["residual_deviance"] == pytest.approx(expected["deviance_at_firth_estimate"])


def test_a_bent_logit_with_and_without_its_square(tmp_path_factory):
    folder, expected = case("05_logit_nonlinear")
    keys = {"outcome": "injured", "event": 1, "predict_at": [4, 10, 16]}
    check_everything(
        run(tmp_path_factory.mktemp("a"), folder, predictors="load_h", **keys), expected
    )
    square = {"derive": {"load_h_sq": {"power": "load_h", "exponent": 2}}}
    tables = run(
        tmp_path_factory.mktemp("b"), folder, square, predictors=["load_h", "load_h_sq"], **keys
    )
    check_model(tables, expected["with_square"])
