"""The commands that settle entries in the decisions file."""

from pathlib import Path
from typing import Any

import click

from stagewise.cli.arguments import PATH
from stagewise.output import terminal


@click.command("decide", short_help="Keep, move or undo a decision from the page.")
@click.argument("spec", type=PATH)
@click.option("--keep", type=int, multiple=True, metavar="N", help="Apply it anew. Repeatable.")
@click.option("--undo", type=int, multiple=True, metavar="N", help="Take it back. Repeatable.")
@click.option("--set-aside", is_flag=True, help="Settle all whose tests were removed on purpose.")
@click.option("--subject", metavar="ID", help="With --keep: the athlete whom it is about.")
@click.option("--test", metavar="LABEL", help="With --keep: the test that it is about.")
def decide_command(spec: Path, **options: Any) -> None:
    """Settle a decision that no longer fits its test. `stagewise check` gives its number N."""
    from stagewise.cli.decide import decide

    if not (options["keep"] or options["undo"] or options["set_aside"]):
        raise click.UsageError("Give --keep N, --undo N or --set-aside.")
    for line in decide(spec, **options):
        terminal.echo(line)


@click.command("record", short_help="Settle entries that the decisions file lacks.")
@click.argument("spec", type=PATH)
@click.option("--merge", is_flag=True, help="Write them into the file.")
@click.option("--drop", is_flag=True, help="Go on without them. Their mails may then go again.")
@click.option("--out", type=PATH, metavar="DIR", help="The output folder, if not the spec's.")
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
