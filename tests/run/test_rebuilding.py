import json
import os
import shutil
import subprocess
import sys

import pytest
from pypdf import PdfReader
from squad import (
    ATHLETES,
    LACTATE,
    command,
    edit,
    paths,
    snapshot,
    stage_rows,
    write_squad,
    write_test,
)

import stagewise
from stagewise.output import fingerprint

ANN, BOB, CAT = (f"athletes/{name}.pdf" for name in ["Ann", "Bob", "Cat"])
THRESHOLDS = "results/lactate/thresholds.csv"


def states(run):
    return {document.path: document.state for document in run.documents}


def test_a_rerun_goes_by_content_and_loads_no_numerical_library(built):
    for path in built.parent.rglob("*.csv"):
        os.utime(path, (0, 0))
    script = (
        "import stagewise, sys; run = stagewise.build(sys.argv[1]);"
        "print({o.state for o in run.outputs}, "
        "{'numpy', 'pandas', 'matplotlib', 'weasyprint'} & sys.modules.keys())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, built], text=True)
    assert printed.strip() == "{'unchanged'} set()"


def test_a_rerun_repeats_the_findings_and_the_status(spec):
    write_test(spec.parent, "Bob-1", [1.0, 1.1, 9.5, 1.9, 6.2])
    first, second = stagewise.build(spec), stagewise.build(spec)
    assert (first.status, second.status) == (1, 1)
    assert second.findings == first.findings
    assert not paths(second, "written")


def test_editing_one_sample_rewrites_that_report_and_no_other(built):
    before = snapshot(built.parent / "reports", "*.pdf")
    edit(built.parent / "tests/Bob-1.csv", "3.8", "3.9")
    run = stagewise.build(built)
    after = snapshot(built.parent / "reports", "*.pdf")
    assert paths(run, "written") & before.keys() == {BOB, "summary.pdf"}
    assert {path for path in before if before[path] != after[path]} == {BOB, "summary.pdf"}


def test_a_report_does_not_depend_on_the_rows_above_it(tmp_path):
    spec = write_squad(tmp_path, ATHLETES)
    edit(spec, "tests/*.csv", "tests/Bob-1.csv")
    stagewise.build(spec)
    alone = (tmp_path / "reports" / BOB).read_bytes()
    newcomer = stage_rows("Abe", 7, LACTATE["Cat-1"])
    edit(tmp_path / "tests/Bob-1.csv", "lactate\n", "lactate\n" + newcomer)
    assert states(stagewise.build(spec, subject="Bob"))[BOB] == "unchanged"
    assert states(stagewise.build(spec, subject="Bob", force=True))[BOB] == "written"
    assert (tmp_path / "reports" / BOB).read_bytes() == alone


def test_deleted_and_altered_outputs_are_written_again(built):
    out = built.parent / "reports"
    before = snapshot(out)
    (out / ANN).unlink()
    (out / BOB).write_bytes(before[CAT])
    (out / THRESHOLDS).write_text("edited")
    assert paths(stagewise.build(built), "written") == {ANN, BOB, THRESHOLDS}
    assert all((out / path).read_bytes() == before[path] for path in [ANN, BOB, THRESHOLDS])


@pytest.mark.parametrize("content", [None, b"", b'{"version": 1, "stat', b"[]", b"\xff\x00"])
def test_a_lost_or_damaged_record_costs_no_document(built, content):
    record = built.parent / "reports/run.json"
    record.unlink() if content is None else record.write_bytes(content)
    assert set(states(stagewise.build(built)).values()) == {"unchanged"}
    assert json.loads(record.read_bytes())["version"] == 1


def test_subject_leaves_the_rest_whole_and_lists_what_is_behind(built):
    before = snapshot(built.parent / "reports")
    edit(built.parent / "tests/Bob-1.csv", "3.8", "3.9")
    edit(built.parent / "tests/Cat-1.csv", "3.4", "3.5")
    run = stagewise.build(built, subject="Bob")
    assert states(run) == {ANN: "unchanged", BOB: "written", CAT: "stale", "summary.pdf": "stale"}
    after = snapshot(built.parent / "reports")
    changed = {path for path in after if after[path] != before[path]}
    assert changed == {BOB, "run.json", ".stagewise/ledger", ".stagewise/tests.cache"}
    assert paths(stagewise.build(built), "written") >= {CAT, "summary.pdf", THRESHOLDS}


@pytest.mark.parametrize("change", ["spec", "template", "version"])
def test_what_all_reports_depend_on_outdates_them_all(built, change, monkeypatch):
    if change == "spec":
        edit(built, "data:\n", "lab: {name: Another lab}\ndata:\n")
    elif change == "version":
        monkeypatch.setattr(fingerprint, "__version__", "99")
    else:
        from stagewise.rendering import assets

        copy = shutil.copytree(assets.built_in_templates(), built.parent / "templates")
        with next(copy.glob("*.css")).open("a") as sheet:
            sheet.write("body { color: red }")
        monkeypatch.setattr(assets, "built_in_templates", lambda: copy)
    run = stagewise.build(built, subject="Cat")
    assert paths(run, "stale") >= {ANN, BOB, "summary.pdf"}
    assert paths(run, "written") == {CAT}


def test_force_writes_everything(spec):
    first = stagewise.build(spec)
    assert paths(stagewise.build(spec, force=True), "written") == paths(first, "written") != set()


def test_the_bytes_do_not_depend_on_folder_zone_locale_or_workers(built, original, tmp_path):
    out = tmp_path / "élsewhere"
    settings = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "LANG": "de_DE", "PYTHONHASHSEED": "7"}
    result = command("build", built, "--out", out, "--jobs", 3, "--quiet", **settings)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert snapshot(out) == snapshot(original / "reports")


def test_an_unreadable_file_is_named_and_its_athletes_keep_their_reports(built):
    out = built.parent / "reports"
    before = snapshot(out)
    (built.parent / "tests/Ann-2.csv").write_bytes(b"\0" * 64)
    edit(built.parent / "tests/Bob-1.csv", "3.8", "high")
    (built.parent / "tests/Cat-1.csv").unlink()
    run = stagewise.build(built, prune=True)
    assert run.status == 1
    assert states(run) == {ANN: "stale", BOB: "stale", CAT: "obsolete", "summary.pdf": "written"}
    assert all((out / path).read_bytes() == before[path] for path in [ANN, BOB, CAT])
    record = json.loads((out / "run.json").read_bytes())
    assert [file["file"] for file in record["unreadable"]] == ["tests/Ann-2.csv", "tests/Bob-1.csv"]
    assert "Ann-2.csv" in PdfReader(out / "summary.pdf").pages[0].extract_text()

    for name in ["Ann-2", "Bob-1", "Cat-1"]:
        write_test(built.parent, name, LACTATE[name])
    run = stagewise.build(built)
    assert run.status == 0
    assert paths(run, "unchanged") >= {ANN, BOB, CAT}
    assert (out / "summary.pdf").read_bytes() == before["summary.pdf"]
