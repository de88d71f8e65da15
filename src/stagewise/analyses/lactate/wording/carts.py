"""What comes from a cart's file, in words. Nothing of its header is among them."""

from collections.abc import Sequence

from stagewise.analyses.lactate.carts.averages import PEAK_SECONDS
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.messages import translatable
from stagewise.text.language import NBSP, Language
from stagewise.text.loads import Loads

MESSAGES = {
    "cart_missing": translatable("The cart's file was not found, so it gives no gas values."),
    "cart_unreadable": translatable("The cart's file cannot be read, so it gives no gas values."),
    "cart_wrong": translatable("The cart's file contradicts this test, and is not used."),
    "cart_shared": translatable("The cart's file serves two tests, and is used for neither."),
    "cart_stages": translatable("The stages were not found in the cart's file."),
    "cart_stage_lacking": translatable(
        "The cart's file does not hold the end of every stage, so not all have gas values."
    ),
    "cart_heart_rate": translatable(
        "The heart rate in the cart's file jumps or does not rise with the load, and is not used."
    ),
    "vt_unusable": translatable(
        "The ventilatory thresholds are not used. Both must lie within the tested loads, and VT1 "
        "below VT2."
    ),
}


def averaging_rules(tests: Sequence[StepTest], say: Language) -> list[str]:
    """How the values of these tests were taken from breaths. Another rule moves them by 2%."""
    sentences = []
    if window := next((test.cart_window for test in tests if test.cart_window), None):
        sentences.append(
            say(
                "A stage's value from the cart is the mean of its last {seconds} s.",
                seconds=say.plain(window),
            )
        )
    if any(test.vo2peak for test in tests):
        sentences.append(say("Peak VO₂ is the highest mean of {seconds} s.", seconds=PEAK_SECONDS))
    if any(test.has_max_cart and test.vo2max for test in tests):
        sentences.append(
            say(
                "VO₂max from the cart is the highest mean of {seconds} s in the maximal test.",
                seconds=PEAK_SECONDS,
            )
        )
    return sentences


def ventilatory_notes(test: StepTest, loads: Loads) -> list[str]:
    """What stands beside LT1, and beside LT2."""
    return [
        loads.say(
            "{threshold} by your tester: {load}",
            threshold=name,
            load=loads.with_unit(load).replace(" ", NBSP),
        )
        if load
        else ""
        for name, load in [("VT1", test.vt1), ("VT2", test.vt2)]
    ]


def ventilatory_definition(test: StepTest, say: Language) -> dict[str, str]:
    names = ", ".join(name for name, load in [("VT1", test.vt1), ("VT2", test.vt2)] if load)
    text = say(
        "A ventilatory threshold is your tester's reading of your breathing. The zones do not "
        "rest on it."
    )
    return {names: text} if names else {}
