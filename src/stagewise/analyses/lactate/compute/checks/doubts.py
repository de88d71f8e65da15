"""The doubts from reading a test, as findings."""

from stagewise.analyses.lactate.reading.recorded import StepTest, StepTests
from stagewise.result import FOR_STAFF, Finding, Level


def holds(finding: Finding) -> bool:
    """Whether a finding holds its test. One about a value that no threshold rests on does not."""
    return finding.level == "review" and finding.code != "unused_value"


def doubt_findings(read: StepTest | StepTests) -> list[Finding]:
    findings = []
    for doubt in read.doubts:
        level: Level = "review" if doubt.is_acceptable or doubt.people else "failed"
        details = {FOR_STAFF: doubt.problem.message} | (
            {"of": doubt.question} if doubt.people else {}
        )
        findings.append(Finding(doubt.cause, details, level, doubt.problem.place))
    return findings
