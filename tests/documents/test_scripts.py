"""Names in any script leave the numbers around them alone."""

import io
import re
import shutil
import subprocess

import pytest
from docx import Document
from pages import jobs
from support import write_files

from stagewise.plots.typeface import font_with
from stagewise.text.direction import keep_order

MARK = "\N{LEFT-TO-RIGHT MARK}"
CONTROL, TRAINING = "ביקורת", "אימון"


def documents(folder, control, training, report):
    """The control group changes by −2 on average, and the training group by +28."""
    changes = {control: [-2, -4, 0], training: [25, 31, 28]}
    rows = "".join(
        f"{group}{n},{group},pre,{start}\n{group}{n},{group},post,{start + change}\n"
        for group in changes
        for n, (start, change) in enumerate(zip([280, 265, 250], changes[group], strict=True))
    )
    spec = (
        "data: {rows: {file: rows.csv}}\n"
        "analyses:\n  m: {kind: change, data: rows, outcome: watts, subject: id, time: time,\n"
        f"    before: pre, after: post, group: group, reference: {{group: {control}}}}}\n"
        f"reports: {{paper: {{kind: {report}}}}}\n"
    )
    if not all(map(font_with, control + training)):
        pytest.skip("needs a font for this script")
    path = write_files(folder, spec=spec, rows=f"id,group,time,watts\n{rows}")
    return jobs(path)["paper.pdf"].render()


def from_the_left(pdf):
    """The words in the order in which they stand on each line, Hebrew ones as A and B."""
    found = subprocess.check_output(["pdftotext", "-bbox", "-", "-"], input=pdf).decode()
    words = re.findall(r'xMin="([\d.]+)" yMin="([\d.]+)".*?>(.*?)<', found.split("</page>")[0])
    lines = []
    for x, y, word in sorted(words, key=lambda each: float(each[1])):
        if not lines or float(y) - lines[-1][0] > 6:
            lines.append((float(y), []))
        lines[-1][1].append((float(x), word))
    text = " ".join(word for _, line in lines for _, word in sorted(line))
    return re.sub(
        f"[{MARK},.] | ,", " ", text.replace(CONTROL[::-1], "A").replace(TRAINING[::-1], "B")
    )


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_hebrew_groups_keep_their_own_numbers_and_intervals(tmp_path):
    text = from_the_left(documents(tmp_path, CONTROL, TRAINING, "summary")["paper.pdf"])
    text = " ".join(text.replace(MARK, "").split())
    assert "−2.0 in A and +28.0 in B" in text
    # 28 ± t(2) × 3 / √3
    assert "in A and +28.0 [20.5 35.5] in B" in text
    assert "B − A" in text and "A − B" not in text


def test_word_gets_the_marks_and_the_data_do_not(tmp_path):
    files = documents(tmp_path, CONTROL, TRAINING, "appendix")
    text = " ".join(p.text for p in Document(io.BytesIO(files["paper/tables.docx"])).paragraphs)
    assert f"−2.0 in {MARK}{CONTROL}{MARK} and +28.0" in text
    plain = [content for name, content in files.items() if name.endswith((".csv", ".R", ".tex"))]
    assert len(plain) > 2 and not any(MARK.encode() in content for content in plain)


@pytest.mark.parametrize("names", [("对照组", "实验组"), ("կայուն", "մարզում")])
def test_an_appendix_draws_its_figures_in_any_installed_script(tmp_path, names, caplog):
    files = documents(tmp_path, *names, "appendix")
    assert {"paper.pdf", "paper/figure-S1.pdf", "paper/figure-S1.png"} <= set(files)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Åse − 2.5", "Åse − 2.5"),
        ("אב גד − הו", "|אב גד| − |הו|"),
        ("in تدريب, 28.0", "in |تدريب|, 28.0"),
        ("אב 30 גד, הו.", "|אב 30 גד, הו.|"),
        ("\N{RIGHT-TO-LEFT OVERRIDE}A 12", "A 12"),
    ],
)
def test_each_phrase_is_set_off_once(text, shown):
    assert keep_order(text) == keep_order(keep_order(text)) == shown.replace("|", MARK)
