# The runners are simulated. Nothing here is evidence about injuries.
title: Injuries in a season of running (simulated data)

data:
  runners:
    file: simulated-runners.csv

analyses:
  injury:
    kind: logistic
    data: runners
    subject: runner
    outcome: injured
    event: yes
    predictors: [weekly_km, sleep_h, injured_before, surface]
    reference: {surface: road, injured_before: no}
    predict_at: {weekly_km: [30, 50, 80]}
    labels:
      weekly_km: weekly distance (km)
      sleep_h: sleep (h)
      injured_before: earlier injury

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
