"""The figures of a change between two times."""

from stagewise.analyses.change.figures.groups import Group, ancova_plot, courses_plot
from stagewise.analyses.change.figures.means import changes_plot
from stagewise.analyses.change.wording.terms import ChangeResult, group_name
from stagewise.plots.canvas import MARKERS, Plot
from stagewise.plots.marks import MOST_POINTS, thinned, with_remark
from stagewise.text.language import Language
from stagewise.text.models import imputation


def plots(result: ChangeResult, say: Language) -> list[Plot]:
    paired = result.tables["paired"]
    changes = result.tables["changes"]
    used = changes[changes["status"] == "used"]
    most = max(30, MOST_POINTS // len(paired))
    groups = []
    for row in paired.itertuples():
        own = used[used["group"] == row.group] if result.settings.group else used
        name = group_name(row.group, say)
        groups.append(Group(row.Index, name, row, thinned(own, "change", most)))
    found = [changes_plot(result, groups, say), courses_plot(result, groups, say)]
    # A group may consist of imputed values alone.
    measured = not any(group.subjects.empty for group in groups)
    if measured and 0 < len(result.tables.get("adjusted_means", ())) <= len(MARKERS):
        found.append(ancova_plot(result, groups, say))
    if paired["n"].max() > most:
        remark = say("At most {n} subjects of a group are drawn, evenly spaced by change.", n=most)
        found = [with_remark(plot, remark) for plot in found]
    return [with_remark(plot, imputation.figure_note(result, say)) for plot in found]
