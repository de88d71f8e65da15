# The riders are simulated. Each retest stopped at the top load of that rider's first test, so those
# who improved most never reached 4 mmol/L. Their true mean gains were 4 and 15 W.
title: Retests that ended too early (simulated data)

data:
  stages:
    file: simulated-tests.csv

analyses:
  tests:
    kind: lactate
    data: stages
    subject: rider
    test: test
    order: [pre, post]
    sport: cycling
    unit: W
    intensity: watts
    lactate: lactate
    methods: [fixed_4]

  gain:
    kind: change
    data: tests
    outcome: fixed_4
    subject: rider
    time: test
    before: pre
    after: post
    group: training
    reference: {training: usual}
    covariates: age
    labels: {fixed_4: power at 4 mmol/L (W)}

reports:
  summary: {kind: summary}
  supplement: {kind: appendix}
