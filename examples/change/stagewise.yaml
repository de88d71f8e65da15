# The riders are simulated. One of them missed the second test.
title: Eight weeks of interval training (simulated data)

data:
  riders:
    file: simulated-riders.csv

analyses:
  threshold_power:
    kind: change
    data: riders
    outcome: watts
    subject: rider
    time: time
    before: pre
    after: post
    group: training
    reference: {training: usual}
    labels: {watts: threshold power (W)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
