import shutil

import pytest
from click.testing import CliRunner
from squad import DOCUMENTS, RESULTS_ONLY, write_squad

import stagewise
from stagewise.cli import main


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """The squad's folder after one build. Tests only read it."""
    folder = tmp_path_factory.mktemp("original")
    assert stagewise.build(write_squad(folder, DOCUMENTS), jobs=1).status == 0
    return folder


@pytest.fixture
def built(original, tmp_path):
    """The spec in a copy of that folder, whose name would be a pattern to glob."""
    return shutil.copytree(original, tmp_path / "Lab data [2026]") / "stagewise.yaml"


@pytest.fixture
def spec(tmp_path):
    """A spec without documents, which builds in a moment."""
    return write_squad(tmp_path / "lab", RESULTS_ONLY)


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False
    )
