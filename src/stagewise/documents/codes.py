"""Generated codes in place of subjects, for documents that leave the lab."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from stagewise.analysis.result import Detail
from stagewise.analysis.study import AnyResult
from stagewise.wording.language import MISSING


def subject_codes(results: Iterable[AnyResult], salt: str) -> dict[str, str]:
    """Shuffled by a hash, so that a code does not give away a place in the alphabet."""
    subjects: set[str] = set()
    for result in results:
        for name, table in result.tables.items():
            if "subject" in table and name != "tests":
                subjects.update(table["subject"].dropna())
        for finding in result.findings:
            for key in finding.details.keys() & {"subject", "subjects"}:
                named = finding.details[key]
                subjects.update(named if isinstance(named, tuple) else [str(named)])
    seed = hashlib.sha256(repr((salt, sorted(subjects))).encode()).hexdigest()
    shuffled = sorted(subjects, key=lambda name: hashlib.sha256((seed + name).encode()).digest())
    digits = max(2, len(str(len(subjects))))
    return {subject: f"P{number:0{digits}d}" for number, subject in enumerate(shuffled, 1)}


def coded(result: AnyResult, codes: Mapping[str, str]) -> AnyResult:
    """A model's result without subjects' ids, and without file names, which may hold them."""

    def detail(key: str, value: Detail) -> Detail:
        if key not in ("subject", "subjects", "source", "sources"):
            return value
        hide = _row_only if key.startswith("source") else codes.__getitem__
        return tuple(sorted(map(hide, value))) if isinstance(value, tuple) else hide(str(value))

    tables = {}
    for name, table in result.tables.items():
        if "source" in table:
            table = table.assign(source=table["source"].map(_row_only, na_action="ignore"))
        if "subject" in table:
            table = table.assign(subject=table["subject"].map(codes))
        tables[name] = table
    findings = tuple(
        replace(finding, details={k: detail(k, v) for k, v in finding.details.items()}, place=None)
        for finding in result.findings
    )
    return replace(result, tables=tables, findings=findings)


def _row_only(source: str) -> str:
    found = re.search(r"(line|row|cell) [A-Z]*\d+$", source)
    return found[0] if found else MISSING
