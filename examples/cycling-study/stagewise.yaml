# The public cycling study. Put cyclingStudy.xlsx beside this file: docs/study.md says
# where to get it, and walks through the results.
title: Twelve weeks of interval training in cyclists

data:
  study:
    file: cyclingStudy.xlsx

analyses:
  lactate:
    kind: lactate
    data: study
    subject: subject
    test: timepoint
    order: [pre, meso1, meso2, meso3]
    group: group
    sport: cycling
    unit: W
    lactate: lac.{intensity}
    heart_rate: HF.{intensity}
    rpe: RPE.B.{intensity}
    vo2: VO2.{intensity}
    vco2: VCO2.{intensity}
    vo2max: VO2.max
    mass: weight.T1
    exclude:
      - {subject: 7, test: meso3, intensity: [175, 225], reason: contaminated samples}
    # Each has a stage with an impossible RER, which stays out of the gas results.
    accept:
      - {subject: 10, test: meso3, covers: gas_rer 225 1.72}
      - {subject: 14, test: meso2, covers: [gas_rer 250 1.39, gas_rer 275 1.4]}

  cyclists:
    kind: describe
    data: lactate
    columns: [age, height.T1, weight.T1, vo2max_per_kg, fixed_4, efficiency]
    group: group
    labels:
      age: age (years)
      height.T1: height (cm)
      weight.T1: body mass (kg)
      fixed_4: power at 4 mmol/L (W)

  progress:
    kind: trend
    data: lactate
    outcome: [fixed_4, vo2max, efficiency]
    predictor: timepoint
    levels: {pre: 0, meso1: 4, meso2: 8, meso3: 12}
    group: group
    covariates: age
    labels: {fixed_4: power at 4 mmol/L (W), timepoint: time}

  methods:
    kind: agreement
    data: lactate
    criterion: fixed_4
    methods: [mod_dmax, dmax, exp_dmax, log_poly_mod_dmax, baseline_1.5, dickhuth]
    labels: {fixed_4: power at 4 mmol/L (W)}

reports:
  athletes: {kind: athlete}
  review: {kind: review}
  summary: {kind: summary}
  supplement:
    kind: appendix
    hide: lt1-courses
    figures: {letters: true}
