import shutil
from dataclasses import replace

import pytest
from squad import ATHLETES, DOCUMENTS, edit, paths, snapshot

import stagewise
from stagewise import InputError, Run
from stagewise.output.folder import OutputFolder, WriteError
from stagewise.output.update import Update
from stagewise.problems import DocumentError
from stagewise.rendering.job import Job


@pytest.mark.parametrize(
    "name", ["results.xlsx", "run.json", "results/lactate/tests.csv", "results"]
)
def test_a_clashing_file_of_the_users_stops_the_build(spec, name):
    theirs = spec.parent / "reports" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    with pytest.raises(InputError, match="is in the way") as error:
        stagewise.build(spec, force=True, prune=True)
    assert len(error.value.problems) == 1
    assert snapshot(spec.parent / "reports") == {name: b"mine"}


def test_an_output_that_became_an_input_is_neither_replaced_nor_pruned(spec):
    stagewise.build(spec)
    table = spec.parent / "reports/results/lactate/tests.csv"
    before = table.read_bytes()
    edit(spec, "data:\n", "data:\n  earlier: {file: reports/results/lactate/tests.csv}\n")
    with pytest.raises(InputError, match="is an input"):
        stagewise.build(spec, force=True)
    edit(spec, "  lactate:\n", "  renamed:\n")
    assert "results/lactate/samples.csv" in paths(stagewise.build(spec, prune=True), "removed")
    assert table.read_bytes() == before


def test_the_output_can_be_the_specs_own_folder(spec):
    before = snapshot(spec.parent)
    assert stagewise.build(spec, out=spec.parent).status == 0
    assert not paths(stagewise.build(spec, out=spec.parent, prune=True), "written")
    assert snapshot(spec.parent).items() >= before.items()


def test_prune_removes_only_bytes_that_we_wrote(built):
    out = built.parent / "reports"
    edit(built, DOCUMENTS, ATHLETES)
    for name in ["Bob-1", "Cat-1"]:
        (built.parent / f"tests/{name}.csv").unlink()
    shutil.copy(out / "athletes/Bob.pdf", out / "athletes/Bob copy.pdf")
    (out / "athletes/Cat.pdf").write_bytes(b"annotated by the coach")
    (out / "run.json").unlink()
    gone = {"athletes/Bob.pdf", "athletes/Cat.pdf", "summary.pdf"}

    run = stagewise.build(built)
    assert (run.status, paths(run, "obsolete")) == (1, gone)
    assert snapshot(out).keys() >= gone

    assert paths(stagewise.build(built, prune=True), "removed") == gone - {"athletes/Cat.pdf"}
    kept = {"athletes/Ann.pdf", "athletes/Bob copy.pdf", "athletes/Cat.pdf"}
    assert snapshot(out, "*.pdf").keys() == kept


@pytest.mark.parametrize("left", ["nothing", "an empty folder", "headers", "damaged files"])
def test_losing_the_inputs_wipes_nothing(built, left):
    before = snapshot(built.parent / "reports")
    inputs = built.parent / "tests"
    shutil.rmtree(inputs)
    if left != "nothing":
        inputs.mkdir()
    if left == "headers":
        (inputs / "new.csv").write_text("athlete,visit,watts,lactate\n")
    if left == "damaged files":
        (inputs / "Ann-1.csv").write_bytes(b"\0" * 64)
    with pytest.raises(InputError):
        stagewise.build(built, prune=True)
    assert snapshot(built.parent / "reports") == before


def test_a_document_of_several_files_is_current_only_when_all_are(tmp_path):
    (tmp_path / "a.docx").write_text("mine")
    with OutputFolder(tmp_path, []) as folder:
        folder.claim(["a.pdf"])
        with pytest.raises(WriteError, match=r"a\.docx is in the way"):
            folder.write({"a.docx": b"1", "a.pdf": b"2"}, "recipe")
        assert not folder.holds("a.pdf", "recipe")
        assert (tmp_path / "a.docx").read_text() == "mine"
        (tmp_path / "a.docx").unlink()
        folder.write({"a.docx": b"1", "a.pdf": b"2"}, "recipe")
        assert folder.holds("a.pdf", "recipe")


def test_a_documents_other_files_are_pruned_only_once_it_is_made_without_them(tmp_path):
    def build(document):
        with OutputFolder(tmp_path, []) as folder:
            folder.claim(["a.pdf"])
            update = Update(folder, Run("spec", {}, {}), "assets", force=True, subjects=[])
            outputs = update.write([Job("a.pdf", document)], [], None, None).results
            return update.finish(replace(update.run, documents=outputs), prune=True)

    def fail():
        raise DocumentError("No glyph.")

    assert build(lambda: {"a.pdf": b"1", "a/figure.svg": b"2"}).status == 0
    (tmp_path / "a.pdf").unlink()
    assert [output.state for output in build(fail).outputs] == ["failed"]
    assert paths(build(lambda: {"a.pdf": b"3"}), "removed") == {"a/figure.svg"}
    assert not (tmp_path / "a").exists()


def test_a_ledger_line_cannot_claim_a_file_outside_the_folder(spec):
    stagewise.build(spec)
    out = spec.parent / "reports"
    outside = shutil.copy(out / "results.xlsx", spec.parent / "kept.xlsx")
    ledger = out / ".stagewise/ledger"
    text = ledger.read_text()
    ledger.write_text(text + text.replace("results.xlsx", "../kept.xlsx") + '\n{"path": "cut sh')
    assert not paths(stagewise.build(spec, prune=True), "removed")
    assert outside.exists()


def test_another_study_does_not_take_over_the_folder(spec):
    stagewise.build(spec)
    revised = shutil.copy(spec, spec.with_name("revised.yaml"))
    assert stagewise.build(revised).status == 0

    other = shutil.copy(spec, spec.with_name("runners.yaml"))
    shutil.copytree(spec.parent / "tests", spec.parent / "runners")
    edit(other, "tests/", "runners/")
    before = snapshot(spec.parent / "reports")
    with pytest.raises(InputError, match=r"holds the output of revised\.yaml"):
        stagewise.build(other, prune=True)
    assert snapshot(spec.parent / "reports") == before
    revised.unlink()
    assert stagewise.build(other).status == 0
