"""The spec's own `tester`, `exclude` and `accept` entries, once they no longer fit the data."""

import pytest
from club import run, write_club, write_test

import stagewise
from stagewise.cli import main

LATER = [1.1, 1.2, 1.4, 1.9, 2.7, 4.5]


@pytest.fixture
def with_entry(tmp_path):
    def write(entry):
        spec = write_club(tmp_path, more=f"    {entry}\n")
        write_test(spec, "A1", "2026-09-25", LATER)
        return spec

    return write


def test_an_entry_from_when_there_was_one_test_holds_only_its_athlete(with_entry):
    spec = with_entry("tester: [{subject: A1, lt2: 245, comment: Start with these zones.}]")
    built = run("build", spec, "--jobs", 1, "--quiet")
    assert built.exit_code == 1
    assert "'A1' has several tests. Add `test`." in built.output
    assert "stagewise.yaml, line 17" in built.output
    assert [path.name for path in (spec.parent / "reports" / "athletes").iterdir()] == ["B2.pdf"]


BOTH, FIRST = {"2026-03-25", "2026-09-25"}, {"2026-03-25"}


@pytest.mark.parametrize(
    ("entry", "message", "held"),
    [
        ("exclude: [{subject: A1, reason: x}]", "several tests", BOTH),
        ("exclude: [{subject: A1, test: 2026-03-26, reason: x}]", "no test '2026-03-26'", BOTH),
        (
            "exclude: [{subject: A1, test: 2026-03-25, intensity: 175, reason: x}]",
            "no sample at 175. Choose from: 100, 140",
            FIRST,
        ),
        ("tester: [{subject: A1, test: 2026-03-25, lt2: high}]", "'high'", FIRST),
        ("exclude: [{subject: A2, reason: x}]", "no subject 'A2'", set()),
        ("accept: [{subject: A1}]", "several tests", set()),
    ],
)
def test_an_entry_that_does_not_fit_is_named_and_holds_no_more_than_it_must(
    with_entry, entry, message, held
):
    checked = stagewise.check(with_entry(entry))
    open_findings = [finding for finding in checked.findings if finding.level != "note"]
    assert checked.status == 1
    assert all(message in f.message and "line 17" in f.place for f in open_findings)
    assert {(f.subject, f.test) for f in open_findings if f.subject} == {("A1", t) for t in held}


def test_windows_leaves_a_quoted_glob_alone(monkeypatch):
    given = {}
    monkeypatch.setattr("click.Group.main", lambda self, *_, **options: given.update(options))
    main()
    assert given["windows_expand_args"] is False
