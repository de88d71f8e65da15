"""One test's gas exchange in words for the athlete. It describes, and prescribes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.gas.costs import (
    LEVEL,
    has_vo2,
    steady_costs,
    steady_economy,
    zone_fuel,
)
from stagewise.analyses.lactate.compute.gas.outcomes import outcomes
from stagewise.analyses.lactate.compute.gas_results import Gas
from stagewise.analyses.lactate.compute.history import Record, first_and_latest
from stagewise.analyses.lactate.compute.peers import OLDEST_DECADE, Peers
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.carts import averaging_rules
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.gas_names import (
    KJ_PER_KCAL,
    at_load,
    outcome_heading,
    outcome_headings,
    outcome_text,
)
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.measures import MEASURES
from stagewise.messages import translatable
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_MOST_TESTS, _MOST_STAGES = 4, 14
_PEERS = {
    "male": translatable("The most oxygen you can use. Healthy men aged {ages} average {mean}."),
    "female": translatable(
        "The most oxygen you can use. Healthy women aged {ages} average {mean}."
    ),
}


@dataclass(frozen=True)
class GasCard:
    """A large figure under the question that it answers."""

    question: str
    value: str
    unit: str
    details: str
    meaning: str


def answers(record: Record, gas: Gas, at: float | None, loads: Loads) -> list[GasCard]:
    """The gas page's large figures, with the costs at the load `at`."""
    result = record.result
    costs = steady_costs(result, at)
    found = [
        _vo2max_card(gas, record.peers, loads.say) or _peak_card(result, loads.say),
        None if record.zoning.limit else _share(result, gas, loads.say),
        _cost(costs, loads.stage_with_unit(at), loads.say),
        _fuel(costs, loads.stage_with_unit(at), loads.say),
    ]
    return [answer for answer in found if answer]


def _vo2max_card(gas: Gas, peers: Peers | None, say: Language) -> GasCard | None:
    forms = [(say.number(gas.vo2max_per_kg, 1), "mL/kg/min")] if gas.vo2max_per_kg else []
    forms += [(say.number(gas.vo2max / 1000, 2), "L/min")] if gas.vo2max else []
    if not forms:
        return None
    return GasCard(
        say("How big is my engine?"),
        *forms[0],
        " ".join([say("VO₂max"), *map(NBSP.join, forms[1:])]),
        _beside_peers(peers, say)
        if peers and gas.vo2max_per_kg
        else say("The most oxygen that your body can use, measured in a maximal test."),
    )


def _beside_peers(peers: Peers, say: Language) -> str:
    first = peers.decade
    ages = f"{first}+" if first == OLDEST_DECADE else f"{first}–{first + 9}"
    return say(_PEERS[peers.sex], ages=ages, mean=say.number(peers.vo2max_per_kg))


def _peak_card(result: TestResult, say: Language) -> GasCard | None:
    if not (peak := result.test.vo2peak):
        return None
    mass = result.test.mass
    return GasCard(
        say("How high did I get?"),
        say.number(peak / 1000, 2),
        "L/min",
        f"{say.number(peak / mass, 1)}{NBSP}mL/kg/min" if mass else "",
        say("Peak VO₂: the most oxygen that you used in this test. It is no VO₂max."),
    )


def _share(result: TestResult, gas: Gas, say: Language) -> GasCard | None:
    named = reversed(result.anchors.items())
    shares = [(name, share) for name, t in named if (share := gas.percent_vo2max(t.measures))]
    if not shares:
        return None
    (name, share), *others = shares
    also = [say("{percent} at {threshold}", percent=say.percent(s), threshold=n) for n, s in others]
    return GasCard(
        say("How much of it can I use?"),
        say.number(share),
        say("% at {threshold}", threshold=name),
        " ".join(also),
        say("The share of your VO₂max that you use at the threshold."),
    )


def _cost(costs: dict[str, float], load: str, say: Language) -> GasCard | None:
    question = say("What does {load} cost me?", load=load)
    hourly = ""
    if "energy" in costs:
        hourly = say("{energy} kcal an hour", energy=_kcal(60 * costs["energy"], say))
    if "efficiency" in costs:
        meaning = say("Gross efficiency: the share of your energy that becomes work.")
        return GasCard(
            question, say.number(costs["efficiency"], 1), say("% efficiency"), hourly, meaning
        )
    if "economy" in costs:
        meaning = say("Running economy: the oxygen that a kilometre takes. Less is better.")
        return GasCard(question, say.number(costs["economy"]), "mL/kg/km", hourly, meaning)
    if "energy" in costs:
        meaning = say("All the energy that your body uses at this load.")
        return GasCard(question, _kcal(60 * costs["energy"], say), "kcal/h", "", meaning)
    return None


def _fuel(costs: dict[str, float], load: str, say: Language) -> GasCard | None:
    if "fat" not in costs:
        return None
    return GasCard(
        say("What do I burn?"),
        say.number(60 * costs["carbohydrate"]),
        say("g/h carbohydrate"),
        say("and {grams} g/h fat", grams=say.number(60 * costs["fat"])),
        say("At {load}. The mix also depends on what you ate before the test.", load=load),
    )


def _kcal(kilojoules: float, say: Language) -> str:
    """To the nearest ten, as the measurement is good to a few percent."""
    return say.number(round(kilojoules / KJ_PER_KCAL, -1))


def zones_table(record: Record, settings: LactateSettings, loads: Loads) -> TextTable | None:
    say, fuels = loads.say, zone_fuel(record)
    rows = [
        [
            f"{number}{NBSP}{NBSP}{name}",
            loads.number(fuel.intensity),
            _kcal(fuel.energy, say),
            say.number(fuel.carbohydrate),
            say.number(fuel.fat),
        ]
        for number, ((name, _), fuel) in enumerate(
            zip(zone_names(settings, say), fuels, strict=False), 1
        )
        if fuel
    ]
    if not rows:
        return None
    header = [
        say("Zone"),
        loads.heading,
        say("Energy (kcal/h)"),
        outcome_heading("carbohydrate_use", say),
        outcome_heading("fat_use", say),
    ]
    return TextTable("fuel", say("An hour in each zone"), header, rows).with_notes(
        say("This is what you burn, not what to eat while you train."),
        "" if all(fuels) else say("For the other zones, this test gives no fuel use."),
    )


def history_table(
    tests: Sequence[TestResult], at: float | None, loads: Loads, is_alarming: bool
) -> TextTable | None:
    """Gas results from test to test. `tests`: those with gas exchange, up to this one."""
    say = loads.say
    if len(tests) < 2:
        return None
    shown = first_and_latest(tests, _MOST_TESTS)
    values = [outcomes(test, at) for test in shown]
    known = {name for row in values for name, value in row.items() if value is not None}
    columns = {
        heading: [outcome_text(name, row.get(name), say) for row in values]
        for name, heading in outcome_headings(say, known).items()
    }
    if not columns:
        return None
    names = {say("Test"): [test_name(test.test, say) for test in shown]}
    table = TextTable.of_columns("gas-tests", say("From test to test"), names, columns)
    return table.with_notes(
        at_load(known, loads.stage_with_unit(at), say),
        ""
        if is_alarming
        else say("These values vary from day to day, so small differences mean little."),
        say("Of {n} tests, the first and the latest few are listed.", n=len(tests))
        if len(shown) < len(tests)
        else "",
    )


def stages_table(result: TestResult, gas: Gas, loads: Loads) -> TextTable | None:
    """Gas values with a column for each stage, so that a long test takes no more room."""
    say = loads.say
    samples = result.test.samples
    done = [
        (s, g)
        for s, g in zip(samples, gas.stages, strict=True)
        if s.role == "stage" and s.has_values
    ]
    if not any(map(has_vo2, samples)):
        return None
    shown = done[:: -(-len(done) // _MOST_STAGES)]

    def measured(key: str, decimals: int, divisor: int = 1) -> list[str]:
        values = [sample.measures.get(key) for sample, _ in shown]
        return [say.number(value and value / divisor, decimals) for value in values]

    def cost(key: str, decimals: int, factor: int = 1) -> list[str]:
        values = [stage.costs.get(key) for _, stage in shown]
        return [say.number(value and value * factor, decimals) for value in values]

    economy = steady_economy(result)
    lines = {
        "VO₂ (L/min)": measured("vo2", 2, 1000),
        "VO₂ (mL/kg/min)": measured("vo2_per_kg", 1),
        say(MEASURES["ventilation"].title): measured("ventilation", 0),
        "RER (VCO₂/VO₂)": [_rer(stage.rer, say) for _, stage in shown],
        outcome_heading("efficiency", say): cost("efficiency", 1),
        outcome_heading("economy", say): [
            say.number(economy.get(s.intensity or 0)) for s, _ in shown
        ],
        outcome_heading("carbohydrate_use", say): cost("carbohydrate", 0, 60),
        outcome_heading("fat_use", say): cost("fat", 0, 60),
    }
    header = [loads.heading, *(loads.stage(sample.intensity) for sample, _ in shown)]
    rows = [[name, *cells] for name, cells in lines.items() if set(cells) != {MISSING}]
    note = say("{shown} of the {n} stages are shown.", shown=len(shown), n=len(done))
    return TextTable("gas", say("Stage by stage"), header, rows, note if shown != done else "")


def _rer(value: float | None, say: Language) -> str:
    """A stage that is left out for an RER above 1 must not read 1.00."""
    return say.number(value, 3 if value and 1.0005 <= value < 1.005 else 2)


def small_print(record: Record, gas: Gas, settings: LactateSettings, loads: Loads) -> list[str]:
    """Why something is not given, and what the rest assumes."""
    result = record.result
    say, samples = loads.say, result.test.samples
    has_stages = any(map(has_vo2, samples))
    reasons = [lactate_finding(stage.reason, loads) for stage in gas.stages if stage.reason]
    lines = [*_about_shares(result, gas, has_stages, say), *dict.fromkeys(reasons)]
    if record.peers and gas.vo2max_per_kg:
        lines.append(
            say(
                "The average is that of Norwegian adults on a treadmill (Loe et al. 2013). "
                "Cycling usually gives less."
            )
        )
    if bool(gas.vo2max) != bool(gas.vo2max_per_kg):
        lines.append(say("Without body mass, VO₂max is given only as it was recorded."))
    if "stages" in gas.withheld:
        lines.append(say("Gas values that were not plausible are left out."))
    elif not has_stages:
        lines.append(say("Oxygen uptake was not recorded during the stages."))
    if settings.sport == "running" and has_stages:
        if any(abs(sample.measures.get("incline", 0)) > LEVEL for sample in samples):
            lines.append(say("Running economy is given only for level running."))
        if not any("vo2_per_kg" in sample.measures for sample in samples):
            lines.append(say("Running economy needs body mass, which was not recorded."))
    if len(steady_economy(result)) < len(gas.series("economy")):
        lines.append(
            say("Beyond LT2 oxygen uptake does not settle, so economy is not shown there.")
        )
    is_timed = result.test.stage_seconds or result.test.cart_stage_seconds
    if not is_timed and any(stage.costs for stage in gas.stages):
        lines.append(
            say("The stages' length was not recorded. The figures assume 3 minutes or more.")
        )
    if (peak := result.test.vo2peak) and (gas.vo2max or gas.vo2max_per_kg):
        lines.append(
            say("Peak VO₂ in this test was {peak} L/min.", peak=say.number(peak / 1000, 2))
        )
    lines += averaging_rules([result.test], say)
    if gas.series("energy"):
        lines.append(say("Energy and fuel follow Péronnet and Massicotte (1991)."))
    return lines


def _about_shares(result: TestResult, gas: Gas, has_stages: bool, say: Language) -> list[str]:
    if "vo2max" in gas.withheld:
        return [
            say("The recorded VO₂max is not plausible, so it and your share of it are left out.")
        ]
    if not (gas.vo2max or gas.vo2max_per_kg):
        return [
            say(
                "There is no VO₂max, because it takes a maximal test. The highest uptake in a step "
                "test is usually lower."
            )
        ]
    found = {name: t for name, t in result.anchors.items() if t.intensity}
    lacking = [name for name, t in found.items() if not gas.percent_vo2max(t.measures)]
    if not (lacking and has_stages):
        return []
    return [
        say(
            "The share of VO₂max at {thresholds} is missing, as no usable oxygen uptake was "
            "measured there.",
            thresholds=say.join(lacking),
        )
    ]
