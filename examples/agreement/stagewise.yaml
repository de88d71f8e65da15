# The riders are simulated, and so are the methods' errors: the ranks say nothing of the real ones.
title: Threshold methods against MLSS and a time trial (simulated data)

data:
  riders:
    file: simulated-riders.csv

analyses:
  mlss:
    kind: agreement
    data: riders
    subject: rider
    criterion: mlss
    methods: [fixed_4, mod_dmax, dmax, rise_1.5]
    labels:
      mlss: MLSS (W)
      fixed_4: 4 mmol/L (W)
      mod_dmax: modified Dmax (W)
      dmax: Dmax (W)
      rise_1.5: lowest + 1.5 mmol/L (W)

  # The criterion is in another unit, so there is a prediction but no bias.
  time_trial:
    kind: agreement
    data: riders
    subject: rider
    criterion: trial_time
    methods: [mlss, mod_dmax]
    labels: {trial_time: time over 20 km (min), mlss: MLSS (W), mod_dmax: modified Dmax (W)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
