"""What the commands print: progress, findings and the closing summary."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from stagewise.output.record import Notice, Output, Run, State
from stagewise.output.update import Progress
from stagewise.problems import InputError

# Control characters, and those that reverse the direction of what follows.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_LISTED = 20
_HEADINGS: dict[State, tuple[str, str | None]] = {
    "removed": ("Removed", None),
    "obsolete": ("Obsolete", "yellow"),
    "stale": ("Stale", "yellow"),
    "failed": ("Failed (any earlier version is still in place)", "red"),
}


def echo(text: str, colour: str | None = None, *, err: bool = False) -> None:
    """Prints users' text as text, in whatever characters the stream can carry."""
    visible = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    printable = visible.encode(encoding, "backslashreplace").decode(encoding)
    click.secho(printable, fg=colour, err=err)


@contextmanager
def showing_progress(*, quiet: bool) -> Iterator[Progress | None]:
    if quiet:
        yield None
    elif not sys.stdout.isatty():
        yield lambda output, done, total: echo(f"[{done}/{total}] {output.state} {output.path}")
    else:
        from rich import progress

        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        with progress.Progress(*columns, transient=True) as bar:
            task = bar.add_task("Analysing", total=None)
            yield lambda _, done, total: bar.update(
                task, description="Writing documents", completed=done, total=total
            )


def print_error(error: InputError) -> None:
    for problem in error.problems[:_MOST_LISTED]:
        echo(f"Error: {problem}", "red", err=True)
    if (more := len(error.problems) - _MOST_LISTED) > 0:
        echo(f"There are {more} more, which will show when these are mended.", err=True)
    echo("Nothing was written.", err=True)


def print_check(run: Run) -> None:
    _section("Notes", None, [_finding(f) for f in run.findings if f.level == "note"])
    _print_attention(run)
    echo("Something needs attention." if run.status else "The spec and its data can be used.")


def print_build(run: Run) -> None:
    echo(f"Output folder: {run.folder}")
    for heading, outputs in [("Documents", run.documents), ("Result files", run.results)]:
        if states := Counter(output.state for output in outputs):
            echo(f"{heading}: {', '.join(f'{n} {state}' for state, n in states.items())}")
    notes = [finding for finding in run.findings if finding.level == "note"]
    if count := sum(note.analysis is not None for note in notes):
        echo(f"Notes on the analyses: {count}, listed in run.json and by `stagewise check`")
    _section("Notes on the data", None, [_finding(f) for f in notes if f.analysis is None])
    _print_attention(run)
    for state, (heading, colour) in _HEADINGS.items():
        _section(heading, colour, [*_by_reason(o for o in run.outputs if o.state == state)])
    echo("Done, but something needs attention." if run.status else "Done.")


def _print_attention(run: Run) -> None:
    _section("Unreadable, and left out", "red", [file.message for file in run.unreadable])
    for level, heading in [("review", "Awaiting review"), ("failed", "Could not be analysed")]:
        _section(heading, "yellow", [_finding(f) for f in run.findings if f.level == level])


def _section(heading: str, colour: str | None, items: Sequence[str]) -> None:
    if items:
        echo(f"{heading}:", colour)
        for item in items:
            echo("  " + item.replace("\n", "\n    "))


def _finding(finding: Notice) -> str:
    about = [finding.analysis, finding.subject and f"subject {finding.subject}", finding.test]
    text = ": ".join(filter(None, [", ".join(filter(None, about)), finding.message]))
    return f"{text} ({finding.place})" if finding.place else text


def _by_reason(outputs: Iterable[Output]) -> Iterator[str]:
    """One cause, such as a missing library, is given once for all the files that it hit."""
    groups: dict[str | None, list[str]] = {}
    for output in outputs:
        groups.setdefault(output.reason, []).append(output.path)
    for reason, paths in groups.items():
        listed = ", ".join(paths[:_MOST_LISTED])
        if len(paths) > _MOST_LISTED:
            listed += f" and {len(paths) - _MOST_LISTED} more (see run.json)"
        yield f"{listed}\n{reason}" if reason else listed
