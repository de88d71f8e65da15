"""Keeps the page's study level with the typed tests."""

from dataclasses import replace

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.compute.retyped import with_tests
from stagewise.analyses.lactate.reading.typed import typed_tests
from stagewise.mail.reports import Reports
from stagewise.spec.decisions import Strayed
from stagewise.spec.entered import entered_path


def follow_typed(reports: Reports) -> list[str] | None:
    """Gives the athletes whose tests have changed, or None where the study must be read again."""
    analysed, changed = reports.analysed, []
    spec, results = analysed.study.spec, dict(analysed.study.results)
    lactates = lactate_results(results)
    typed = {name: typed_tests(spec, name) for name in lactates}
    was_unreadable = any(f.file == entered_path(spec.path).name for f in analysed.run.unreadable)
    if was_unreadable or any(each.unreadable for each in typed.values()):
        return None
    if any(isinstance(d, Strayed) for each in lactates.values() for d in each.settings.decisions):
        return None
    names = list(spec.athlete_analyses)
    read = {
        name: result.with_typed(typed[name], reports.log.decisions_for(name, names))
        for name, result in lactates.items()
        if result.with_typed
    }
    for name, tests in read.items():
        others = (read[other] for other in read if other != name)
        results[name], subjects = with_tests(lactates[name], tests, others)
        if subjects and (lactates[name].settings.reads_cart or lactates[name].settings.max_cart):
            return None  # Which test a cart's file belongs to is settled among them all.
        changed += subjects
    spec.note_typed_addresses()
    study = replace(analysed.study, results=results)
    reports.follow(replace(analysed, study=study), reports.log, changed)
    return changed
