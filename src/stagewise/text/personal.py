"""Which labels of times, groups and categories would give away a person or a day."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from stagewise.data.cells import fold
from stagewise.data.dates import as_month, looks_like_date
from stagewise.data.meanings import meaning_of
from stagewise.messages import translatable
from stagewise.problems import Place
from stagewise.text.language import Language

NOWHERE = Place("")
_NUMBERED = {"time": translatable("Visit {n}"), "group": translatable("Group {n}")}
_PERSONAL_HEADINGS = {"subject", "name", "first_name", "last_name", "email", "birth_date"}
_DAY_OR_FILE = re.compile(
    r"\d[-/._]\d\d?[-/._]\d|(19|20)\d\d[01]\d[0-3]\d|@|\.(xlsx?|xlsm|ods|csv|tsv|txt)\b"
)
# The days from 2009 to 2036, as a spreadsheet counts them.
_SPREADSHEET_DAY = re.compile(r"4\d{4}([.,]\d+)?")
_LONGEST_PHRASE = 5


@dataclass(frozen=True)
class Personal:
    """The study's ids and names, each as its words."""

    phrases: frozenset[tuple[str, ...]]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        # An id such as 7 or A is nobody's name, and many a group or visit is called so.
        telling = [text for text in texts if len(text) > 2 and re.search(r"[^\W\d_]", text)]
        return cls(frozenset(map(_words, telling)))

    def aliases(
        self, role: str, heading: str, levels: Sequence[str], say: Language
    ) -> dict[str, str]:
        """Numbers in place of all of a column's labels if any is personal, else nothing."""
        # A column headed "athlete" that has two values holds yes and no.
        is_named = meaning_of(heading) in _PERSONAL_HEADINGS and len(levels) > 2
        are_days = all(map(_SPREADSHEET_DAY.fullmatch, levels))
        is_personal = is_named or are_days or any(map(self._tells, levels))
        return numbered(role, levels, say) if is_personal else {}

    def _tells(self, label: str) -> bool:
        if _DAY_OR_FILE.search(label.lower()) or as_month(label):
            return True
        words = _words(label)
        phrases = (
            words[start : start + length]
            for start in range(len(words))
            for length in range(1, _LONGEST_PHRASE + 1)
        )
        return any(
            phrase in self.phrases or looks_like_date(text := " ".join(phrase)) or as_month(text)
            for phrase in phrases
        )


def numbered(role: str, levels: Sequence[str], say: Language) -> dict[str, str]:
    """Aliases such as "Visit 1" or "Group 2" for these labels."""
    message = _NUMBERED.get(role, translatable("Category {n}"))
    return {level: say(message, n=number) for number, level in enumerate(levels, 1)}


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(text)))
