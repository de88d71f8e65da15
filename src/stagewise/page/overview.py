"""The list of athletes, with those who need a person first."""

from dataclasses import dataclass
from typing import Any

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results
from stagewise.analyses.lactate.compute.history import latest_index
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.wording.changes import marked_load
from stagewise.analyses.lactate.wording.findings import for_review, lactate_finding
from stagewise.analyses.lactate.wording.names import SPORTS, test_name
from stagewise.kinds import kind_of
from stagewise.mail.register import AWAITS_APPROVAL
from stagewise.mail.report import Report
from stagewise.messages import translatable
from stagewise.page.names import athlete_name, shown_state
from stagewise.page.one_report import report_keys
from stagewise.page.search import found
from stagewise.page.workspace import Workspace
from stagewise.result import Finding
from stagewise.text.findings import for_staff
from stagewise.text.language import Language
from stagewise.text.loads import Loads
from stagewise.text.prose import in_print

_MOST_IN_GROUP = 100
_MOST_TESTS = 4
_GROUPS = {
    translatable("Need a decision"): ("held", "kept", "uncertain", "address", "changed", "look"),
    translatable("To read and approve"): ("lapsed", "unapproved"),
    translatable("Approved"): ("approved",),
    translatable("Drafts that you have yet to send"): ("drafted",),
    translatable("Sent"): ("sent",),
    translatable("No report"): ("empty", ""),
}
_URGENCY = [state for states in _GROUPS.values() for state in states]


@dataclass(frozen=True)
class AthleteRow:
    analysis: str
    lactate: LactateResult
    subject: str
    name: str
    state: str
    at: int
    """The test to open: the first that needs a person, else the latest."""
    report: Report | None


def _rows(workspace: Workspace, say: Language) -> list[AthleteRow]:
    """One for each athlete in each analysis, in the order of the data."""
    study, reports, register = workspace.study, workspace.reports, workspace.reports.register
    reports.all()  # Quicker than one by one.

    rows = []
    for analysis, lactate in lactate_results(study.results).items():
        for subject, records in lactate.athletes.items():
            waiting = [at for at, record in enumerate(records) if _causes(record.result)]
            is_held = any(record.result.status == "review" for record in records)
            of_tests = "held" if is_held else "look" if waiting else ""
            own = [
                report for report in reversed(reports.of(subject)) if analysis in report.job.tests
            ]
            states = {report: shown_state(register, report) for report in own}
            state = min([of_tests, *states.values()], key=_URGENCY.index)
            urgent = min(own, key=lambda report: _URGENCY.index(states[report]), default=None)
            name = athlete_name(lactate.recorded[subject], say)
            at = waiting[0] if waiting else latest_index(records)
            rows.append(AthleteRow(analysis, lactate, subject, name, state, at, urgent))
    return rows


def _causes(result: TestResult) -> list[Finding]:
    return [finding for finding in result.findings if finding.level != "note"]


def next_waiting(workspace: Workspace, after: str, say: Language) -> dict[str, str] | None:
    """The test of the next athlete who needs a decision or an approval, going round the squad."""
    rows = _rows(workspace, say)
    start = next((at for at, row in enumerate(rows) if row.subject == after), 0)
    for row in rows[start:] + rows[:start]:
        if row.subject != after and row.state in ("held", "look", *AWAITS_APPROVAL):
            test = row.lactate.recorded[row.subject][row.at]
            return {"analysis": row.analysis, "subject": row.subject, "test": test.test}
    return None


def overview(workspace: Workspace, search: str, everyone: bool, say: Language) -> dict[str, Any]:
    study, run = workspace.study, workspace.analysed.run
    rows = _rows(workspace, say)
    athletes = [(row.name, row.lactate.recorded[row.subject]) for row in rows]
    listed = [rows[at] for at in found(athletes, search, say)]
    listed.sort(key=lambda row: _URGENCY.index(row.state))
    groups = []
    for title, states in _GROUPS.items():
        if members := [row for row in listed if row.state in states]:
            shown = members if everyone else members[:_MOST_IN_GROUP]
            groups.append(
                {
                    "title": say(title),
                    "count": len(members),
                    "more": len(members) - len(shown),
                    "rows": [_worded(row, workspace, say) for row in shown],
                }
            )
    general = [
        {
            "text": in_print(for_staff(kind_of(result.settings).finding_text(result, f, say), f)),
            "place": str(f.place or name),
        }
        for name, result in study.results.items()
        for f in result.findings
        if f.level != "note" and (f.subject is None or name not in lactate_results(study.results))
    ]
    unreadable = [{"text": file.message, "place": ""} for file in run.unreadable]
    lost = len(study.unanswered_decisions(workspace.reports.log))
    return {"lost": lost, "groups": groups, "search": search, "general": [*unreadable, *general]}


def _cause(finding: Finding, loads: Loads) -> str:
    """Without the remedy in the spec, where a notice above the list offers one."""
    return (lactate_finding if finding.code == "unplaced_test" else for_review)(finding, loads)


def _worded(row: AthleteRow, workspace: Workspace, say: Language) -> dict[str, Any]:
    study, lactate = workspace.study, row.lactate
    records, loads = lactate.athletes[row.subject], Loads(lactate.settings.unit, say)
    result, latest = (records[at].result for at in (row.at, latest_index(records)))
    keys = {"analysis": row.analysis, "subject": row.subject}
    sport = say(SPORTS[lactate.settings.sport]) if len(lactate_results(study.results)) > 1 else ""
    subject = "" if row.subject in row.name else row.subject
    causes = _causes(result)
    which = "" if result is latest else f"{test_name(result.test, say)}: "
    return {
        "keys": keys | {"test": result.test.test},
        "name": row.name,
        "details": [text for text in (subject, sport) if text],
        "cause": f"{which}{_cause(causes[0], loads)}" if causes else "",
        "values": [loads.add_unit(marked_load(latest, m, loads)) for m in ("lt1", "lt2")],
        "earlier": max(len(records) - _MOST_TESTS, 0),
        "tests": [
            {
                "keys": keys | {"test": each.test.test},
                "name": test_name(each.test, say) or say("Test"),
                "status": "review" if _causes(each) else each.status,
            }
            for each in (record.result for record in records[-_MOST_TESTS:])
        ],
        "state": row.state,
        "report": row.report and report_keys(row.report),
    }
