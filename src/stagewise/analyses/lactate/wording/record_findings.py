"""Messages for why zones are missing, and for what makes two tests unlike each other."""

from stagewise.messages import translatable

_ZONES = {
    "zones_need_a_test": translatable("There are no zones, because this test has no result."),
    "zones_need_lt1": translatable(
        "There are no zones, because this test gives no LT1. Keep easy sessions at an effort at "
        "which you can talk freely."
    ),
    "zones_need_lt2": translatable("There are no zones, because this test gives no LT2."),
    "zones_need_peak": translatable("There are no zones, because this test has no peak."),
    "zones_need_max_heart_rate": translatable(
        "There are no zones, because they build on maximal heart rate, which was not recorded."
    ),
    "zones_doubt_max_heart_rate": translatable(
        "There are no zones, because the recorded maximal heart rate of {heart_rate} cannot be "
        "right for this test."
    ),
    "zones_need_heart_rate": translatable(
        "There are no zones, because this test gives no heart rate at {threshold}."
    ),
    "zones_need_level": translatable(
        "There are no zones, because the curve does not cross {lactate} mmol/L within the test."
    ),
    "zones_outside_test": translatable(
        "There are no zones, because one of their limits lies outside the tested range."
    ),
    "zones_not_rising": translatable(
        "There are no zones, because their limits lie too close together or out of order."
    ),
    "zones_need_load_at_limit": translatable(
        "There are no zones, because this test shows no load at which heart rate stays within "
        "the limit."
    ),
    "zones_limit_in_doubt": translatable(
        "There are no zones, because the lab has to check the heart rate limit."
    ),
    "some_zones_estimated": translatable(
        "This test does not show where the easy zones end, so they are a cautious estimate from "
        "LT2. Keep easy sessions at an effort at which you can talk freely."
    ),
    "some_zones_all_easy": translatable(
        "Lactate stayed at its easy level throughout, so this test shows only the easy zones."
    ),
    "some_zones_need_lt1": translatable(
        "This test gives no LT1, so it does not show where the easy zones end. Keep easy sessions "
        "at an effort at which you can talk freely."
    ),
    "some_zones_need_lt2": translatable(
        "This test gives no LT2, so it does not show where the harder zones begin and end."
    ),
    "some_zones_need_level": translatable(
        "The curve does not cross {lactate} mmol/L within the test, so that limit is left out."
    ),
    "some_zones_of_incline": translatable(
        "An incline gives no limit for recovery. Go at an effort at which you can talk freely."
    ),
    "some_zones_outside_test": translatable("A limit outside the tested range is left out."),
    **dict.fromkeys(
        [
            "some_zones_need_peak",
            "some_zones_need_heart_rate",
            "some_zones_need_max_heart_rate",
            "some_zones_doubt_max_heart_rate",
        ],
        translatable("A limit is left out, because the value that it builds on is not known."),
    ),
}

_COMPARISONS = {
    "other_stage_length": translatable("Stages lasted {before} min then and {after} min now."),
    "other_start": translatable(
        "The test began at {before_intensity} then and at {after_intensity} now."
    ),
    "other_steps": translatable("The steps between stages were of another size."),
    "other_incline": translatable("The incline was {before}% then and {after}% now."),
    "other_equipment": translatable("{detail}: {before} then and {after} now."),
    "shorter_stages": translatable(
        "Stages lasted {before} min in the earlier test and {after} min in this one. Shorter "
        "stages raise the thresholds with no change in fitness, enough to explain the difference."
    ),
    "longer_stages": translatable(
        "Stages lasted {before} min in the earlier test and {after} min in this one. Longer "
        "stages lower the thresholds with no change in fitness, enough to explain the difference."
    ),
    "tired_now": translatable(
        "Lactate rose only to {after} mmol/L, against {before} in the earlier test, and the test "
        "ended at a lower load or heart rate. Unless it was stopped early on purpose, that points "
        "to fatigue or low glycogen, which make thresholds and zones look higher than they are."
    ),
    "tired_then": translatable(
        "In the earlier test, lactate rose only to {before} mmol/L, against {after} now, and it "
        "ended at a lower load or heart rate. Fatigue or low glycogen may have made its thresholds "
        "look higher than they were."
    ),
}

# An athlete reads these too, once the test is accepted.
CAUTIONS = {
    "unusual_stop": translatable("The test was stopped for a reason other than exhaustion."),
    "flat_lactate": translatable(
        "Lactate stayed at {lactate} mmol/L or less up to a heart rate of {heart_rate}. That "
        "points to a fault of the analyser, or to other values in place of lactate."
    ),
    "lt2_at_maximum": translatable(
        "LT2 lies at {heart_rate_percent} of maximal heart rate and {vo2_percent} of VO₂max, "
        "which nobody can hold for long. Either LT2 is too high or the maximum too low."
    ),
    "lt2_at_max_heart_rate": translatable(
        "LT2 lies at {heart_rate_percent} of maximal heart rate, which nobody can hold for long. "
        "Either LT2 is too high or the maximum too low."
    ),
    "lt2_at_max_vo2": translatable(
        "LT2 lies at {vo2_percent} of VO₂max, which nobody can hold for long. Either LT2 is too "
        "high or the maximum too low."
    ),
    "heart_rate_far_higher": translatable(
        "At the same load, heart rate was {beats} beats higher than at the previous test."
    ),
    "heart_rate_far_lower": translatable(
        "At the same load, heart rate was {beats} beats lower than at the previous test."
    ),
    "vo2max_far_higher": translatable("VO₂max was {percent} higher than at the previous test."),
    "vo2max_far_lower": translatable("VO₂max was {percent} lower than at the previous test."),
}

MESSAGES = _ZONES | _COMPARISONS | CAUTIONS
