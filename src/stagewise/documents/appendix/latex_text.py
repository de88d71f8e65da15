"""Any text as LaTeX that pdflatex compiles, and that stays text."""

import re
import unicodedata

from stagewise.plots.canvas import printable
from stagewise.text.language import NBSP

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
# TeX has no command for a capital that looks like a Latin one.
_GREEK_CAPITALS = (
    "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
)
_MATHS = {
    "−": "-", "<": "<", ">": ">", "|": "|", "≤": r"\leq", "≥": r"\geq", "⩽": r"\leq", "⩾": r"\geq",
    "≈": r"\approx", "∼": r"\sim", "≠": r"\neq", "≡": r"\equiv", "∝": r"\propto", "∓": r"\mp",
    "∞": r"\infty", "√": r"\surd", "∆": r"\Delta", "∑": r"\Sigma", "∂": r"\partial", "∫": r"\int",
    "∅": r"\emptyset", "⌀": r"\oslash", "∗": r"\ast", "∕": "/", "⁄": "/", "⋅": r"\cdot",
    "∙": r"\cdot", "↑": r"\uparrow", "↓": r"\downarrow", "→": r"\rightarrow", "←": r"\leftarrow",
    "↔": r"\leftrightarrow", "⇒": r"\Rightarrow", "▲": r"\bigtriangleup", "▼": r"\bigtriangledown",
    "✓": r"\surd", "′": r"{}^\prime",
    **{
        chr(first + index): rf"\{name}" if len(name) > 1 else rf"\mathrm{{{name}}}"
        for first, names in [(ord("α"), _GREEK), (ord("Α"), _GREEK_CAPITALS)]
        for index, name in enumerate(names.split())
        if name != "-"
    },
}  # fmt: skip
_COMMANDS = (
    {character: rf"\{character}" for character in "&%$#_{}"}
    | {character: f"${{{command}}}$" for character, command in _MATHS.items()}
    # Braces keep [ and * from being read as options of the row end before them, and -- as a dash.
    | {character: f"{{{character}}}" for character in "[]*-`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {NBSP: "~", "‐": "{-}", "‑": "{-}", "‒": "--", "―": "---"}
    | dict.fromkeys("\u2006\u2009\u200a\u202f", r"\,")
)
# What LaTeX's own T1 and TS1 encodings hold.
_NATIVE = re.compile(r"[ -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’‚“”„†‡•…‰‹›€™]")
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030c": "v", "\u0323": "d",
}  # fmt: skip
_RAISED = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
SCRIPTS = {"T2A": "[Ѐ-џҐґ]+", "LGR": "[ΆΈ-ΊΌΎ-ΡΣ-ώ]{3,}"}
"""Words that pdflatex sets in another font encoding. One or two Greek letters are a symbol."""
_PIECE = re.compile(
    "|".join(f"(?P<{name}>{letters})" for name, letters in SCRIPTS.items()) + "|.[\u0300-\u036f]*",
    re.DOTALL,
)


def escape(text: str) -> str:
    return _PIECE.sub(_piece, printable(text))


def _piece(found: re.Match[str]) -> str:
    if found.lastgroup:
        stand_in = "".join(map(_character, found[0]))
        return rf"\inscript{{{found.lastgroup}}}{{{found[0]}}}{{{stand_in}}}"
    return _with_accents(found[0])


def _with_accents(letters: str) -> str:
    """Such as the dot of a rate in V̇O₂, which has no composed form."""
    text = _character(letters[0])
    for mark in letters[1:]:
        can_carry = mark in _ACCENTS and letters[0].isalpha()
        text = rf"\{_ACCENTS[mark]}{{{text}}}" if can_carry else text + _character(mark)
    return text


def _character(character: str) -> str:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if _NATIVE.fullmatch(character):
        return character
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":
        return ""
    if (plain := unicodedata.normalize("NFKD", character)) != character:
        text = "".join(map(_with_accents, re.findall(".[\u0300-\u036f]*", plain)))
        command = _RAISED.get(unicodedata.decomposition(character).partition(" ")[0], "")
        return f"{command}{{{text}}}"
    return rf"\lacking{{{ord(character):04X}}}"
