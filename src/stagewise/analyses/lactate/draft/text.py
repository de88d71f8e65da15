"""Writes a drafted spec as YAML, with each guess and each open question on its line."""

from collections.abc import Iterator

from stagewise.analyses.lactate.draft.questions import SpecKey, SpecKeys
from stagewise.analyses.lactate.settings import usual_methods
from stagewise.spec.yaml_text import as_yaml


def spec_text(data_sets: dict[str, SpecKeys], analyses: dict[str, SpecKeys]) -> str:
    keys = [key for part in [*data_sets.values(), *analyses.values()] for key in part.values()]
    to_do = "Complete each line marked FILL IN, and check" * any(key.to_fill_in for key in keys)
    last = [*analyses.values()][-1] if analyses else {}
    methods = usual_methods(last["sport"].value if "sport" in last else None)
    lines = [
        f"# Drafted by `stagewise init`. {to_do or 'Check'} each line marked GUESS, then run",
        "#   stagewise build stagewise.yaml",
        "# title: Your study or squad  # printed on every report",
        "# lab: {name: Your lab}",
        "language: en  # or de, nb",
        *_section("data", data_sets),
        *_section("analyses", analyses),
        f"    # lt1: {methods['lt1']}  # the methods behind LT1 and LT2",
        f"    # lt2: {methods['lt2']}",
    ]
    return "\n".join(lines) + "\n"


def _section(heading: str, entries: dict[str, SpecKeys]) -> Iterator[str]:
    yield f"\n{heading}:"
    for name, keys in entries.items():
        yield f"  {as_yaml(name)}:"
        for key_name, key in keys.items():
            remark = f"  # {remark_on(key)}" if key.guess or key.to_fill_in else ""
            if key_name == "fields":
                yield f"    fields:{remark}"
                for field, at in key.value.items():
                    yield f"      {as_yaml(field)}: {as_yaml(at)}"
            else:
                yield f"    {key_name}:{value_of(key)}{remark}"


def value_of(key: SpecKey) -> str:
    return "" if key.to_fill_in else f" {as_yaml(key.value)}"


def remark_on(key: SpecKey) -> str:
    """A key's FILL IN or GUESS remark, on one line whatever heading it quotes."""
    text = f"FILL IN: {key.to_fill_in}" if key.to_fill_in else f"GUESS: {key.guess}"
    return "".join(letter if letter.isprintable() else " " for letter in text)
