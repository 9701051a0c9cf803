# The course: what students write, what it is worth, and how close is close enough.
# After a change, `grader verify` proves that right work still passes and wrong work does not.
format: 1
title: Machine learning

# An exercise, a part or an output may override any of these.
defaults:
  # A value passes when |got - expected| <= atol + rtol * |expected|. `tolerance: 0` means exact.
  tolerance: {rtol: 1e-6, atol: 1e-9}
  # For one part, over all of its cases.
  limits: {cpu_seconds: 5, memory_mb: 1024}
  # A part that fails only because it calls a failed part still earns its points.
  follow_through: true
  # The ways of writing a function that earn full marks. To be strict, shorten the lists.
  accept:
    names: any_style            # or exact
    argument_order: by_name     # or fixed
    gradient: [together, second_function, flag]
    vectors: [flat, column, matrix]
    synonyms:
      theta: ["*theta*", w, weights, params, beta]
      all_theta: ["*theta*", w, weights, params]
      X: ["x*", features, data]
      y: ["y*", labels, "target*"]
      lambda: ["*lam*", "*lmb*", "*lbd*", "*lmd*", l, "reg*"]
      alpha: [lr, learning_rate, eta, rate]
      num_iters: ["*iter*", epochs, steps]
      num_labels: [k, "n*labels", "*classes"]
    python:
      labels: [from 0, from 1]
    octave:
      labels: [from 1]

exercises:
  logistic:
    title: Logistic regression
    supplied: [exercises/supplied/fmincg.m, reference/optimize.py]
    stand_ins: [exercises/supplied/utils.py]
    parts:
      sigmoid:
        points: 10
        call: g = sigmoid(z)
        # The original course hands out a finished sigmoid beside these.
        handed_out_with: [lrCostFunction, predictOneVsAll, nnCostFunction, sigmoidGradient, displayData]
      costFunction:
        points: 40
        call: "[J, grad] = costFunction(theta, X, y)"
        builds_on: [sigmoid]
        outputs:
          grad: {gradient_of: J, with_respect_to: theta}
      predict:
        points: 15
        call: p = predict(theta, X)
        builds_on: [sigmoid]
        outputs:
          p: {labels: true}
      oneVsAll:
        points: 35
        call: all_theta = oneVsAll(X, y, num_labels, lambda)
        builds_on: [sigmoid, costFunction]
        # Applies to the objective that each classifier reaches, so any sound optimiser passes.
        tolerance: {rtol: 1e-3, atol: 0}
        limits: {cpu_seconds: 30}
