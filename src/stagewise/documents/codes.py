"""Generated codes in place of subjects, for documents that leave the lab."""

from collections import defaultdict
from collections.abc import Iterable

from stagewise.content import content_hash
from stagewise.kinds import kind_of
from stagewise.result import AnyResult


def subject_codes(results: Iterable[AnyResult]) -> dict[str, str]:
    """Gives each subject a code by a hash of their measurements, so no list of ids gives it.

    Ids only part subjects whose measurements are the same. Where a subject has tests, those
    alone count, so that a further model changes no code.
    """
    tested: dict[str, list[object]] = defaultdict(list)
    modelled: dict[str, list[object]] = defaultdict(list)
    for result in results:
        found = tested if result.settings.tests_athletes else modelled
        for subject, values in kind_of(result.settings).measurements(result).items():
            found[subject] += values
    own = {who: content_hash(sorted(map(str, rows))) for who, rows in (modelled | tested).items()}
    everyone = content_hash(sorted(own.values()))
    order = sorted(own, key=lambda who: (own[who], content_hash(everyone, who)))
    digits = max(2, len(str(len(order))))
    return {subject: f"P{number:0{digits}d}" for number, subject in enumerate(order, 1)}
