# The runners are simulated.
title: Who took part (simulated data)

data:
  runners:
    file: simulated-runners.csv

analyses:
  participants:
    kind: describe
    data: runners
    subject: runner
    group: programme
    columns: [sex, age, mass, vo2max, years, level]
    labels:
      age: age (years)
      mass: body mass (kg)
      vo2max: VO2max (mL/kg/min)
      years: training history (years)
      level: level of competition

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
