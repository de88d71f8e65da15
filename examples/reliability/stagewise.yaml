# The riders are simulated, with a true day-to-day variation of 2.5%.
title: Test and retest of threshold power (simulated data)

data:
  riders:
    file: simulated-retest.csv
    # The file has a column for each trial, and the analysis needs a row for each.
    stack: {columns: [test, retest], headings_to: trial, values_to: watts}

analyses:
  retest:
    kind: reliability
    data: riders
    outcome: watts
    subject: rider
    time: trial
    trials: [test, retest]
    labels: {watts: threshold power (W)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
