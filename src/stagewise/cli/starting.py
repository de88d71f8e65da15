"""The commands that give a lab something to start from."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stagewise import InputError
from stagewise.cli.arguments import PATH, SPEC
from stagewise.output import terminal
from stagewise.output.starters import files_in, write_new

if TYPE_CHECKING:
    from stagewise.analyses.lactate.draft.spec import Draft


@click.command(short_help="Write a first stagewise.yaml here.")
@click.argument("data", type=PATH, required=False)
@click.option("--blank", is_flag=True, help="Write an empty workbook to fill in, and its spec.")
def init(data: Path | None, blank: bool) -> None:
    """Write stagewise.yaml here, drafted from DATA: a file, a folder or a glob in quotes.

    Without DATA, write a small simulated study to try things on.
    """
    if data and blank:
        raise click.UsageError("Give DATA or --blank, not both.")
    if data:
        draft = _drafted(data.absolute())
        _write(Path(), {SPEC: draft.text.encode(errors="replace")})
        for line in draft.recognised:
            terminal.echo(line)
        first = f"read through {SPEC}, then "
    elif blank:
        from stagewise.analyses.lactate.draft.blank import BLANK_NAME, BLANK_SPEC, blank_workbook

        _write(Path(), {SPEC: BLANK_SPEC.encode(), BLANK_NAME: blank_workbook()})
        first = f"fill in {BLANK_NAME}, then "
    else:
        from stagewise.rendering.assets import example_folder

        _write(Path(), files_in(example_folder()))
        first = ""
    terminal.echo(f"Next, {first}run: stagewise build {SPEC}")


def _drafted(data: Path) -> "Draft":
    """On a terminal, asks what the file does not settle."""
    from stagewise.analyses.lactate.draft.spec import draft_spec

    draft = draft_spec(data, Path.cwd())
    can_ask = sys.stdin.isatty() and sys.stdout.isatty() and not os.path.lexists(SPEC)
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


@click.command()
def schema() -> None:
    """Print the spec's JSON Schema, for an editor."""
    from stagewise.kinds import spec_schema

    click.echo(json.dumps(spec_schema(), indent=2))


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def templates(folder: Path) -> None:
    """Copy the built-in templates to DIR, for editing."""
    from stagewise.rendering.assets import built_in_templates

    _write(folder, files_in(built_in_templates()))
    terminal.echo("Next, delete those you will not edit, and name the folder in `lab: templates:`.")


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    write_new(folder, files)
    for name in files:
        terminal.echo(f"Wrote {folder / name}")
