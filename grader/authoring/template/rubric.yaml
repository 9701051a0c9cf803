# yaml-language-server: $schema=rubric.schema.json
# What students write, and what it is worth. After each change, run `grader verify`.
format: 1
title: My course

defaults:
  # A value passes when |got - expected| <= atol + rtol * |expected|.
  tolerance: {rtol: 1e-6, atol: 1e-9}

# Each exercise's solutions and cases are in exercises/<name>/exercise.py.
exercises:
  spread:
    title: Average and variance
    parts:
      average:
        points: 4
        call: mu = average(x)
        cases:
          - {title: a single number, inputs: {x: [7]}}
      variance:
        points: 6
        call: v = variance(x)
        builds_on: [average]
