"""Findings in words, for any kind of analysis, and the result tables as they are exported."""

import pandas as pd

from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.kinds import model_kind
from stagewise.messages import translatable
from stagewise.models.outcomes.compute import OUTCOME, OutcomesResult
from stagewise.result import Finding
from stagewise.study import AnyResult
from stagewise.text.findings import word_finding
from stagewise.text.language import Language, language
from stagewise.text.loads import Loads
from stagewise.text.models.messages import MESSAGES, labelled

_MESSAGES = {"unusable_data": translatable("Some of the data cannot be read. {problem}")}


def finding_text(result: AnyResult, finding: Finding, say: Language | None = None) -> str:
    """In English unless told otherwise: exports and logs do not follow the documents' language."""
    say, settings = say or language(), result.settings
    if isinstance(settings, LactateSettings):
        return lactate_finding(finding, Loads(settings.unit, say))
    if isinstance(result, OutcomesResult):
        outcome = str(finding.details[OUTCOME])
        return f"{outcome}: {finding_text(result.parts[outcome], finding, say)}"
    messages = {**_MESSAGES, **MESSAGES, **model_kind(settings).wording.MESSAGES}
    return word_finding(labelled(finding, settings), messages, say)


def worded_tables(result: AnyResult) -> dict[str, pd.DataFrame]:
    tables = dict(result.tables)
    if isinstance(result.settings, LactateSettings):
        for name, table in tables.items():
            if "reason" in table and name != "tests":
                texts = [
                    finding_text(result, r) if isinstance(r, Finding) else None
                    for r in table["reason"]
                ]
                tables[name] = table.assign(reason=texts)
        names = dict(enumerate((name for name, _ in zone_names(result.settings, language())), 1))
        tables["zones"].insert(3, "name", tables["zones"]["zone"].map(names))
    rows = [(f.level, f.code, f.subject, f.test, finding_text(result, f)) for f in result.findings]
    columns = ["level", "code", "subject", "test", "message"]
    findings = pd.DataFrame(rows, columns=columns)
    if isinstance(result, OutcomesResult):
        findings.insert(0, "outcome", [finding.details[OUTCOME] for finding in result.findings])
    return tables | {"findings": findings}
