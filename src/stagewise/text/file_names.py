"""File names for athletes' reports. A name depends on its id alone, so it never changes hands."""

import hashlib
import re

_PLAIN = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)$)[A-Za-z0-9]([ _-]?[A-Za-z0-9]){0,60}")


def subject_stem(subject: str) -> str:
    """An id as a file name. As drives may ignore case, D117 or Anna go bare, but not ANNA."""
    usual = subject.upper() if re.search(r"\d", subject) else subject.title()
    return _stem(subject, bare=subject == usual)


def test_stem(test: str, others: list[str]) -> str:
    """A test's label as a file name. `others` are those of the athlete's earlier tests."""
    return _stem(test, bare=test.casefold() not in map(str.casefold, others))


def _stem(label: str, bare: bool) -> str:
    if bare and _PLAIN.fullmatch(label):
        return label
    readable = re.sub(r"\W+", "-", label).strip("-")[:40] or "id"
    return f"{readable}~{hashlib.sha256(label.encode()).hexdigest()[:10]}"
