"""The screen on which a decision is moved to another test, and those without a test are listed."""

from typing import Any

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.page.chosen import RefusedError
from stagewise.page.deciding import CHANGED, Posted
from stagewise.page.names import athlete_name, decision_row, samples_label
from stagewise.page.settling import Target, all_tests, discarded, renewed, tests_that_wait
from stagewise.page.workspace import Workspace
from stagewise.spec.decisions import Decision, LogEntry, SetAside
from stagewise.text.language import Language
from stagewise.text.loads import Loads


def moving_view(workspace: Workspace, entry: str, say: Language) -> dict[str, Any]:
    study, log = workspace.study, workspace.reports.log
    results = lactate_results(study.results)
    chosen = [each for each in log.in_force(Decision) if str(each.n) == entry]

    def row(decision: Decision) -> dict[str, Any]:
        result = results.get(decision.analysis) or next(iter(results.values()), None)
        loads = Loads(result.settings.unit if result else "W", say)
        whose, samples = f"{decision.subject} {decision.test}", samples_label(decision, loads)
        return decision_row(decision, loads) | {"whose": whose, "samples": samples}

    def option(target: Target) -> tuple[str, str]:
        analysis, test = target
        name = athlete_name(results[analysis].recorded[test.subject], say)
        parts = [name, test.subject not in name and test.subject, test_name(test, say)]
        parts.append(len(results) > 1 and analysis)
        return _value(target), " · ".join(part for part in parts if part)

    return {
        "decisions": list(map(row, chosen or study.lost_decisions(log))),
        "unanswered": [] if chosen else [each.id for each in study.unanswered_decisions(log)],
        "likely": [option(each) for d in chosen for each in tests_that_wait(study, d)],
        "tests": list(map(option, all_tests(study))) if chosen else [],
    }


def _value(target: Target) -> str:
    return repr((target[0], *target[1].key))


def moving_entries(form: Posted, workspace: Workspace, say: Language) -> list[LogEntry]:
    study, log = workspace.study, workspace.reports.log
    if form.get("did") == "set_aside":
        return [SetAside(ids=tuple(form.get("ids", "").split()))]
    old = next((each for each in log.in_force(Decision) if str(each.n) == form.get("entry")), None)
    if old and form.get("did") == "discard":
        return discarded(old, log)
    target = next((each for each in all_tests(study) if _value(each) == form.get("to")), None)
    if not (old and target):
        raise RefusedError(say(CHANGED))
    if not (new := renewed(study, old, target)):
        raise RefusedError(say("This decision does not fit that test. Undo it, and decide anew."))
    return [*discarded(old, log), new]
