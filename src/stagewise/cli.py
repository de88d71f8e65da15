"""The command line: parse, call, print."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stagewise import InputError, __version__, build, check
from stagewise.output import terminal
from stagewise.output.starters import files_in, write_new
from stagewise.rendering.pool import ONE_BLAS_THREAD
from stagewise.today import today

if TYPE_CHECKING:
    from stagewise.analyses.lactate.draft.spec import Draft
    from stagewise.mail.outcome import Outcome

_PATH = click.Path(path_type=Path, readable=False)
_SPEC = "stagewise.yaml"


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows, click would expand the glob that `init` is to write into the spec.
        return super().main(*args, **options, windows_expand_args=False)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            terminal.print_error(error)
            sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="stagewise")
def main() -> None:
    """Lactate thresholds, study statistics and PDF reports from a lab's own spreadsheets.

    New here? In the folder with your spreadsheet, run `stagewise serve`. Or, in an empty one, run
    `stagewise init`, then `stagewise build stagewise.yaml`.

    \b
    Exit status:
      0  All done.
      1  Something failed or awaits review. Everything else was written.
      2  The spec, data or output folder cannot be used. Nothing was written.
    """
    for name, value in ONE_BLAS_THREAD.items():
        os.environ.setdefault(name, value)


@main.command("build")
@click.argument("spec", type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help="Write here, not to the spec's `output`.")
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Make N documents at a time. Default: one for each core.",
)
@click.option(
    "--subject", multiple=True, metavar="ID", help="Write only this athlete's report. Repeatable."
)
@click.option("--force", is_flag=True, help="Also write what is up to date.")
@click.option("--prune", is_flag=True, help="Remove files of earlier builds that are obsolete.")
@click.option("--quiet", is_flag=True, help="Print only when something needs attention.")
def build_command(spec: Path, quiet: bool, **options: Any) -> None:
    """Write the results and documents that are out of date."""
    with terminal.showing_progress(quiet=quiet) as progress:
        run = build(spec, progress=progress, **options)
    if run.status or not quiet:
        terminal.print_build(run)
    sys.exit(run.status)


@main.command("check")
@click.argument("spec", type=_PATH)
def check_command(spec: Path) -> None:
    """Read, analyse and print the findings. Write nothing."""
    run = check(spec)
    terminal.print_check(run)
    sys.exit(run.status)


@main.command(short_help="Review, approve and send in a browser.")
@click.argument("spec", type=_PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def serve(spec: Path | None, port: int, no_browser: bool) -> None:
    """Start the local page, on which tests are reviewed and reports approved and sent.

    In a folder without a spec, the page drafts one. Only this computer can reach it.
    """
    import threading
    import webbrowser

    from stagewise.page.server import PageServer, spec_to_serve

    today()  # Every screen asks for the day, so a mistake in it is told here.
    server = PageServer(spec_to_serve(spec, _SPEC), port)
    terminal.echo(server.address)
    terminal.echo("Keep this window open while you use the page. Ctrl+C ends it.", err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.run()


@main.command("decide", short_help="Keep, move or undo a decision from the page.")
@click.argument("spec", type=_PATH)
@click.option("--keep", type=int, multiple=True, metavar="N", help="Apply it anew. Repeatable.")
@click.option("--undo", type=int, multiple=True, metavar="N", help="Take it back. Repeatable.")
@click.option("--set-aside", is_flag=True, help="Settle all whose tests were removed on purpose.")
@click.option("--subject", metavar="ID", help="With --keep: the athlete whom it is about.")
@click.option("--test", metavar="LABEL", help="With --keep: the test that it is about.")
def decide_command(spec: Path, **options: Any) -> None:
    """Settle a decision that no longer fits its test. `stagewise check` gives its number N."""
    from stagewise.page.settling import decide

    if not (options["keep"] or options["undo"] or options["set_aside"]):
        raise click.UsageError("Give --keep N, --undo N or --set-aside.")
    for line in decide(spec, **options):
        terminal.echo(line)


@main.command("approve", short_help="Approve athletes' reports for sending.")
@click.argument("spec", type=_PATH)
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


@main.command("send", short_help="Mail each approved report to its athlete, once.")
@click.argument("spec", type=_PATH)
@click.option("--dry-run", is_flag=True, help="List who would get what. Send and record nothing.")
@click.option("--drafts", type=_PATH, metavar="DIR", help="Write .eml files, and use no server.")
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


@main.command("record", short_help="Settle entries that the decisions file lacks.")
@click.argument("spec", type=_PATH)
@click.option("--merge", is_flag=True, help="Write them into the file.")
@click.option("--drop", is_flag=True, help="Go on without them. Their mails may then go again.")
@click.option("--out", type=_PATH, metavar="DIR", help="The output folder, if not the spec's.")
def record_command(spec: Path, merge: bool, drop: bool, out: Path | None) -> None:
    """Settle entries that the decisions file has lost, or that only a copy of it holds."""
    from stagewise.kinds import load_spec
    from stagewise.output.decisions import drop_missing, merge_missing
    from stagewise.output.entries_seen import check_none_lost, lost_entries

    if merge == drop:
        raise click.UsageError("Give either --merge or --drop.")
    settings = load_spec(spec)
    root = out or settings.folder / settings.output
    if merge:
        terminal.echo(f"Entries merged: {merge_missing(settings.path)}.")
        check_none_lost(settings, root)
    else:
        dropped = drop_missing(settings.path, lost_entries(settings, root))
        terminal.echo(f"Entries dropped: {dropped}.")


@main.command(short_help="Write a first stagewise.yaml here.")
@click.argument("data", type=_PATH, required=False)
@click.option("--blank", is_flag=True, help="Write an empty workbook to fill in, and its spec.")
def init(data: Path | None, blank: bool) -> None:
    """Write stagewise.yaml here, drafted from DATA: a file, a folder or a glob in quotes.

    Without DATA, write a small simulated study to try things on.
    """
    if data and blank:
        raise click.UsageError("Give DATA or --blank, not both.")
    if data:
        draft = _drafted(data.absolute())
        _write(Path(), {_SPEC: draft.text.encode(errors="replace")})
        for line in draft.recognised:
            terminal.echo(line)
        first = f"read through {_SPEC}, then "
    elif blank:
        from stagewise.analyses.lactate.draft.blank import BLANK_NAME, BLANK_SPEC, blank_workbook

        _write(Path(), {_SPEC: BLANK_SPEC.encode(), BLANK_NAME: blank_workbook()})
        first = f"fill in {BLANK_NAME}, then "
    else:
        from stagewise.rendering.assets import example_folder

        _write(Path(), files_in(example_folder()))
        first = ""
    terminal.echo(f"Next, {first}run: stagewise build {_SPEC}")


def _drafted(data: Path) -> "Draft":
    """On a terminal, asks what the file does not settle."""
    from stagewise.analyses.lactate.draft.spec import draft_spec

    draft = draft_spec(data, Path.cwd())
    can_ask = sys.stdin.isatty() and sys.stdout.isatty() and not os.path.lexists(_SPEC)
    answers: dict[str, str] = {}
    while can_ask and (question := next((q for q in draft.questions if q.is_open), None)):
        terminal.echo(question.question)
        for number, choice in enumerate(question.choices, 1):
            terminal.echo(f"  {number}. {choice}")
        if question.choices:
            guess = question.guess and question.choices.index(question.guess) + 1
            number = click.prompt("Number", guess, type=click.IntRange(1, len(question.choices)))
            answer = question.choices[number - 1]
        else:
            answer = click.prompt("Answer", question.guess)
        try:
            draft = draft_spec(data, Path.cwd(), answers | {question.key: answer})
            answers[question.key] = answer
        except InputError as error:
            terminal.echo(str(error), "red")
    return draft


@main.command()
def schema() -> None:
    """Print the spec's JSON Schema, for an editor."""
    from stagewise.kinds import spec_schema

    click.echo(json.dumps(spec_schema(), indent=2))


@main.command()
@click.argument("folder", metavar="DIR", type=_PATH)
def templates(folder: Path) -> None:
    """Copy the built-in templates to DIR, for editing."""
    from stagewise.rendering.assets import built_in_templates

    _write(folder, files_in(built_in_templates()))
    terminal.echo("Next, delete those you will not edit, and name the folder in `lab: templates:`.")


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    write_new(folder, files)
    for name in files:
        terminal.echo(f"Wrote {folder / name}")
