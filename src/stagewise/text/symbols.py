"""Finds the statistical symbols that APA style sets in italics."""

import re

_SYMBOL = r"(?:SE|SD|SS|MS|OR|df|[BFMNRdgnprtz])"
_IN_SENTENCE = re.compile(rf"(?<![\w/.-])({_SYMBOL})(?=²?(?:\([^()]*\))?\s[=<>]|²| values?\b)")
_IN_HEADING = re.compile(rf"(?<![\w/.-])({_SYMBOL})(?=²|(?![\w/.-]))")


def runs(text: str, heading: bool = False) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is italic. A heading's symbols stand alone."""
    pieces = (_IN_HEADING if heading else _IN_SENTENCE).split(text)
    return [(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]
