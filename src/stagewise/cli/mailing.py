"""The commands that approve and send reports."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stagewise.cli.arguments import PATH
from stagewise.output import terminal

if TYPE_CHECKING:
    from stagewise.mail.outcome import Outcome


@click.command("approve", short_help="Approve athletes' reports for sending.")
@click.argument("spec", type=PATH)
@click.option("--subject", multiple=True, metavar="ID", help="This athlete's. Repeatable.")
@click.option("--all", "everyone", is_flag=True, help="All that are neither held nor mailed.")
@click.option("--address", metavar="ADDRESS", help="Confirm this one as the athlete's own.")
def approve_command(
    spec: Path, subject: tuple[str, ...], everyone: bool, address: str | None
) -> None:
    """Approve the words, numbers and addresses of athletes' reports, as they are now."""
    from stagewise.mail.approve import approve

    if bool(subject) == everyone:
        raise click.UsageError("Give either --subject ID or --all.")
    if address and len(subject) != 1:
        raise click.UsageError("--address needs one --subject.")
    outcome = approve(spec, None if everyone else subject, address)
    counts = f"Approved: {len(outcome.done)}. Approved or sent before: {outcome.already}."
    _finish(outcome, "Approved", "Not approved", counts)


@click.command("send", short_help="Mail each approved report to its athlete, once.")
@click.argument("spec", type=PATH)
@click.option("--dry-run", is_flag=True, help="List who would get what. Send and record nothing.")
@click.option("--drafts", type=PATH, metavar="DIR", help="Write .eml files, and use no server.")
@click.option("--again", multiple=True, metavar="ID", help="Send this athlete's report once more.")
@click.option(
    "--delivered", multiple=True, metavar="ID", help="Only record that this athlete has the report."
)
@click.option(
    "--no-correction", multiple=True, metavar="ID", help="Only record that none is needed."
)
@click.option("--quiet", is_flag=True, help="Print only when something needs attention.")
def send_command(
    spec: Path, dry_run: bool, drafts: Path | None, quiet: bool, **marks: tuple[str, ...]
) -> None:
    """Mail each approved report that is not yet sent.

    The server's password comes from the environment variable STAGEWISE_MAIL_PASSWORD.
    """
    from stagewise.build import analyse
    from stagewise.mail.marks import mark
    from stagewise.mail.reports import Reports
    from stagewise.mail.send import Sender, preview
    from stagewise.mail.smtp import SmtpServer
    from stagewise.text.language import language

    if dry_run and any(marks.values()):
        raise click.UsageError(
            "--dry-run records nothing, so give it without --again, --delivered or --no-correction."
        )
    reports = Reports(analyse(spec))
    if any(marks.values()) and not marks["again"]:
        recorded = mark(reports, **marks)
        if not quiet:
            terminal.echo(f"Recorded: {recorded}. Nothing was sent.")
        return
    if dry_run:
        outcome = preview(reports, language())
    else:
        way = drafts or SmtpServer(reports.analysed.study.spec)
        if marks["again"]:
            mark(reports, **marks)
        outcome = Sender(reports, way, language()).send()
    if drafts and outcome.done and not dry_run:
        outcome.remedies["A draft is not written twice, so see that each one leaves."] = None
    did = "Would send" if dry_run else "Drafted" if drafts else "Sent"
    drafted = f"Drafted before: {outcome.drafted}. " if outcome.drafted else ""
    counts = (
        f"{did}: {len(outcome.done)}. Sent before: {outcome.already}. {drafted}"
        f"Not approved: {outcome.unapproved}."
    )
    if outcome.status or not quiet:
        _finish(outcome, did, "Needs attention", counts)


def _finish(outcome: "Outcome", did: str, trouble: str, counts: str) -> None:
    for report, address in outcome.done:
        terminal.echo(f"{did} {report.path}" + (f" to {address}" if address else ""))
    if outcome.status:
        terminal.echo(f"{trouble}:", "yellow")
    for where, why in [*outcome.attention, *outcome.failures, *outcome.refused.items()]:
        terminal.echo(f"  {where}: {why}")
    for remedy in outcome.remedies:
        terminal.echo(remedy)
    terminal.echo(counts)
    sys.exit(outcome.status)
