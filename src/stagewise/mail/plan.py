"""Which mails would go now, and which need a person."""

from stagewise.mail.outcome import Outcome
from stagewise.mail.register import MEANINGS, NO_REPORT, Register, Standing
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.spec.decisions import Mailing
from stagewise.spec.study import Spec
from stagewise.text.language import Language

CONFIRM = "To confirm an address, run: stagewise approve SPEC --subject ID --address ADDRESS"
SETTLE = "To settle a mail that may have gone, send with --delivered ID or with --again ID."
CORRECT = (
    "To send a correction, run: stagewise approve SPEC --subject ID. If none is needed: "
    "stagewise send SPEC --no-correction ID"
)
_REMEDIES = {"address": CONFIRM, "uncertain": SETTLE, "changed": CORRECT}


def has_addresses(spec: Spec) -> bool:
    return any(analysis.has_addresses for analysis in spec.analyses.values())


def plan(reports: Reports, say: Language) -> Outcome:
    """What would go now, as `done`."""
    outcome, register = Outcome(), reports.register
    due_tests: set[tuple[str, str, str]] = set()
    in_doubt = dict(register.in_doubt)
    for report in reports.all():
        standing = register.standing(report)
        state = standing.state
        if standing.last:
            in_doubt.pop(standing.last.id, None)
        if state == "approved":
            address = register.recipient(report).address
            # Of two reports on the same tests, as in two languages or analyses, the first goes.
            tests = {(report.subject, t.label, t.readings) for t in report.mailed_tests}
            if address and not (standing.is_new and tests <= due_tests):
                due_tests |= tests
                outcome.done.append((report, address))
                if refusal := refusal_of(standing, address):
                    outcome.refused[report.path] = did_not_go(refusal, say)
        elif state in _REMEDIES or standing.is_expected:
            outcome.attention.append((report.path, why_it_waits(report, register, say)))
            if state in _REMEDIES and (state != "address" or register.recipient(report).choices):
                outcome.remedies[_REMEDIES[state]] = None
        elif state != "sent":
            outcome.unapproved += state != "empty"
        if state in ("sent", "changed"):
            is_draft = register.is_only_drafted(report)
            outcome.drafted += is_draft
            outcome.already += not is_draft
    for mail in in_doubt.values():
        outcome.attention.append((mail.report, say(MEANINGS["uncertain"])))
        outcome.remedies[SETTLE] = None
    for subject in filter(register.expected_subjects().__contains__, reports.held_without_report()):
        outcome.attention.append((subject, say(NO_REPORT)))
    return outcome


def why_it_waits(report: Report, register: Register, say: Language) -> str:
    state = register.standing(report).state
    if state == "address":
        return register.address_doubt(report, say)
    if state == "changed":
        return f"{say(MEANINGS[state])} {'; '.join(difference_lines(report, register, say))}"
    return report.failure or meaning(register.standing(report), say)


def meaning(standing: Standing, say: Language) -> str:
    if standing.state == "lapsed" and standing.approval and standing.approval.address is None:
        return say("This report was approved before the upgrade. Approve it again.")
    return say(MEANINGS[standing.state])


def difference_lines(report: Report, register: Register, say: Language) -> list[str]:
    return [
        say("{name}: {new}, was {old}", **each._asdict())
        for each in register.differences(report, say)
    ]


def refusal_of(standing: Standing, address: str | None) -> Mailing | None:
    """The server's last refusal, until the mail goes or the address is mended."""
    last = standing.last
    return last if last and last.did == "not_sent" and last.address == address else None


def did_not_go(refusal: Mailing, say: Language) -> str:
    return say(
        "The mail to {address} did not go, and is tried again next time: {cause}",
        address=refusal.address,
        cause=refusal.reply,
    )
