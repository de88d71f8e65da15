"""An `accept` entry without `covers` is for the doubts that its test had when it was first used."""

import pytest
from club import CONTAMINATED, LACTATE, RATES, run, write_club, write_test
from mailing import LATER
from squad import edit
from tabs import Tab

import stagewise
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Confirmation

SLIPPED = [*LACTATE["A1"][:-1], 82]


@pytest.fixture
def spec(tmp_path):
    spec = write_club(tmp_path / "lab")
    write_test(spec, "A1", lactate=CONTAMINATED)
    assert stagewise.check(spec).status == 1
    spec.write_text(spec.read_text() + "    accept: [{subject: A1, test: 2026-03-25}]\n")
    return spec


@pytest.mark.parametrize("command", ["build", "approve", "serve"])
def test_a_later_doubt_holds_the_test_again(spec, command):
    if command != "approve":
        add_entries(spec, lambda _: [Confirmation(subject="A2", address="a2@example.org")])
    if command == "serve":
        Tab(spec).open()
    elif command == "approve":
        run("approve", spec, "--all")
    else:
        edit(spec, "{athletes: {kind: athlete}}", "{}")
        assert [stagewise.build(spec).status for _ in range(2)] == [0, 0]
    assert stagewise.check(spec).status == 0
    write_test(spec, "A1", lactate=SLIPPED)
    assert stagewise.check(spec).status == 1
    tab = Tab(spec)
    assert tab.open_test("A1").press("accept") is None
    assert stagewise.check(spec).status == 0


def test_an_alarming_retest_that_it_settled_stays_settled(spec):
    path = write_test(spec, "A1", "2026-04-25", LATER)
    for rate in reversed(RATES):
        edit(path, f",{rate}", f",{rate + 20}")
    assert stagewise.check(spec).status == 1
    edit(spec, "2026-03-25}", "2026-03-25}, {subject: A1, test: 2026-04-25}")
    run("approve", spec, "--all")
    assert stagewise.check(spec).status == 0


def test_checking_building_and_looking_start_no_record(spec):
    edit(spec, "{athletes: {kind: athlete}}", "{}")
    before = set(spec.parent.iterdir())
    assert stagewise.check(spec).status == stagewise.build(spec).status == 0
    Tab(spec).open()
    assert set(spec.parent.iterdir()) == before | {spec.parent / "reports"}
