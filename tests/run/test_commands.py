import hashlib
import io
import json
import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from pypdf import PdfReader
from squad import (
    ATHLETES,
    COMMAND,
    LACTATE,
    RESULTS_ONLY,
    command,
    edit,
    snapshot,
    stage_rows,
    write_squad,
    write_test,
)

import stagewise

SPIKE = [1.0, 1.1, 9.5, 1.9, 6.2]


def test_a_build_writes_the_tables_and_the_record(original):
    out = original / "reports"
    thresholds = pd.read_csv(out / "results/lactate/thresholds.csv")
    first = thresholds.query("subject == 'Ann' and test == 1").set_index("method")["intensity"]
    # R: polyroot(coef(lm(y ~ poly(x, 3, raw = TRUE))) - c(4, 0, 0, 0))
    assert first["fixed_4"] == pytest.approx(267.99, abs=0.005)
    sheet = pd.read_excel(out / "results.xlsx", "lactate.thresholds", engine="openpyxl")
    assert sheet["intensity"].equals(thresholds["intensity"])

    record = json.loads((out / "run.json").read_bytes())
    assert (record["version"], record["status"]) == (1, 0)
    assert record["versions"]["stagewise"] == stagewise.__version__
    assert record["inputs"] == {
        name: hashlib.sha256(content).hexdigest()
        for name, content in snapshot(original).items()
        if not name.startswith("reports/")
    }
    assert {document["path"]: document["state"] for document in record["documents"]} == (
        dict.fromkeys(snapshot(out, "*.pdf"), "written")
    )


def test_check_prints_what_awaits_review_and_writes_nothing(spec, cli):
    assert cli("check", spec).exit_code == 0
    write_test(spec.parent, "Bob-1", SPIKE)
    result = cli("check", spec)
    assert result.exit_code == 1
    assert "Awaiting review:\n  lactate, subject Bob" in result.output
    assert not (spec.parent / "reports").exists()


def test_quiet_speaks_only_when_something_needs_attention(spec, cli):
    assert cli("build", spec, "--quiet").output == ""
    write_test(spec.parent, "Bob-1", SPIKE)
    assert "subject Bob" in cli("build", spec, "--quiet").output


def test_without_a_terminal_the_log_is_plain_lines(built, cli):
    (built.parent / "reports/athletes/Bob.pdf").unlink()
    lines = cli("build", built).output.splitlines()
    assert lines[0] == "[1/1] written athletes/Bob.pdf"
    assert "Documents: 3 unchanged, 1 written" in lines
    assert all(line.isprintable() for line in lines)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(built):
    (built.parent / "reports/athletes/Bob.pdf").unlink()
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen([*COMMAND, "build", built], stdout=terminal, env=environment):
        os.close(terminal)
        while b"Done" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"Writing documents" in shown and b"[1/1]" not in shown


def test_users_text_cannot_drive_the_terminal(spec):
    result = command("build", spec, "--subject", "[red]\x1b[2J\rø")
    assert r"[red]\x1b[2J\rø" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("sport:", "sprot:", ["line 9", "'sport'"]),
        ("intensity: watts", "intensity: wats", ["line 11", "'watts'"]),
        ("fixed_2", "dmaks", ["line 13", "'dmax'"]),
        ("tests/*.csv", "tests/nobody.csv", ["line 2", "nobody.csv"]),
        ("tests/*.csv", "cut.xlsx", ["cut.xlsx"]),
        ("data:\n", "lab: {logo: gone.png}\ndata:\n", ["line 1", "gone.png"]),
        ("data:\n", "lab: {logo: text.png}\ndata:\n", ["line 1", "text.png"]),
        ("tests/*.csv", "typo.csv", ["typo.csv", "D5", "high"]),
    ],
)
def test_a_mistake_gets_one_message_and_earlier_output_stays(built, cli, old, new, said):
    out = built.parent / "reports"
    (built.parent / "cut.xlsx").write_bytes((out / "results.xlsx").read_bytes()[:2000])
    (built.parent / "text.png").write_text("Our logo")
    edit(shutil.copy(built.parent / "tests/Bob-1.csv", built.parent / "typo.csv"), "3.8", "high")
    before = snapshot(out)
    edit(built, old, new)
    for arguments in [["check"], ["build"], ["build", "--out", built.parent / "new"]]:
        result = cli(*arguments, built)
        assert result.exit_code == 2
        assert result.stderr.count("Error:") == 1
        assert [words for words in said if words not in result.stderr] == []
    assert snapshot(out) == before
    assert not (built.parent / "new").exists()


def test_check_reports_the_problems_of_every_file_and_analysis_together(tmp_path):
    (tmp_path / "steps.csv").write_text("id,load,lactate\nA,100,1\nA,150,high\nA,200,3\n")
    (tmp_path / "broken.xlsx").write_text("cut short")
    (tmp_path / "spec.yaml").write_text(
        "data: {steps: {file: steps.csv}, other: {file: broken.xlsx}}\n"
        "analyses:\n"
        "  a: {kind: lactate, data: steps, subject: id, intensity: load, lactate: lactate}\n"
        "  b: {kind: polynomial, data: steps, outcome: lactat, predictors: [laod]}\n"
        "  c: {kind: polynomial, data: other, outcome: y, predictors: [x]}\n"
    )
    with pytest.raises(stagewise.InputError) as raised:
        stagewise.check(tmp_path / "spec.yaml")
    said = ["broken.xlsx", "cell C3", "'lactat'", "'laod'"]
    assert all(w in str(p) for w, p in zip(said, raised.value.problems, strict=True))


def test_an_unknown_subject_spec_or_folder_is_refused(built, cli):
    for arguments, said in [
        ([built, "--subject", "Bobb"], "Did you mean 'Bob'?"),
        ([built.with_name("other.yaml")], "other.yaml"),
        ([built, "--out", built], "is in the way"),
        ([built, "--out", built / "below"], "cannot be used"),
    ]:
        result = cli("build", *arguments)
        assert result.exit_code == 2
        assert said in result.stderr


def test_similar_ids_get_files_of_their_own(tmp_path):
    spec = write_squad(tmp_path, ATHLETES)
    edit(spec, "tests/*.csv", "all.csv")
    tests = dict(zip(["Å 1", "A/1", "a 1", "A 1"], LACTATE.values(), strict=True))
    rows = "".join(stage_rows(name, 1, lactate) for name, lactate in tests.items())
    (tmp_path / "all.csv").write_text("athlete,visit,watts,lactate\n" + rows, encoding="utf-8")
    run = stagewise.build(spec)
    assert len({document.path.casefold() for document in run.documents}) == 4
    for document in run.documents:
        pages = PdfReader(tmp_path / "reports" / document.path).pages
        text = "".join(page.extract_text() for page in pages)
        assert [name for name in tests if name in text] == [document.subject]


def test_a_share_with_a_good_a_truncated_and_a_lock_file(tmp_path, cli):
    share = tmp_path / "Lab data [2026]"
    spec = write_squad(share, RESULTS_ONLY)
    edit(spec, "tests/*.csv", "'*.xlsx'")
    good = io.BytesIO()
    pd.read_csv(share / "tests/Ann-1.csv").to_excel(good, index=False)
    (share / "good.xlsx").write_bytes(good.getvalue())
    (share / "cut.xlsx").write_bytes(good.getvalue()[:2000])
    (share / "~$good.xlsx").write_bytes(b"\x05coach")
    result = cli("build", spec)
    assert result.exit_code == 1
    assert "cut.xlsx" in result.output and "~$" not in result.output
    assert "267.9" in (share / "reports/results/lactate/thresholds.csv").read_text()


def test_without_pango_all_but_the_pdfs_works(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import cffi\n"
        "def dlopen(self, name, flags=0): raise OSError(f'cannot load library {name!r}')\n"
        "cffi.FFI.dlopen = dlopen\n"
    )
    spec = write_squad(tmp_path / "lab", ATHLETES)
    assert command("check", spec, PYTHONPATH=str(tmp_path)).returncode == 0
    result = command("build", spec, PYTHONPATH=str(tmp_path))
    assert (result.returncode, result.stderr) == (1, "")
    assert "Documents: 3 failed" in result.stdout
    assert len([line for line in result.stdout.splitlines() if "Pango" in line]) == 1
    assert (spec.parent / "reports/results.xlsx").exists()


def test_help_loads_nothing_heavy():
    loaded = command("--help", PYTHONPROFILEIMPORTTIME="1").stderr.split()
    assert "click" in loaded
    assert not {"numpy", "pydantic", "rich", "jinja2", "filelock"} & set(loaded)


def test_a_script_without_a_main_guard_runs_once(built):
    (built.parent / "reports/athletes/Bob.pdf").unlink()
    script = built.with_name("script.py")
    script.write_text(
        "import stagewise.build, stagewise.cli\n"
        "open('ran', 'a').write('once')\n"
        "print(stagewise.build('stagewise.yaml', jobs=2).status)\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=built.parent).strip() == b"0"
    assert built.with_name("ran").read_text() == "once"


def test_init_writes_a_usable_example_and_never_overwrites(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init").exit_code == 0
    assert cli("check", "stagewise.yaml").exit_code == 0
    (tmp_path / "stagewise.yaml").write_text("mine")
    before = snapshot(tmp_path)
    assert cli("init").exit_code == 2
    assert snapshot(tmp_path) == before


def test_templates_are_copied_out_and_never_over_edited_ones(tmp_path, cli):
    assert cli("templates", tmp_path).exit_code == 0
    sheet = next(tmp_path.glob("*.css"))
    sheet.write_text("mine")
    assert cli("templates", tmp_path).exit_code == 2
    assert sheet.read_text() == "mine"


def test_init_drafts_a_spec_that_builds(tmp_path, cli, monkeypatch):
    write_squad(tmp_path, "").unlink()
    monkeypatch.chdir(tmp_path)
    assert cli("init", "missing.csv").exit_code == 2
    assert cli("init", "tests/Ann-1.csv").exit_code == 0
    assert cli("check", "stagewise.yaml").exit_code == 0


def test_init_blank_and_schema(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init", "--blank").exit_code == 0
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".xlsx", ".yaml"]
    assert json.loads(cli("schema").output)["required"] == ["analyses"]


@pytest.mark.parametrize(
    "model",
    [
        "kind: polynomial, outcome: y, predictors: [x]",
        "kind: polynomial, outcome: x, predictors: [y]",
        "kind: logistic, outcome: won, event: 1, predictors: [x], counts: y",
    ],
)
def test_a_bad_cell_fails_its_model_and_nothing_else(spec, model):
    rows = "".join(f"{n},{'clotted' if n == 7 else n * n % 11 + 1},{n % 2}\n" for n in range(30))
    (spec.parent / "more.csv").write_text("x,y,won\n" + rows)
    edit(
        spec,
        "analyses:\n",
        f"  more: {{file: more.csv}}\nanalyses:\n  m: {{data: more, {model}}}\n",
    )
    run = stagewise.build(spec)
    [failure] = [finding for finding in run.findings if finding.level == "failed"]
    assert (run.status, failure.analysis, failure.place) == (1, "m", "more.csv, line 9, cell B9")
    assert (spec.parent / "reports/results/lactate/tests.csv").exists()
