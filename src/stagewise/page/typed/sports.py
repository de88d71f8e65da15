"""The analysis that a typed test goes to, which is added to the spec if the lab has none yet."""

from stagewise.analyses.lactate.reading.entered_file import TypedTest
from stagewise.analyses.lactate.reading.typed import analysis_of, step_analyses
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.names import SPORTS
from stagewise.kinds import load_spec
from stagewise.output.starters import write_new
from stagewise.page.chosen import RefusedError
from stagewise.page.offers.spec_file import reports_for_new, save
from stagewise.page.typed.store import NotSavedError
from stagewise.page.workspace import Workspace
from stagewise.spec.editing import edited
from stagewise.spec.entered import ENTERED, TYPED_COLUMNS
from stagewise.spec.load import read_text
from stagewise.spec.study import Spec
from stagewise.spec.units import SPORTS_BY_UNIT
from stagewise.spec.yaml_text import as_yaml
from stagewise.text.language import Language


def sport_choices(spec: Spec | None, say: Language) -> dict[str, dict[str, str]]:
    """The lab's analyses and the other sports, each by "sport unit analysis"."""
    analyses = step_analyses(spec)
    tested = [each.sport for each in analyses.values()]
    own = {
        f"{each.sport} {each.unit} {name}": f"{say(SPORTS[each.sport])} ({each.unit})"
        + (f" · {name}" if tested.count(each.sport) > 1 else "")
        for name, each in analyses.items()
    }
    units = sorted(SPORTS_BY_UNIT.items(), key=lambda unit: unit[0] == "%")
    others = {
        f"{sport} {unit} ": f"{say(name)} ({unit})"
        for sport, name in SPORTS.items()
        for unit, sports in sorted(units, key=lambda unit: unit[1][0] != sport or unit[0] == "%")
        if sport in sports and sport not in tested
    }
    return {"own": own, "others": others}


def _keys(test: TypedTest) -> dict[str, str]:
    return {"kind": "lactate", "data": ENTERED, "sport": test["sport"], "unit": test["unit"]}


def settings_for(test: TypedTest, spec: Spec | None, say: Language) -> tuple[str, LactateSettings]:
    """Without an analysis for it yet: no name, and the defaults."""
    analyses = step_analyses(spec)
    if name := analysis_of(test, analyses):
        return name, analyses[name]
    if test["sport"] not in SPORTS_BY_UNIT.get(test["unit"], ()):
        raise RefusedError(say("This test's sport or unit is not known. Correct it in the file."))
    return "", LactateSettings.model_validate(_keys(test) | TYPED_COLUMNS)


def add_analysis(workspace: Workspace, test: TypedTest, say: Language) -> str:
    """Gives its name. Every other line of the spec stays, and reports keep what they show."""
    path = workspace.path
    spec = load_spec(path) if path.exists() else None
    taken = {*spec.analyses, *spec.data} if spec else set()
    names = (f"{test['sport']}{f'-{n}' * (n > 1)}" for n in range(1, len(taken) + 2))
    name = next(name for name in names if name not in taken)
    keys = _keys(test) | TYPED_COLUMNS
    if not spec:
        lines = "".join(f"    {key}: {as_yaml(value)}\n" for key, value in keys.items())
        text = f"language: {say.code}\nanalyses:\n  {name}:\n{lines}"
        write_new(path.parent, {path.name: text.encode()})
        return name
    edits = {("analyses", name): keys, **reports_for_new(spec, name)}
    text = edited(read_text(path), edits, path.name)
    load_spec(path, text)
    try:
        save(path, text, {})
    except OSError:
        raise NotSavedError(say("{file} cannot be written.", file=path.name)) from None
    workspace.look_again()
    return name
