"""Messages for what is found in a step test, and for why a method has no answer."""

from stagewise.analyses.lactate.wording import carts, gas_names, record_findings
from stagewise.messages import translatable
from stagewise.result import Finding
from stagewise.text.findings import for_staff, word_finding
from stagewise.text.loads import Loads
from stagewise.text.prose import in_print

# Athletes may read these.
_REASONS = {
    "no_samples": translatable("No stage has a lactate reading."),
    "test_excluded": translatable("The test was left out: {reason}"),
    "awaits_review": translatable("The test awaits review."),
    "too_few_stages": translatable(
        "This needs at least {least} stages with a lactate reading, and the test has {stages}."
    ),
    "not_reached": translatable(
        "{level} mmol/L was not reached; the highest reading was {highest} mmol/L."
    ),
    "curve_not_reaching": translatable(
        "The curve does not rise to {level} mmol/L within the tested range."
    ),
    "above_from_start": translatable("The curve is above {level} mmol/L from the first stage on."),
    "unsupported": translatable(
        "The answer would lie between {from_intensity} and {to_intensity}, where the readings do "
        "not support the curve."
    ),
    "no_exponential": translatable("The readings do not follow an exponential rise."),
    "no_rise": translatable("Lactate never rose by 0.4 mmol/L from one stage to the next."),
    "not_below_chord": translatable("The curve has no upward bend for this method to find."),
    "ratio_lowest_at_end": translatable(
        "Lactate relative to load is lowest at an end of the test, so its minimum was not seen."
    ),
    "no_logarithm": translatable("This method needs loads and readings above zero."),
    "no_bend": translatable("The lines fitted to the readings do not bend upwards here."),
    "bend_outside": translatable("The lines fitted to the readings meet outside the tested range."),
    "running_only": translatable("This method is defined only for running speeds."),
    "slope_not_met": translatable(
        "The curve does not pass through this method's slope within the tested range."
    ),
    "no_recovery_samples": translatable("This method needs timed samples from the recovery."),
    "no_last_reading": translatable("This method needs a lactate reading from the last stage."),
    "no_stage_duration": translatable("This method needs the length of a stage."),
    "no_rise_in_recovery": translatable("No recovery sample is above the last stage's reading."),
    "recovery_too_short": translatable(
        "The last recovery sample is still above the last stage's reading."
    ),
    "no_tangent": translatable("The line from the recovery touches the curve only at an end."),
    "no_baseline": translatable(
        "Lactate at its easy level was {lactate} mmol/L, which is too high to serve as a baseline."
    ),
    "lt1_not_below_lt2": translatable("LT1 is not given, because it would not lie below LT2."),
    "by_hand_outside": translatable(
        "The threshold set by hand, {intensity}, is not used, because the test ran only from "
        "{first_intensity} to {last_intensity}."
    ),
    "by_hand_out_of_order": translatable(
        "LT1 at {lt1_intensity} would not lie below LT2 at {lt2_intensity}, so what was set by "
        "hand is not used. Correct it, or set both."
    ),
}

_SUSPICIONS = {
    "decimal_point": translatable(
        "{lactate} mmol/L at {intensity} does not fit the other stages, but {meant} would. "
        "The decimal point is probably misplaced."
    ),
    "impossible_lactate": translatable(
        "{lactate} mmol/L is not a possible blood lactate. Look for a typing error or another unit."
    ),
    "swapped": translatable(
        "The readings at {intensity} and {next_intensity} fit the curve only in each other's "
        "place. The samples were probably swapped."
    ),
    "mistyped_load": translatable(
        "The load {intensity} does not fit this test. It is probably mistyped or in another unit."
    ),
    "too_high": translatable(
        "{lactate} mmol/L at {intensity} is far above the curve of the other stages. The sample "
        "was probably contaminated, by sweat for example, or mistyped."
    ),
    "too_low": translatable(
        "{lactate} mmol/L at {intensity} is far below the curve of the other stages. The sample "
        "was probably too small or diluted, or the reading or its load was mistyped."
    ),
    "rest_above_stages": translatable(
        "The resting sample, {lactate} mmol/L, is far above the first stages. It was probably "
        "contaminated or mistyped."
    ),
    "no_curve": translatable(
        "Lactate does not rise with the load as it does in a step test, and no one or two samples "
        "explain it. Check the loads, their unit, and whether two tests are mixed."
    ),
    "too_many_samples": translatable(
        "The test has {count} lactate readings, and the limit is {most}. If these are several "
        "tests, name the column that tells them apart under `test`."
    ),
    "impossible_heart_rate": translatable(
        "A heart rate of {heart_rate} is not possible, and is not used. It is probably a typing "
        "error or a fault of the monitor."
    ),
    "impossible_max_heart_rate": translatable(
        "A maximal heart rate of {heart_rate} is not possible, and is not used."
    ),
    "heart_rate_falls": translatable(
        "Heart rate falls from {before} to {after} at {intensity}, although the load rises. If "
        "one of the two is wrong, correct or clear its cell."
    ),
}

# Any document may show these. What staff need to know beyond them comes from `for_staff`.
_DOUBTS = {
    "unreadable_cell": translatable("This test cannot be read as it stands."),
    "unread_samples": translatable("Samples that may belong to this test were not read."),
    "outdated_entry": translatable("An entry about this athlete no longer fits the data."),
    "outdated_decision": translatable("This test has changed since staff decided on it."),
    "two_people": translatable("This id may stand for two people."),
    "similar_id": translatable("This id may be another spelling of an athlete's id."),
    "taken_id": translatable("Two athletes may have been given this id."),
    "missing_id": translatable("This test's id may be missing."),
    "split_test": translatable("Some of this test's rows may stand under another id or date."),
    "no_step_test": translatable("The loads do not rise in steps, so this is no step test."),
    "other_sport": translatable("This test may belong to another sport."),
    "garbled_name": translatable("This name seems to be garbled by the file's encoding."),
    "copied_test": translatable("This test seems to be a copy of another."),
    "row_of_means": translatable("This seems to be a summary of other tests, and no athlete."),
    "doubtful_stage": translatable("One of this test's stages is in doubt."),
    "unplaced_test": translatable("This test has no place in the order of tests yet."),
    "doubtful_date": translatable("This test's date is in doubt."),
    "nothing_sampled": translatable("No test has a lactate reading."),
    "unused_value": translatable("A value is not used. The thresholds do not rest on it."),
}

_IMPOSSIBLE_MEASURES = {
    "impossible_cadence": translatable("A cadence of {cadence} is not possible, and is not used."),
    "impossible_speed": translatable(
        "A belt speed of {speed} km/h is not possible. Correct the cell."
    ),
    "impossible_incline": translatable(
        "An incline of {incline}% is not possible. Correct the cell."
    ),
}

_NOTES = {
    "impossible_rpe": translatable(
        "A perceived exertion of {rpe} is on neither of Borg's scales, and is not used."
    ),
    "impossible_mass": translatable("A body mass of {mass} kg is not possible, and is not used."),
    "robust_instead": translatable(
        "The chosen curve cannot be fitted to these {stages} stages, so the robust curve is used."
    ),
    "curve_swings": translatable(
        "Between {from_intensity} and {to_intensity} the chosen curve swings far from the "
        "readings, so nothing is read from it there. The robust curve is steadier, and a threshold "
        "found on that one stands."
    ),
    "curve_misses": translatable(
        "The curve suits this test poorly: it misses a reading by more than 1 mmol/L."
    ),
    "high_start": translatable(
        "Lactate is already {lactate} mmol/L at the first stage. The test may have started too "
        "hard, or too soon after the warm-up."
    ),
    "plateau": translatable("The rise in lactate levels off after {intensity}."),
    "at_floor": translatable(
        "Readings at the analyser's lower limit: {count}. The true values may be lower."
    ),
    "unfinished": translatable(
        "The last stage was not finished. In proportion to the time completed, the peak is "
        "{intensity}."
    ),
    "unfinished_prorated": translatable(
        "The last stage was not finished. Its sample is placed at {intensity}, in proportion to "
        "the time completed."
    ),
    "unfinished_nominal": translatable(
        "The last stage was not finished. Its sample is placed at the stage's full load; in "
        "proportion to the time completed, the peak is {intensity}."
    ),
    "noisy_samples": translatable(
        "The samples scatter about {multiple} times as much as assumed, so the 95% ranges are too "
        "narrow."
    ),
    "identical_to_test": translatable(
        "The loads and readings are identical to those of {subject}, test {test}. One of the "
        "two may have been pasted twice."
    ),
    "identical_to_subject": translatable(
        "The loads and readings are identical to those of {subject}. One of the two tests may "
        "have been pasted twice."
    ),
}

MESSAGES = _REASONS | _SUSPICIONS | _DOUBTS | _IMPOSSIBLE_MEASURES | _NOTES
MESSAGES |= carts.MESSAGES | gas_names.MESSAGES | record_findings.MESSAGES


def lactate_finding(finding: Finding, loads: Loads) -> str:
    text = word_finding(finding, MESSAGES, loads.say, loads.unit)
    if finding.code in gas_names.IMPLAUSIBLE and finding.level == "review":
        text += " " + loads.say("Correct or clear the cell, or accept the test.")
    return text


def for_review(finding: Finding, loads: Loads) -> str:
    return in_print(for_staff(lactate_finding(finding, loads), finding))
