"""Drafts `encoding` for text that is not Unicode, with a name to check it by."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stagewise.analyses.lactate.draft.questions import Interview, SpecKeys
from stagewise.data import limits
from stagewise.data.files.sources import TEXT_FILES
from stagewise.data.looks import is_garbled
from stagewise.data.meanings import meaning_of
from stagewise.decoding import encoding_of

_USUAL = "Windows-1252"
_CODE_PAGES = (
    *(_USUAL, "Windows-1250", "Windows-1251", "Windows-1253", "Windows-1254", "Windows-1257"),
    *("mac-roman", "cp850"),
)
_CELL = re.compile(rb'[^,;\t|"\r\n]{1,60}')
# In bytes: some thousand rows, among which a name with an accent will be.
_SEARCHED = 200_000


def encoding_keys(files: Iterable[Path], interview: Interview) -> SpecKeys:
    content = next(filter(None, map(_unless_unicode, files)), None)
    if content is None:
        return {}
    cells = [cell for cell in _CELL.findall(content[:_SEARCHED]) if not cell.isascii()]
    texts = {cell.decode(_USUAL, "replace"): cell for cell in cells}
    names = [text for text in texts if not meaning_of(text) and not re.search(r"[\d(\[]", text)]
    garbled = [name for name in names if is_garbled(name)]
    shown = next((texts[text] for text in [*garbled, *names, *texts]), b"")
    pages = {}
    for page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            content.decode(page)
            pages[f"{page} ({shown.decode(page).strip()})"] = page
    first = next(iter(pages))
    key = interview.choose(
        "encoding",
        "The file is not Unicode. Which code page spells this rightly?",
        list(pages),
        first if pages[first] == _USUAL and not garbled else None,
        f"'{shown.decode(pages[first]).strip()}' is spelt rightly",
    )
    return {"encoding": replace(key, value=pages[key.value])}


def _unless_unicode(path: Path) -> bytes | None:
    """A file that cannot be opened is reported when it is read."""
    with suppress(OSError):
        if path.suffix.lower() in TEXT_FILES and path.stat().st_size <= limits.FILE_BYTES:
            content = path.read_bytes()
            return None if content.isascii() or encoding_of(content).startswith("utf") else content
    return None
