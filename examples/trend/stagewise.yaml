# The riders are simulated. Nothing here is evidence about caffeine or training.
title: Two trends in cycling (simulated data)

data:
  training:
    file: simulated-training.csv
  doses:
    file: simulated-doses.csv

analyses:
  # The same riders at four unequally spaced visits. Three visits were missed. The covariance
  # within riders is unstructured, and every pair of programmes is compared.
  progress:
    kind: trend
    data: training
    outcome: threshold
    predictor: visit
    levels: {baseline: 0, week 3: 3, week 6: 6, week 12: 12}
    subject: rider
    group: programme
    reference: {programme: Control}
    labels: {threshold: threshold power (W)}

  # Different riders at each dose.
  caffeine:
    kind: trend
    data: doses
    outcome: power
    predictor: caffeine
    labels: {power: time-trial power (W), caffeine: caffeine (mg/kg)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
