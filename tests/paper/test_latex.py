import shutil
import subprocess

import pytest
from pypdf import PdfReader

from stagewise.documents.appendix.latex import latex_tables
from stagewise.documents.appendix.latex_text import escape
from stagewise.text.language import language
from stagewise.text.prose import TextTable

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def source(table):
    return latex_tables({"Table S1": table}, "A4", language())


def compiled(folder, table):
    (folder / "t.tex").write_bytes(source(table))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout[-1500:]
    return PdfReader(folder / "t.pdf")


def test_users_text_stays_text():
    table = TextTable("t", "50% & more", ["a_b"], [[r"\input{x} $1 #2 ~^"], ["[3] --"]])
    text = source(table).decode()
    assert r"50\% \& more" in text and r"a\_b" in text
    assert r"\textbackslash{}input\{x\} \$1 \#2 \textasciitilde{}\textasciicircum{}" in text
    assert "{[}3{]} {-}{-}" in text


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("κ", r"${\kappa}$"),
        ("\N{OHM SIGN}", r"${\Omega}$"),
        ("\N{INCREMENT}", r"${\Delta}$"),
        ("4\N{THIN SPACE}W\N{EN SPACE}\N{ZERO WIDTH SPACE}", r"4\,W "),
        ("V̇O₂", r"\.{V}O\textsubscript{2}"),
        ("\N{FULLWIDTH REVERSE SOLIDUS}", r"{\textbackslash{}}"),
        ("🚴", r"\lacking{1F6B4}"),
    ],
)
def test_symbols_keep_their_meaning(text, latex):
    assert escape(text) == latex


@needs_tex
def test_a_physiologists_symbols_compile(tmp_path):
    name = "V̇O₂ (mL·kg⁻¹·min⁻¹) & τ_ø ± 5% at 20\N{THIN SPACE}°C, κ Ω ∆ Контроль ομάδα"
    table = TextTable("t", name, [name, "χ²"], [[name, "−1.5"]] * 3, name, spanners=frozenset([0]))
    assert "κ" in compiled(tmp_path, table).pages[0].extract_text()


@needs_tex
def test_every_character_up_to_the_dingbats_compiles(tmp_path):
    codes = [*range(1, 0x530), *range(0x1D00, 0x2800), 0x4E2D, 0xFB01, 0xFEFF, 0x1F6B4]
    text = "".join(map(chr, codes))
    lines = [text[start : start + 16] for start in range(0, len(text), 16)]
    table = TextTable("t", "", ["a"], [[f"{line} {' '.join(line)}"] for line in lines])
    assert len(compiled(tmp_path, table).pages) > 1
