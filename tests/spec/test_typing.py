import pytest
from lab_files import LONG, spec_from, spec_text

from stagewise.problems import InputError


def test_a_windows_path_in_double_quotes(tmp_path):
    with pytest.raises(InputError, match="line 2: Between double quotes"):
        spec_from(tmp_path, spec_text(r"data\new.csv", LONG))


def test_tabs_within_a_line(tmp_path):
    assert spec_from(tmp_path, "title:\tX \t# note\n" + spec_text("t.csv", LONG)).title == "X"
