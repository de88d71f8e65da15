"""The appendix's tables as a LaTeX document, from which single tables can be copied."""

import re
from collections.abc import Mapping, Sequence

from stagewise.figures.canvas import printable
from stagewise.wording.language import NBSP, Language
from stagewise.wording.prose import TextTable
from stagewise.wording.symbols import runs

_PREAMBLE = r"""% Compiles with pdflatex. Cyrillic or Greek words need TeX's fonts for them
% (in Debian, texlive-lang-cyrillic and texlive-lang-greek). With lualatex or
% xelatex, choose a font that has them with \setmainfont.
\documentclass[PAPER]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{array,booktabs,longtable,iftex}
\ifPDFTeX\usepackage[ENCODINGS]{fontenc}\else\usepackage{fontspec}\fi
\tracinglostchars=3
\setlength{\tabcolsep}{3pt}
\begin{document}
"""
_MOST_ROWS_UNBROKEN = 25
_MATHS = {
    "−": "-", "<": "<", ">": ">", "|": "|", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx",
    "∞": r"\infty", "√": r"\surd", "↑": r"\uparrow", "↓": r"\downarrow", "▲": r"\bigtriangleup",
    "▼": r"\bigtriangledown", "→": r"\rightarrow", "α": r"\alpha", "β": r"\beta", "Δ": r"\Delta",
    "ε": r"\varepsilon", "η": r"\eta", "μ": r"\mu", "σ": r"\sigma", "χ": r"\chi", "ω": r"\omega",
    "γ": r"\gamma", "δ": r"\delta", "θ": r"\theta", "λ": r"\lambda", "π": r"\pi", "ρ": r"\rho",
    "τ": r"\tau", "φ": r"\varphi", "≠": r"\neq", "′": "^\\prime", "⋅": r"\cdot", "∙": r"\cdot",
    "⁻": "^-", "⁺": "^+",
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
# Words that pdflatex can set only in another font encoding. A lone Greek letter is a symbol.
_SCRIPTS = {"T2A": "[\u0400-\u04ff]+", "LGR": "[\u0370-\u03ff]{2,}"}
# The dot of a rate, as in V̇O₂, which has no composed form.
_SPECIAL = re.compile(
    "|".join(f"(?P<{name}>{letters})" for name, letters in _SCRIPTS.items())
    + "|(?P<dotted>[A-Za-z]\u0307)|.",
    re.DOTALL,
)


def latex_tables(tables: Mapping[str, TextTable], paper: str, say: Language) -> bytes:
    body = "\n".join(_table(label, table, say) for label, table in tables.items())
    preamble = _PREAMBLE.replace("PAPER", f"{paper.lower()}paper")
    encodings = [name for name in _SCRIPTS if rf"\fontencoding{{{name}}}" in body]
    preamble = preamble.replace("ENCODINGS", ",".join([*encodings, "T1"]))
    return f"{preamble}\n{body}\n\\end{{document}}\n".encode()


def _table(label: str, table: TextTable, say: Language) -> str:
    # Widths are rounded down, so that their sum stays within the line.
    columns = "".join(
        rf">{{\ragged{'right' if index < table.text_columns else 'left'}\arraybackslash}}"
        rf"p{{\dimexpr{share - 0.0005:.3f}\linewidth-2\tabcolsep}}"
        for index, share in enumerate(table.shares())
    )

    def across(text: str) -> str:
        return rf"\multicolumn{{{len(table.header)}}}{{@{{}}p{{0.98\linewidth}}@{{}}}}{{{text}}} \\"

    head = [r"\toprule", _row(table.header, heading=True), r"\midrule"]
    # A longtable may leave its heading or its note alone on a page, so only long tables are one.
    long = len(table.rows) > _MOST_ROWS_UNBROKEN
    environment = "longtable" if long else "tabular"
    lines = [
        r"{\footnotesize" if table.is_dense else r"{\small",
        ("" if long else r"\noindent") + rf"\begin{{{environment}}}{{{columns}}}",
        across(rf"\textbf{{{_escape(label)}}}\newline\textit{{{_escape(table.title)}}}"),
        *head,
        *([r"\endfirsthead", *head, r"\endhead"] if long else []),
        *map(_row, table.rows),
        r"\bottomrule",
    ]
    if table.note:
        lines.append(across(rf"\textit{{{_escape(say('Note'))}.}} {_text(table.note)}"))
    return "\n".join([*lines, rf"\end{{{environment}}}\par}}\bigskip", ""])


def _row(cells: Sequence[str], heading: bool = False) -> str:
    return " & ".join(_text(cell, heading) for cell in cells) + r" \\"


def _text(text: str, heading: bool = False) -> str:
    return "".join(
        rf"\textit{{{run}}}" if italic else _escape(run) for run, italic in runs(text, heading)
    )


def _escape(text: str) -> str:
    return _SPECIAL.sub(_piece, printable(text))


def _piece(found: re.Match[str]) -> str:
    if found.lastgroup in _SCRIPTS:
        return rf"{{\ifPDFTeX\fontencoding{{{found.lastgroup}}}\selectfont\fi {found[0]}}}"
    return rf"\.{{{found[0][0]}}}" if found.lastgroup else found[0].translate(_ESCAPES)
