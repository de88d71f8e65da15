"""The summary of a study or squad. Its first page can be read alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.wording.findings import in_print
from stagewise.analyses.lactate.wording.study import who_was_tested
from stagewise.analyses.lactate.wording.study_progress import squad_change
from stagewise.documents.commission import Commission
from stagewise.documents.sections import Section, make_section
from stagewise.rendering.job import Job, TwoSteps
from stagewise.rendering.page import Look, Page
from stagewise.rendering.pdf import Source, one_pdf
from stagewise.spec.reports import SummaryReport
from stagewise.study import AnyResult
from stagewise.text.loads import Loads


def summary_jobs(report: SummaryReport, commission: Commission) -> list[Job]:
    results = commission.results(report.analyses)
    notes = [in_print(str(note)) for note in commission.study.notes]
    prepare = partial(prepare_summary, commission.look, results, commission.unreadable, notes)
    path = f"{commission.name}.pdf"
    return [Job(path, TwoSteps(lambda: partial(one_pdf, path, prepare())))]


def prepare_summary(
    look: Look, results: Mapping[str, AnyResult], unreadable: Sequence[str], notes: Sequence[str]
) -> Callable[[], Source]:
    say = look.say
    lactate = {name: each for name, each in results.items() if isinstance(each, LactateResult)}
    models = {name: each for name, each in results.items() if name not in lactate}
    sections = [make_section(name, each, say) for name, each in lactate.items()]
    who = [
        who_was_tested(each, Loads(each.settings.unit, say), dated=True)
        for each in lactate.values()
    ]
    changes = [squad_change(each, Loads(each.settings.unit, say)) for each in lactate.values()]
    if len(changes) > 1:
        # With several sports, the first page has room only for the change since the first test.
        changes = [change[:1] for change in changes]
    return partial(_source, look, sections, changes, models, who, unreadable, notes)


def _source(
    look: Look,
    lactate: Sequence[Section],
    changes: Sequence[Sequence[str]],
    models: Mapping[str, AnyResult],
    who: Sequence[str],
    unreadable: Sequence[str],
    notes: Sequence[str],
) -> Source:
    page = Page(look)
    sections = [*lactate, *(make_section(name, each, look.say) for name, each in models.items())]
    # One model needs no page that sums it up.
    single = len(sections) == 1 and not lactate
    main_plots = [(s.prose.title, p) for s in sections for p in s.plots if p.main and not single]
    about, lead = main_plots[0] if main_plots else ("", None)
    named = replace(lead, title=f"{about} · {lead.title}") if lead and len(lactate) > 1 else lead
    context = {
        "single": single,
        "who": who,
        "unreadable": unreadable,
        "data_notes": notes,
        "lead_figure": named and page.picture(named),
        "sections": [
            {
                "title": section.prose.title,
                "headline": section.prose.headline,
                "changes": change or (),
                "failed": section.failed,
                "paragraphs": section.prose.paragraphs,
                "findings": section.findings,
                "gaps": section.gaps,
                "tables": [table for table in section.prose.tables if table.main],
                "figures": [page.picture(p) for p in section.plots if p.main and p is not lead],
            }
            for section, change in zip_longest(sections, changes)
        ],
    }
    return page.fill("summary.html", context)
