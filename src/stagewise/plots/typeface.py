"""The font of all documents: its files, its measurements, and the part of it that a PDF needs."""

from collections.abc import Iterable
from functools import cache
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


@cache
def glyph(letter: str, cut: Cut) -> tuple[int, float]:
    """Its number and its width in ems. A letter that the font lacks is number 0, and 1 em wide."""
    font = _font(cut)
    number = font.get_nominal_glyph(ord(letter))
    return (number, font.get_glyph_h_advance(number) / font.face.upem) if number else (0, 1)


def line_width(text: str, size: float, cut: Cut) -> float:
    """In mm, for a size in points."""
    return sum(glyph(letter, cut)[1] for letter in text) * size * MM_PER_POINT


def subset(letters: Iterable[str], cut: Cut) -> tuple[str, bytes]:
    """The font's PostScript name, and a file with only these letters, under the same numbers."""
    import uharfbuzz

    face, wanted = _font(cut).face, uharfbuzz.SubsetInput()
    wanted.unicode_set.update(map(ord, letters))
    wanted.layout_feature_tag_set.clear()
    wanted.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    name = face.get_name(uharfbuzz.OTNameIdPredefined.POSTSCRIPT_NAME)
    return name, uharfbuzz.subset(face, wanted).blob.data


@cache
def _font(cut: Cut) -> Any:
    import uharfbuzz

    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(FONT_FILES[cut])))
