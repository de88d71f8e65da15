"""The command line: parse, call, print."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from stagewise import InputError, __version__, build, check
from stagewise.output import terminal
from stagewise.output.pool import ONE_BLAS_THREAD
from stagewise.output.starters import files_in, write_new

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

    New here? In an empty folder, run `stagewise init`, then `stagewise build stagewise.yaml`.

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
        from stagewise.data.draft.spec import draft_spec

        draft = draft_spec(data.absolute(), Path.cwd())
        _write(Path(), {_SPEC: draft.text.encode(errors="replace")})
        for line in draft.recognised:
            terminal.echo(line)
        first = f"read through {_SPEC}, then "
    elif blank:
        from stagewise.data.draft.blank import BLANK_NAME, BLANK_SPEC, blank_workbook

        _write(Path(), {_SPEC: BLANK_SPEC.encode(), BLANK_NAME: blank_workbook()})
        first = f"fill in {BLANK_NAME}, then "
    else:
        from stagewise.documents.assets import example_folder

        _write(Path(), files_in(example_folder()))
        first = ""
    terminal.echo(f"Next, {first}run: stagewise build {_SPEC}")


@main.command()
def schema() -> None:
    """Print the spec's JSON Schema, for an editor."""
    from stagewise.spec.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


@main.command()
@click.argument("folder", metavar="DIR", type=_PATH)
def templates(folder: Path) -> None:
    """Copy the built-in templates to DIR, for editing."""
    from stagewise.documents.assets import built_in_templates

    _write(folder, files_in(built_in_templates()))
    terminal.echo("Next, delete those you will not edit, and name the folder in `lab: templates:`.")


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    write_new(folder, files)
    for name in files:
        terminal.echo(f"Wrote {folder / name}")
