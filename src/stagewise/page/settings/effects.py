"""Tries settings before they are saved, and says whose results they would change."""

from collections.abc import Iterator
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.wording.changes import marked_load
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.build import Analysed
from stagewise.mail.reports import Reports
from stagewise.page.names import BADGES, athlete_name
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.workspace import Workspace
from stagewise.text.language import Language
from stagewise.text.loads import Loads


@dataclass(frozen=True)
class Effects:
    analysed: Analysed
    summary: list[str]
    rows: list[tuple[str, ...]]
    """Each test that would change, as its athlete, its name, and its results before and after."""


@dataclass(frozen=True)
class _Shown:
    athlete: str
    test: str
    thresholds: str
    zones: object


def effects_of(pending: SpecFile, workspace: Workspace, say: Language) -> Effects:
    """Raises InputError if the settings give no study."""
    workspace.reload_if_approximate()
    now = None if workspace.problems else workspace.reports
    analysed = workspace.try_out(pending.text)
    before, after = dict(_tests(now.analysed, say)) if now else {}, dict(_tests(analysed, say))
    rows = []
    for key in {**after, **before}:
        old, new = before.get(key), after.get(key)
        if (old and (old.thresholds, old.zones)) != (new and (new.thresholds, new.zones)):
            shown = new or before[key]
            texts = [each.thresholds if each else say("not read") for each in (old, new)]
            texts[1] = say("other zones") if texts[0] == texts[1] else texts[1]
            rows.append((shown.athlete, shown.test, *texts))
    if names := list(dict.fromkeys(row[0] for row in rows)):
        summary = [say("Thresholds or zones change for {names}.", names=say.join(names, 8))]
    else:
        summary = [say("Nobody's thresholds or zones change.")]
    if lapsing := now and _lapsing(now, analysed):
        summary.append(
            say.plural(
                "{n} approved report changes, and must be approved again.",
                "{n} approved reports change, and must be approved again.",
                lapsing,
            )
        )
    return Effects(analysed, summary, rows)


def _tests(analysed: Analysed, say: Language) -> Iterator[tuple[tuple[str, ...], _Shown]]:
    for analysis, result in lactate_results(analysed.study.results).items():
        loads = Loads(result.settings.unit, say)
        for subject, records in result.athletes.items():
            name = athlete_name(result.recorded[subject], say)
            for record in records:
                test = record.result.test
                shown = _Shown(name, test_name(test, say), thresholds(record, loads), record.zoning)
                yield (analysis, *test.key), shown


def thresholds(record: Record, loads: Loads) -> str:
    if (result := record.result).status != "ok":
        return loads.say(BADGES[result.status])
    values = ((m.upper(), loads.add_unit(marked_load(result, m, loads))) for m in ("lt1", "lt2"))
    return " · ".join(map("\N{NO-BREAK SPACE}".join, values))


def _lapsing(now: Reports, analysed: Analysed) -> int:
    """How many reports are approved and not yet sent, and would read differently."""
    register, then = now.register, Reports(analysed, now)
    approved = {r.path: r.subject for r in now.all() if register.standing(r).state == "approved"}
    reports = (report for report in then.of(*approved.values()) if report.path in approved)
    return sum(then.register.standing(report).state != "approved" for report in reports)
