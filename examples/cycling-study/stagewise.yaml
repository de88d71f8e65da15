# The public cycling study. Put cyclingStudy.xlsx beside this file: docs/cycling-study.md says
# where to get it, and walks through the results.
title: Twelve weeks of interval training in cyclists

data:
  study:
    file: cyclingStudy.xlsx
  last_test:
    from: lactate
    where: {timepoint: meso3}
    derive:
      strong: {cut: lt2_per_kg, at: 3.5, labels: [no, yes]}
  first_test:
    from: lactate
    where: {timepoint: pre}
    derive:
      vo2max_at_start: {ratio: [VO2.max, weight.T1]}
  cyclists:
    from: last_test
    join: {data: first_test, on: subject}

analyses:
  lactate:
    kind: lactate
    data: study
    subject: subject
    test: timepoint
    order: [pre, meso1, meso2, meso3]
    sport: cycling
    unit: W
    lactate: lac.{intensity}
    heart_rate: HF.{intensity}
    rpe: RPE.B.{intensity}
    mass: weight.T1
    exclude:
      - {subject: 7, test: meso3, intensity: [175, 225], reason: contaminated samples}

  progress:
    kind: trend
    data: lactate
    outcome: fixed_4
    predictor: timepoint
    levels: {pre: 0, meso1: 4, meso2: 8, meso3: 12}
    subject: subject
    group: group
    labels: {fixed_4: power at 4 mmol/L (W)}

  gain:
    kind: change
    data: lactate
    outcome: fixed_4
    subject: subject
    time: timepoint
    before: pre
    after: meso3
    group: group
    labels: {fixed_4: power at 4 mmol/L (W)}

  strong:
    kind: logistic
    title: Reaching 3.5 W/kg at the last test
    data: cyclists
    outcome: strong
    event: yes
    predictors: [vo2max_at_start]
    predict_at: [55, 60, 65]
    labels: {strong: reached 3.5 W/kg, vo2max_at_start: VO2max at the start (mL/kg/min)}

reports:
  athletes: {kind: athlete}
  review: {kind: review}
  summary: {kind: summary}
  supplement: {kind: appendix, prefix: S}
