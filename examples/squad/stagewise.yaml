# An example with simulated data: the lab, the athletes and every number are invented.
# Build it with: stagewise build stagewise.yaml
title: Winter training study (simulated data)
lab:
  name: Example Performance Lab
  logo: logo.svg
  contact: Simulated data

data:
  squad:
    file: simulated-tests.csv

analyses:
  lactate:
    kind: lactate
    data: squad
    subject: id
    name: name                # printed on the report, never exported
    test: visit
    order: [week 0, week 6, week 12, week 18]
    date: date
    sport: cycling
    unit: W
    intensity: watts          # one row per stage
    lactate: lactate
    heart_rate: heart_rate
    rpe: rpe
    vo2: vo2                  # with gas exchange, each report gets a further page
    vco2: vco2
    vo2max: vo2max
    mass: mass
    comment: comment
    stage_duration: "4:00"

  progress:                   # did LT2 rise over the 18 weeks, and alike in both programmes?
    kind: trend
    data: lactate
    outcome: lt2
    predictor: visit
    levels: {week 0: 0, week 6: 6, week 12: 12, week 18: 18}
    subject: id
    group: programme

reports:
  athletes: {kind: athlete}
  coach: {kind: squad}
  review: {kind: review}
  summary: {kind: summary}
  supplement: {kind: appendix}
