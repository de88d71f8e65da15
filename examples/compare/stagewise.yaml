# The riders are simulated. Each had every drink, in a balanced order.
title: Caffeine and nitrate in a crossover (simulated data)

data:
  time_trials:
    file: simulated-time-trials.csv
  stages:
    file: simulated-stages.csv

analyses:
  time_trial:
    kind: compare
    data: time_trials
    outcome: power
    subject: rider
    factors: drink
    period: visit
    reference: {drink: placebo}
    labels: {power: mean power (W)}

  heart_rate:
    kind: compare
    data: stages
    outcome: heart_rate
    subject: rider
    factors: [drink, watts]
    period: visit
    reference: {drink: placebo}
    labels: {heart_rate: heart rate (bpm), watts: load (W)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
