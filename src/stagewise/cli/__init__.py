"""The command line: parse, call, print."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

import click

from stagewise import InputError, __version__, build, check
from stagewise.cli import decisions, mailing, starting
from stagewise.cli.arguments import PATH, SPEC
from stagewise.output import terminal
from stagewise.rendering.pool import ONE_BLAS_THREAD
from stagewise.today import today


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
    # Its remarks on its own font cache would reach whoever is mailed a nightly build's output.
    logging.getLogger("matplotlib").addHandler(logging.NullHandler())


@main.command("build")
@click.argument("spec", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", help="Write here, not to the spec's `output`.")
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
@click.argument("spec", type=PATH)
def check_command(spec: Path) -> None:
    """Read, analyse and print the findings. Write nothing."""
    run = check(spec)
    terminal.print_check(run)
    sys.exit(run.status)


@main.command(short_help="Review, approve and send in a browser.")
@click.argument("spec", type=PATH, required=False)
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
    server = PageServer(spec_to_serve(spec, SPEC), port)
    terminal.echo(server.address)
    terminal.echo("Keep this window open while you use the page. Ctrl+C ends it.", err=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.run()


main.add_command(decisions.decide_command)
main.add_command(mailing.approve_command)
main.add_command(mailing.send_command)
main.add_command(decisions.record_command)
main.add_command(starting.init)
main.add_command(starting.schema)
main.add_command(starting.templates)
