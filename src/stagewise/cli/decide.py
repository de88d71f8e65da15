"""What `stagewise decide` does. It is apart from its command, which must load quickly."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from stagewise.build import analyse
from stagewise.data.table import label_key
from stagewise.output.decisions import add_entries
from stagewise.page.settling import Target, all_tests, discarded, renewed, tests_that_wait
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import Decision, Log, LogEntry, SetAside, Undo
from stagewise.study import Study


def decide(
    spec: Path,
    keep: Sequence[int],
    undo: Sequence[int],
    set_aside: bool,
    subject: str | None,
    test: str | None,
) -> list[str]:
    """Keeps, undoes or sets aside. Returns a line for each thing done."""
    study, done = analyse(spec).study, []

    def entries(log: Log) -> Iterator[LogEntry]:
        decisions = {decision.n: decision for decision in log.in_force(Decision)}
        for n in [*keep, *undo]:
            if not (old := decisions.pop(n, None)):
                message = f"No decision in force has the number {n}, or it is given twice."
                raise InputError(
                    Problem(None, f"{message} `stagewise check` names those in doubt.")
                )
            if n in undo:
                waits = tests_that_wait(study, old) or old in study.lost_decisions(log)
                yield from discarded(old, log) if waits else [Undo(entry=n)]
                done.append(f"Undid {n}: {old.did} for {old.subject} {old.test}".strip())
                continue
            if not (new := renewed(study, old, _target(study, old, subject, test))):
                message = f"Decision {n} does not fit that test. Give --undo {n}, and decide anew."
                raise InputError(Problem(old.place(), message))
            yield from [*discarded(old, log), new]
            done.append(f"Kept {n}: {new.did} for {new.subject} {new.test}".strip())
        if set_aside:
            lost = [each.id for each in study.unanswered_decisions(log) if each.n in decisions]
            yield from [SetAside(ids=tuple(lost))] if lost else []
            done.append(f"Set aside: {len(lost)}. They apply again if their tests come back.")

    add_entries(study.spec.path, entries)
    return done


def _target(study: Study, decision: Decision, subject: str | None, label: str | None) -> Target:
    def named(targets: Sequence[Target]) -> list[Target]:
        return [
            (name, test)
            for name, test in targets
            if subject is None or label_key(test.subject) == label_key(subject)
            if label is None or label_key(test.test) == label_key(label)
        ]

    found = named(tests_that_wait(study, decision))
    if subject and not found:
        found = named(list(all_tests(study)))
        found = [each for each in found if each[0] == decision.analysis] or found
    if len(found) != 1:
        choices = ", ".join(f"{test.subject} {test.test}".strip() for _, test in found[:10])
        message = f"Name one test in the data for decision {decision.n}, with --subject and --test."
        raise InputError(Problem(None, message + (f" Choose from: {choices}." if found else "")))
    return found[0]
