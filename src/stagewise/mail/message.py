"""The mail that carries one report."""

from collections.abc import Sequence
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formataddr
from pathlib import PurePosixPath

from stagewise.build import Analysed
from stagewise.mail.addresses import BETWEEN
from stagewise.mail.report import Report
from stagewise.rendering.pdf import write_pdf
from stagewise.spec.mail import FIELD, mailbox
from stagewise.spec.study import Spec

_POLICY = policy.SMTP.clone(cte_type="7bit")


def wording(report: Report, spec: Spec) -> tuple[str, str]:
    """The mail's subject and text."""
    say, mail = report.job.look.say, spec.mail
    values = {"name": _one_line(report.job.name), "lab": _one_line(spec.lab.name)}
    subject, text = (
        own and FIELD.sub(lambda field: values[field[1]], own) for own in (mail.subject, mail.text)
    )
    paragraphs = [
        say("Hello {name},", name=values["name"]),
        say("Your report from the lactate test is attached. Reply if you have any questions."),
        "\n".join(filter(None, [spec.lab.name, spec.lab.contact])),
    ]
    return subject or say("Your lactate test report"), text or "\n\n".join(filter(None, paragraphs))


def compose(
    report: Report, address: str, analysed: Analysed, corrected: Sequence[str]
) -> EmailMessage:
    """`corrected` lists what has changed since an earlier mail about the same test."""
    spec, say = analysed.study.spec, report.job.look.say
    message = EmailMessage(_POLICY)
    if sender := mailbox(spec.mail.sender or ""):
        message["From"] = _From(
            formataddr((_one_line(sender[0] or spec.lab.name)[:150], sender[1]))
        )
    subject, text = wording(report, spec)
    if corrected:
        subject = say("Correction: {subject}", subject=subject)
        notice = say("This is a correction. Please use this report in place of the earlier one.")
        text = "\n".join([notice, *corrected, "", text])
    message["To"] = [Address(addr_spec=each) for each in address.split(BETWEEN)]
    message["Subject"] = _one_line(subject)
    message.set_content(text)
    name = "-".join(PurePosixPath(report.path).parts[1:])
    pdf = analysed.built_file(report.job) or write_pdf(report.job.source())
    message.add_attachment(pdf, "application", "pdf", filename=name)
    message["Content-Language"] = say.code.replace("_", "-")
    message.set_boundary(f"=_{report.words}")
    return message


class _From(str):
    """A header that is written as it stands. Python's folding drops the quotes around a comma."""

    name = "From"

    def fold(self, *, policy: policy.EmailPolicy) -> str:
        return f"{self.name}: {self}{policy.linesep}"


def _one_line(text: str) -> str:
    """A line break would start a new header, also one that is hidden in an =?encoded?= word."""
    visible = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(visible.replace("=?", "= ?").split())
