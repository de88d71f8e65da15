import io
import re
from collections import Counter

import pytest
from appendices import drafted, squad
from docx import Document
from pages import TEST_A, analysed, jobs, lab, look_at, stage_rows
from PIL import Image
from pypdf import PdfReader

from stagewise import check
from stagewise.analyses.lactate.compute.flow import Count, participant_flow
from stagewise.problems import DocumentError

GAIN = "kind: change, data: lactate, time: test, before: 1, after: 3"
MODELS = f"""\
  course: {{kind: trend, data: lactate, outcome: [lt1, lt2], predictor: test}}
  gain: {{{GAIN}, outcome: mod_dmax}}
  more: {{{GAIN}, outcome: lt2_per_kg}}
"""


def paper(folder, keys="", models=MODELS, rows=None, lactate=""):
    top = f"{models}reports: {{paper: {{kind: appendix, prefix: A, {keys}}}}}\n"
    rows = rows or squad(rest=lambda index: f",{70 + index}")
    return lab(folder, rows, f"mass: body_kg\n{lactate}", top, ",body_kg")


def keys_of(made):
    return [item.key for item in [*made.tables, *made.plots]]


def test_the_pages_are_sound_and_the_contents_lead_to_them(tmp_path):
    seen = look_at(
        jobs(paper(tmp_path, "show: effect_sizes, figures: {letters: true}"))["paper.pdf"]
    )
    listed = re.findall(
        r"((?:Table|Figure) A\d+) [^\d]+? (\d+) (?=Table|Figure|\d\.)", seen.pages[0]
    )
    assert len(listed) > 3
    for item, page in listed:
        assert f"{item} " in seen.pages[int(page) - 1]
    assert {"A", "B", "C", "D"} <= set(seen.figure_text)
    assert not re.search(r"\w_\w", " ".join([seen.text, *seen.figure_text]))


def test_tables_and_figures_can_be_chosen(tmp_path):
    by_default = keys_of(drafted(paper(tmp_path)))
    assert {"flow", "overview", "forest", "residuals"} <= set(by_default)
    assert not {"squad", "anova"} & set(by_default)
    chosen = keys_of(drafted(paper(tmp_path, "show: [course/anova, flow], hide: lactate/all")))
    assert {"anova", "flow"} <= set(chosen) and "curves" not in chosen
    assert {"squad", "anova"} <= set(keys_of(drafted(paper(tmp_path, "show: all"))))
    with pytest.raises(DocumentError, match=r"line \d+: .* 'anvoa'\. Did you mean 'anova'\?"):
        drafted(paper(tmp_path, "show: anvoa"))


def test_check_names_a_mistyped_choice_as_a_build_does(tmp_path):
    assert check(paper(tmp_path, "show: course/anova, hide: curves")).status == 0
    run = check(paper(tmp_path, "show: [course/anova, gain/anova], hide: curevs"))
    first, second = (finding for finding in run.findings if finding.level == "failed")
    assert run.status == 1 and "'gain/anova'" in first.message and "line" in first.place
    assert "Did you mean 'curves'?" in second.message


def test_nothing_is_said_twice(tmp_path):
    made = drafted(paper(tmp_path))
    texts = [text for p in made.parts for text in [*p.methods, *p.paragraphs, *p.findings]]
    texts += [item.note for item in [*made.tables, *made.plots] if len(item.note) > 60]
    texts += [table.title for table in made.tables]
    assert [text for text, count in Counter(texts).items() if count > 1] == []
    assert made.parts[3].methods == ["As in section 3, with LT2 (W/kg) as the outcome."]


def test_the_flow_and_the_methods_account_for_every_test(tmp_path):
    rows = re.sub(r"Dag Moen,2,.*\n", "", squad(rest=lambda _: ",70"))
    rows += stage_rows("Gro Vik", 1, {**TEST_A, 200: 16}, 1.9, ",70")
    rows += stage_rows("Gro Vik", 2, TEST_A, 2, ",70") + "Gro Vik,3,100,,,70\n"
    decided = (
        "exclude: [{subject: Bo Lind, test: 1, reason: ill}, "
        "{subject: Gro Vik, test: 2, intensity: 300, reason: sweat}]"
    )
    spec = paper(tmp_path, "", f"  gain: {{{GAIN}, outcome: mod_dmax}}\n", rows, decided)
    flow = participant_flow(analysed(spec).results["lactate"])
    assert (flow.planned, flow.missed, flow.tested) == (Count(21, 7), Count(2, 2), Count(19, 7))
    assert (flow.held, flow.excluded, flow.analysed) == (Count(1, 1), Count(1, 1), Count(17, 7))
    methods = " ".join(drafted(spec).parts[0].methods)
    for said in [
        "readings outside 0.2 to 30 mmol/L",
        "Staff excluded 1 reading in 1 test. Staff excluded 1 whole test.",
        "A decision on 1 test is still open.",
        "is the highest load reached",
        "Modified Dmax (Bishop et al., 1998): ",
    ]:
        assert said in methods


def test_figures_and_the_word_file_come_as_a_journal_asks(tmp_path):
    keys = (
        "hide: all, show: [flow, descriptives], "
        "figures: {grey: true, width: single, formats: [pdf, tiff], dpi: 600}"
    )
    job = jobs(paper(tmp_path, keys, ""))["paper.pdf"]
    files = job.render()
    assert sorted(path for path in files if "figure" in path) == [
        "paper/figure-A1.pdf",
        "paper/figure-A1.tiff",
    ]
    tiff = Image.open(io.BytesIO(files["paper/figure-A1.tiff"]))
    assert (tiff.mode, tiff.info["dpi"]) == ("L", (600, 600))
    assert tiff.width == pytest.approx(85 / 25.4 * 600, abs=1)
    page = PdfReader(io.BytesIO(files["paper/figure-A1.pdf"])).pages[0]
    assert float(page.mediabox.width) == pytest.approx(85 / 25.4 * 72)

    word = Document(io.BytesIO(files["paper/tables.docx"]))
    text = "\n".join(paragraph.text for paragraph in word.paragraphs)
    assert "is the highest load reached" in text and "Figure A1\nFlow of participants" in text
    assert (len(word.tables), len(word.inline_shapes)) == (1, 1)
    picture = next(part for part in word.part.package.image_parts)
    red, green, blue = Image.open(io.BytesIO(picture.blob)).convert("RGB").split()
    assert red.tobytes() == green.tobytes() == blue.tobytes()
    assert job.render() == files
