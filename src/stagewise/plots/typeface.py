"""The font of all documents, its measurements, and other fonts for the letters that it lacks."""

import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import font_source_sans_pro

FONT = "Source Sans Pro"
Cut = tuple[str, int]
"""Style and weight."""
FONT_FILES: dict[Cut, str] = {
    ("normal", 400): font_source_sans_pro.font_files_ttf["SourceSansPro"],
    ("normal", 600): font_source_sans_pro.font_files_ttf["SourceSansProSemibold"],
    ("italic", 400): font_source_sans_pro.font_files_ttf["SourceSansProIt"],
}
MM_PER_POINT = 25.4 / 72


def line_width(text: str, size: float, cut: Cut) -> float:
    """In mm, for a size in points."""
    return sum(_advance(letter, cut) for letter in text) * size * MM_PER_POINT


def lacking(text: str, cut: Cut) -> list[str]:
    """The text's visible letters that the font does not have."""
    font = _opened(FONT_FILES[cut])
    return [c for c in text if c.isprintable() and not font.get_char_index(ord(c))]


@cache
def font_with(letter: str) -> str | None:
    """The file of an installed font that has the letter, if possible a plain sans serif."""
    from matplotlib.ft2font import FT2Font

    for file in _installed_fonts():
        # A damaged file among the system's is no reason to stop.
        with suppress(OSError, RuntimeError):
            font = FT2Font(file)
            if font.scalable and font.get_char_index(ord(letter)):
                return file
    return None


def no_font_has(letter: str) -> str:
    """The message for a letter that cannot be printed."""
    return (
        f"No installed font has the character '{letter}' (U+{ord(letter):04X} "
        f"{unicodedata.name(letter, 'without a name')}). Install a font that has it, "
        "such as one of the Noto family, or write the text without it."
    )


@cache
def _installed_fonts() -> list[str]:
    """Searched afresh, since matplotlib's own list misses a font that was installed after it."""
    from matplotlib.font_manager import findSystemFonts

    def rank(file: str) -> tuple[bool, int, str]:
        name = Path(file).stem.removesuffix("-Regular")
        return "Sans" not in name, len(name), file

    return sorted(findSystemFonts(), key=rank)


@cache
def _advance(letter: str, cut: Cut) -> float:
    """In ems. A letter from another font counts as 1 em, which few exceed."""
    from matplotlib.ft2font import LoadFlags

    font = _opened(FONT_FILES[cut])
    if not font.get_char_index(ord(letter)):
        return float(letter.isprintable())
    font.set_size(100, 72)
    return float(font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100)


@cache
def _opened(file: str) -> Any:
    from matplotlib.ft2font import FT2Font

    return FT2Font(file)
