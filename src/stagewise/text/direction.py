"""Keeps words in a right-to-left script from reversing the numbers and names around them.

By the Unicode Bidirectional Algorithm (UAX #9), digits and signs after a Hebrew or Arabic word join
its direction, so that "A − B: [20.5, 35.5]" is shown backwards. An invisible left-to-right mark on
each side ends that. The newer isolates would too, but not across a line break or in every Word.
"""

import re

_MARK = "\N{LEFT-TO-RIGHT MARK}"
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Marks, embeddings, overrides and isolates, which pasted text brings along.
_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_PHRASE = re.compile(rf"{_LETTER}(?:[ '\"\u200c\u200d-]?{_LETTER})*")
_WHOLE_TEXT = re.compile(rf"(?:{_LETTER}|[\d \n.,:;!?%/()'\"\u200c\u200d-])+")


def keep_order(text: str) -> str:
    """The text for a page, with each right-to-left phrase set off from its neighbours.

    A text that is all in such a script, as a comment may be, is one phrase with its own numbers.
    """
    if text.isascii():
        return text
    text = _CONTROLS.sub("", text)
    if _PHRASE.search(text) and _WHOLE_TEXT.fullmatch(text):
        return f"{_MARK}{text}{_MARK}"
    return _PHRASE.sub(rf"{_MARK}\g<0>{_MARK}", text)
