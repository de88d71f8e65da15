# The riders are simulated, so the methods' ranks say nothing of the real ones.
title: Which LT2 to trust (simulated data)
lab: {name: Example Performance Lab}

data:
  steps: {file: simulated-steps.csv}
  bouts: {file: simulated-bouts.csv}

analyses:
  lactate:
    kind: lactate
    data: steps
    subject: rider
    name: name
    test: date
    intensity: watts
    lactate: lactate
    heart_rate: heart_rate

  steady_state:
    kind: mlss
    data: bouts
    subject: rider
    test: date
    intensity: watts
    minute: minute
    lactate: lactate

  # Each bracket beside every threshold of the same rider's nearest step test.
  ranking:
    kind: agreement
    data: steady_state
    criterion: midpoint
    methods: [fixed_2, fixed_2.5, fixed_3, fixed_3.5, fixed_4, baseline_0.5, baseline_1, baseline_1.5, rise_0.5, dmax, mod_dmax, exp_dmax, log_log, log_poly_mod_dmax, log_exp_mod_dmax, lt_ratio, dickhuth, ltp1, ltp2]

reports:
  athletes: {kind: athlete}
  summary: {kind: summary}
  supplement: {kind: appendix}
