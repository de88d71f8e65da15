"""What an approval is of: a report's words and numbers, apart from how they are set."""

import hashlib
from html.parser import HTMLParser

from stagewise.rendering.pdf import Source

_UNREAD = ("head", "style", "script", "svg")


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._depth += tag in _UNREAD

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag in _UNREAD

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.words += data.split()


def words_hash(source: Source) -> str:
    """All else in the figures follows from the text and the attached samples."""
    reader = _Words()
    reader.feed(source.html)
    reader.close()
    parts = [
        " ".join([*reader.words, *source.only_drawn]).encode(),
        *(each.content for each in source.attachments),
    ]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:24]
