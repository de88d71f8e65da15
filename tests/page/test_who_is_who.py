"""One press says who is who, for good."""

import pytest
from lab_files import LONG, long_rows, save, spec_text

import stagewise

KEYS = f"{LONG}, test: day, name: name"


def write(folder, people):
    rows = [row for day, who in enumerate(people, 1) for row in long_rows(*who, day)]
    save(folder / "t.csv", [["id", "name", "day", "load", "lactate"], *rows])


def held(spec):
    return [f.test for f in stagewise.check(spec).findings if f.level != "note"]


@pytest.mark.parametrize(
    ("first", "second", "third"),
    [
        (("A", "Kari Nord"), ("A", "Kari Sund"), ("A", "Eva Lie")),
        (("Mario Costa", ""), ("Maria Costa", ""), ("Marco Costa", "")),
    ],
)
def test_an_answer_outlasts_the_next_tests_and_covers_nobody_else(
    tmp_path, new_tab, first, second, third
):
    write(tmp_path, [first, second])
    spec = save(tmp_path / "s.yaml", spec_text("t.csv", KEYS) + "reports: {}\n")
    tab = new_tab(spec).open("test", analysis="a", subject=second[0], test="2")
    assert held(spec) and 'id="accept"' in tab.html
    assert tab.press("accept") is None
    assert not held(spec) and "on the page" not in tab.text
    write(tmp_path, [first, second, second, second, first])
    assert not held(spec)
    write(tmp_path, [first, second, first, third])
    assert "4" in held(spec)


def test_undoing_the_answer_holds_the_other_test_again(tmp_path, new_tab):
    write(tmp_path, [("A", "Kari Nord"), ("A", "Kari Sund")])
    spec = save(tmp_path / "s.yaml", spec_text("t.csv", KEYS) + "reports: {}\n")
    tab = new_tab(spec).open("test", analysis="a", subject="A", test="2")
    other = tab.another()
    tab.press("accept")
    assert "two people" not in other.open("test", analysis="a", subject="A", test="1").text
    tab.press("undo")
    assert "two people" in other.open("test", analysis="a", subject="A", test="1").text


@pytest.mark.parametrize("odd", ["Ann Breg", "Berg Ann", "ann berg"])
def test_one_press_joins_two_spellings_for_good_and_can_be_undone(tmp_path, new_tab, odd):
    people = [("Ann Berg", ""), ("Ann Berg", ""), (odd, "")]
    write(tmp_path, people)
    spec = save(tmp_path / "s.yaml", text := spec_text("t.csv", KEYS) + "reports: {}\n")
    tab = new_tab(spec).open("test", analysis="a", subject=odd, test="3")
    assert held(spec) == ["3"] and f"read {odd} as Ann Berg" in tab.text
    assert "meanwhile" in tab.press("", "setup/join", usual="Bo Lind")
    assert "meanwhile" in tab.press("", "setup/join", stamp="older")
    assert tab.press("", "setup/join") is None
    assert f"{odd} is now read as Ann Berg" in tab.text
    write(tmp_path, [*people, (odd, "")])
    assert not held(spec)
    later = tab.another().open("test", analysis="a", subject="Ann Berg", test="4")
    assert "<h1>Ann Berg" in later.html and 'id="join"' not in later.html
    assert tab.press("", "setup/undo") is None
    assert spec.read_text() == text and held(spec)


def test_a_spelling_that_was_joined_follows_its_athlete(tmp_path, new_tab):
    write(tmp_path, [("Ann Berg", "")] * 3 + [("Ann Breg", ""), ("AB", "")])
    keys = f"{KEYS}, spellings: {{AB: Ann Breg}}"
    spec = save(tmp_path / "s.yaml", spec_text("t.csv", keys) + "reports: {}\n")
    tab = new_tab(spec).open("test", analysis="a", subject="Ann Breg", test="4")
    assert tab.press("", "setup/join") is None
    assert "<h1>Ann Berg" in tab.open("test", analysis="a", subject="Ann Berg", test="5").html
