"""The appendix's tables as a LaTeX document, from which single tables can be copied."""

from collections.abc import Mapping, Sequence

from stagewise.figures.canvas import printable
from stagewise.wording.language import NBSP, Language
from stagewise.wording.prose import TextTable
from stagewise.wording.symbols import runs

_PREAMBLE = r"""% Compiles with pdflatex. For text in other than Latin letters, use lualatex
% or xelatex with a font that has them.
\documentclass[PAPER]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{array,booktabs,longtable,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\setlength{\tabcolsep}{3pt}
\begin{document}
"""
_MATHS = {
    "−": "-", "<": "<", ">": ">", "|": "|", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx",
    "∞": r"\infty", "√": r"\surd", "↑": r"\uparrow", "↓": r"\downarrow", "▲": r"\bigtriangleup",
    "▼": r"\bigtriangledown", "→": r"\rightarrow", "α": r"\alpha", "β": r"\beta", "Δ": r"\Delta",
    "ε": r"\varepsilon", "η": r"\eta", "μ": r"\mu", "σ": r"\sigma", "χ": r"\chi", "ω": r"\omega",
    **{digit: f"^{n}" for n, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: f"_{n}" for n, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}  # fmt: skip
_ESCAPES = str.maketrans(
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {character: f"${{}}{command}$" if command[0] in "^_" else f"${{{command}}}$"
       for character, command in _MATHS.items()}
    # Braces keep [ and * from being read as options of the row end before them, and -- as a dash.
    | {character: f"{{{character}}}" for character in "[]*-`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {NBSP: "~", "\N{NARROW NO-BREAK SPACE}": r"\,", "\n": " "}
)  # fmt: skip


def latex_tables(tables: Mapping[str, TextTable], paper: str, say: Language) -> bytes:
    body = "\n".join(_table(label, table, say) for label, table in tables.items())
    preamble = _PREAMBLE.replace("PAPER", f"{paper.lower()}paper")
    return f"{preamble}\n{body}\n\\end{{document}}\n".encode()


def _table(label: str, table: TextTable, say: Language) -> str:
    columns = "".join(
        rf">{{\ragged{'right' if index < table.text_columns else 'left'}\arraybackslash}}"
        rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}"
        for index, share in enumerate(table.shares())
    )

    def across(text: str) -> str:
        return rf"\multicolumn{{{len(table.header)}}}{{@{{}}p{{0.98\linewidth}}@{{}}}}{{{text}}} \\"

    head = [r"\toprule", _row(table.header, heading=True), r"\midrule"]
    lines = [
        r"{\footnotesize" if table.is_dense else r"{\small",
        rf"\begin{{longtable}}{{{columns}}}",
        across(rf"\textbf{{{_escape(label)}}}\newline\textit{{{_escape(table.title)}}}"),
        *head,
        r"\endfirsthead",
        *head,
        r"\endhead",
        *map(_row, table.rows),
        r"\bottomrule",
    ]
    if table.note:
        lines.append(across(rf"\textit{{{_escape(say('Note'))}.}} {_text(table.note)}"))
    return "\n".join([*lines, r"\end{longtable}}", ""])


def _row(cells: Sequence[str], heading: bool = False) -> str:
    return " & ".join(_text(cell, heading) for cell in cells) + r" \\"


def _text(text: str, heading: bool = False) -> str:
    return "".join(
        rf"\textit{{{run}}}" if italic else _escape(run) for run, italic in runs(text, heading)
    )


def _escape(text: str) -> str:
    return printable(text).translate(_ESCAPES)
