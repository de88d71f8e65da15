import pytest
from pages import analysed
from support import ROOT

from stagewise.documents.appendix.software import software_used


@pytest.mark.parametrize(
    ("example", "further"),
    [
        ("describe", set()),
        ("polynomial", {"SciPy"}),
        ("change", {"SciPy", "statsmodels"}),
        ("logistic", {"SciPy", "statsmodels"}),
    ],
)
def test_the_appendix_names_only_the_libraries_behind_its_results(example, further):
    results = analysed(ROOT / "examples" / example / "stagewise.yaml").results.values()
    names = {entry.split()[0] for entry in software_used(results, has_figures=False)}
    assert names == {"stagewise", "Python", "NumPy", "pandas"} | further
