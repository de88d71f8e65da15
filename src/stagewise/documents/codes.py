"""Generated codes in place of subjects, for documents that leave the lab."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.content import content_hash
from stagewise.models.outcomes.compute import single_results
from stagewise.study import AnyResult


def subject_codes(results: Iterable[AnyResult]) -> dict[str, str]:
    """Numbered by a hash of each subject's own measurements, so no list of ids gives the order.

    Ids only part subjects whose measurements are the same.
    """
    tested: dict[str, list[object]] = defaultdict(list)
    modelled: dict[str, list[object]] = defaultdict(list)
    for result in chain.from_iterable(map(single_results, results)):
        if isinstance(result, LactateResult):
            for test in (record.result.test for record in result.records):
                tested[test.subject].append([(s.intensity, s.lactate) for s in test.samples])
            continue
        for subject in _named_in(result):
            modelled.setdefault(subject, [])
        if result.rows and "subject" in (frame := result.rows.frame):
            values = frame.drop(columns="subject").astype(str).to_numpy().tolist()
            for subject, row in zip(frame["subject"], values, strict=True):
                if isinstance(subject, str):
                    modelled[subject].append(row)
    own = {who: content_hash(sorted(map(str, rows))) for who, rows in (modelled | tested).items()}
    everyone = content_hash(sorted(own.values()))
    order = sorted(own, key=lambda who: (own[who], content_hash(everyone, who)))
    digits = max(2, len(str(len(order))))
    return {subject: f"P{number:0{digits}d}" for number, subject in enumerate(order, 1)}


def _named_in(result: AnyResult) -> set[str]:
    subjects: set[str] = set()
    for table in result.tables.values():
        if "subject" in table:
            subjects.update(table["subject"].dropna())
    for finding in result.findings:
        for key in finding.details.keys() & {"subject", "subjects"}:
            named = finding.details[key]
            subjects.update(named if isinstance(named, tuple) else [str(named)])
    return subjects
