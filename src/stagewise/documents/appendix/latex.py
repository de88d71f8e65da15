"""The appendix's tables as a LaTeX document, from which single tables can be copied."""

from collections.abc import Mapping, Sequence

from stagewise.documents.appendix.latex_text import SCRIPTS, escape
from stagewise.text.language import Language
from stagewise.text.prose import TextTable
from stagewise.text.symbols import runs

_PREAMBLE = r"""% Compiles with pdflatex. Cyrillic or Greek words need TeX's fonts for them
% (in Debian, texlive-lang-cyrillic and texlive-lang-greek), and a character that
% pdflatex cannot set is printed as its number. With lualatex or xelatex, choose a
% font that has them all with \setmainfont.
\documentclass[PAPER]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{array,booktabs,longtable,iftex}
\ifPDFTeX
ENCODINGS  \usepackage[T1]{fontenc}
  \DeclareRobustCommand\inscript[3]{\ifcsname T@#1\endcsname
    {\fontencoding{#1}\selectfont#2}\else#3\fi}
  \DeclareRobustCommand\lacking[1]{[U+#1]}
\else
  \usepackage{fontspec}
  \DeclareRobustCommand\inscript[3]{#2}
  \DeclareRobustCommand\lacking[1]{\symbol{"#1}}
\fi
\tracinglostchars=3
\setlength{\tabcolsep}{3pt}
\begin{document}
"""
_ENCODING = r"  \IfFileExists{FILE}{\PassOptionsToPackage{NAME}{fontenc}}{}"
_MOST_ROWS_UNBROKEN = 25


def latex_tables(tables: Mapping[str, TextTable], paper: str, say: Language) -> bytes:
    body = "\n".join(_table(label, table, say) for label, table in tables.items())
    preamble = _PREAMBLE.replace("PAPER", f"{paper.lower()}paper")
    encodings = [
        _ENCODING.replace("FILE", f"{name.lower()}enc.def").replace("NAME", name) + "\n"
        for name in SCRIPTS
        if rf"\inscript{{{name}}}" in body
    ]
    preamble = preamble.replace("ENCODINGS", "".join(encodings))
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
        across(rf"\textbf{{{escape(label)}}}\newline\textit{{{escape(table.title)}}}"),
        *head,
        *([r"\endfirsthead", *head, r"\endhead"] if long else []),
        *(
            across(rf"\textbf{{{escape(row[0])}}}") if index in table.spanners else _row(row)
            for index, row in enumerate(table.rows)
        ),
        r"\bottomrule",
    ]
    if table.note:
        lines.append(across(rf"\textit{{{escape(say('Note'))}.}} {_text(table.note)}"))
    return "\n".join([*lines, rf"\end{{{environment}}}\par}}\bigskip", ""])


def _row(cells: Sequence[str], heading: bool = False) -> str:
    return " & ".join(_text(cell, heading) for cell in cells) + r" \\"


def _text(text: str, heading: bool = False) -> str:
    return "".join(
        rf"\textit{{{run}}}" if italic else escape(run) for run, italic in runs(text, heading)
    )
