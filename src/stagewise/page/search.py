"""Finds athletes by what someone types: a name, an id, a test or a date."""

import re
from collections.abc import Iterator, Sequence

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.data.cells import unaccented
from stagewise.text.language import Language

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
    athletes: Sequence[tuple[str, Sequence[StepTest]]], search: str, say: Language
) -> list[int]:
    """The indices of the athletes that fit. Those whose name or id does hide the others."""
    wanted, dates, everyone = _words(search), dict[object, str](), range(len(athletes))

    def who(key: int) -> str:
        name, tests = athletes[key]
        return f"{name} {tests[0].subject}"

    def when(key: int) -> Iterator[str]:
        for test in athletes[key][1]:
            if (label := (test.test, test.date)) not in dates:
                names = (test_name(test, say, short=short) for short in (True, False))
                dates[label] = " ".join([test.test, str(test.date or ""), *names])
            yield dates[label]

    if not wanted:
        return list(everyone)
    return (
        [key for key in everyone if _has(who(key), wanted)]
        or [key for key in everyone if any(_has(test, wanted) for test in when(key))]
        or [key for key in everyone if any(_has(f"{who(key)} {t}", wanted) for t in when(key))]
        or [key for key in everyone if search.strip().casefold() in who(key).casefold()]
    )
