"""How a study's gas exchange was analysed, for a paper's methods."""

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.gas.checks import RER
from stagewise.analyses.lactate.wording.carts import averaging_rules
from stagewise.text.loads import Loads

_PERONNET = (
    "Péronnet, F., & Massicotte, D. (1991). Table of nonprotein respiratory quotient: An update. "
    "Canadian Journal of Sport Sciences, 16(1), 23–29."
)


def measures_given(result: LactateResult) -> set[str]:
    means = result.tables["descriptives"]
    return set(means.loc[means["n"] > 0, "measure"])


def gas_references(result: LactateResult) -> list[str]:
    return [_PERONNET] if "energy_use" in measures_given(result) else []


def gas_methods(result: LactateResult, loads: Loads) -> list[str]:
    say, given = loads.say, measures_given(result)
    tests = [record.result for record in result.records if record.result.gas]
    sentences = averaging_rules([each.test for each in tests], say)
    if given & {"lt1_percent_vo2max", "lt2_percent_vo2max"}:
        sentences.append(
            say(
                "VO₂ at a threshold was interpolated between stages, and set against VO₂max from "
                "a maximal test."
            )
        )
    if "energy_use" in given:
        sentences.append(
            say(
                "Energy, fat and carbohydrate use were calculated from VO₂ and VCO₂ (Péronnet & "
                "Massicotte, 1991)."
            )
        )
    if "efficiency" in given:
        sentences.append(say("Gross efficiency is power as a share of energy use."))
    if "economy" in given:
        sentences.append(say("Running economy is VO₂ per kg and km of level running."))
    if result.gas_intensity is not None:
        sentences.append(
            say(
                "Stages of under 3 minutes or with an RER above 1.0 were not used. Tests were "
                "compared at {load}, the highest stage at which the most tests had a valid value "
                "at or below LT2.",
                load=loads.stage_with_unit(result.gas_intensity),
            )
        )
        if not all(each.test.stage_seconds or each.test.cart_stage_seconds for each in tests):
            sentences.append(say("Stages of unrecorded length were taken to be long enough."))
    if faulty := sum(bool(each.gas and each.gas.withheld) for each in tests):
        sentences.append(
            say.plural(
                "Implausible gas values, such as an RER outside {low} to {high}, were left out of "
                "{n} test.",
                "Implausible gas values, such as an RER outside {low} to {high}, were left out of "
                "{n} tests.",
                faulty,
                low=say.plain(RER[0]),
                high=say.plain(RER[1]),
            )
        )
    return sentences
