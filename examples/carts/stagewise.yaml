# Two simulated riders. The sheet has only loads and lactate: gas values and heart rates come from
# the simulated exports in carts/, which are laid out as COSMED's and Cortex's are.
title: Step tests with a metabolic cart (simulated)
data:
  tests: {file: simulated-tests.csv}
analyses:
  lactate:
    kind: lactate
    data: tests
    subject: id
    name: name
    test: date
    mass: weight
    intensity: watts
    lactate: lactate
    stage_duration: "4:00"
    cart: carts/{subject}_{test}.csv
    max_cart: carts/{subject}_max.csv
    tester:
      - {subject: C1, vt1: 180, vt2: 250}
reports:
  athletes: {kind: athlete}
  summary: {kind: summary}
  supplement: {kind: appendix}
