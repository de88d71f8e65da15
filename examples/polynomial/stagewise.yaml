# The runners are simulated. Nothing here is evidence about training or sleep.
title: Training, sleep and a season's gain (simulated data)

data:
  runners:
    file: simulated-runners.csv

analyses:
  hours:
    kind: polynomial
    data: runners
    outcome: gain
    predictors: hours
    max_degree: 4
    predict_at: [6, 10, 14]
    solve_for: 5
    labels: {gain: gain in speed (%), hours: training (h/week)}

  hours_and_sleep:
    kind: polynomial
    data: runners
    outcome: gain
    predictors: [hours, sleep]
    predict_at: {hours: 12, sleep: [6.5, 8.5]}
    labels: {gain: gain in speed (%), hours: training (h/week), sleep: sleep (h)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
