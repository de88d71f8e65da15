"""Finds athletes by what someone types: a name, an id, a test or a date."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.data.cells import unaccented
from stagewise.text.language import Language

_Key = TypeVar("_Key")
# Unicode takes these for letters of their own, and not for accented ones.
_BARE = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "ł": "l", "ı": "i"})
_SPELT_OUT = str.maketrans({"ø": "oe", "ö": "oe", "ä": "ae", "ü": "ue", "å": "aa"})


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", unaccented(text.casefold()).translate(_BARE))


def _has(text: str, wanted: Sequence[str]) -> bool:
    """A number must be whole, so that 3 does not find 13."""
    own = [*_words(text), *_words(text.casefold().translate(_SPELT_OUT))]
    numbers = {word.lstrip("0") for word in own if word.isdigit()}
    return all(
        word.lstrip("0") in numbers if word.isdigit() else any(word in each for each in own)
        for word in wanted
    )


def found(
    athletes: Mapping[_Key, tuple[str, Sequence[StepTest]]], search: str, say: Language
) -> list[_Key]:
    """`athletes` has each one's name and tests. Those whose name or id fits hide the others."""
    wanted, dates = _words(search), dict[object, str]()

    def who(key: _Key) -> str:
        name, tests = athletes[key]
        return f"{name} {tests[0].subject}"

    def when(key: _Key) -> Iterator[str]:
        for test in athletes[key][1]:
            if (label := (test.test, test.date)) not in dates:
                names = (test_name(test, say, short=short) for short in (True, False))
                dates[label] = " ".join([test.test, str(test.date or ""), *names])
            yield dates[label]

    if not wanted:
        return list(athletes)
    return (
        [key for key in athletes if _has(who(key), wanted)]
        or [key for key in athletes if any(_has(test, wanted) for test in when(key))]
        or [key for key in athletes if any(_has(f"{who(key)} {t}", wanted) for t in when(key))]
        or [key for key in athletes if search.strip().casefold() in who(key).casefold()]
    )
