# yaml-language-server: $schema=../../docs/rubric.schema.json
format: 1
title: Numerical methods

exercises:
  roots:
    title: Finding roots
    parts:
      bisection:
        points: 30
        call: "[a, b] = bisection(f, a, b, steps)"
        cases:
          - {title: the square root of 2, inputs: {f: x**2 - 2, a: 1, b: 2, steps: 4}}
      newtonSteps:
        points: 30
        call: x = newtonSteps(f, df, x0, steps)
      findRoot:
        points: 40
        call: x = findRoot(f, a, b)
        builds_on: [bisection]
        # Applies to the residual, so any root in the interval passes, however it was found.
        tolerance: {rtol: 0, atol: 1e-8}
        forbid: [fzero, fsolve, scipy.optimize]

  quadrature:
    title: Integrals
    parts:
      trapezoidRule:
        points: 30
        call: area = trapezoidRule(f, a, b, n)
        forbid: [trapz, numpy.trapezoid, scipy.integrate]
      simpsonRule:
        points: 40
        call: area = simpsonRule(f, a, b, n)
        builds_on: [trapezoidRule]
        forbid: [scipy.integrate]
      halveArea:
        points: 30
        call: c = halveArea(f, a, b)
        builds_on: [simpsonRule]
        tolerance: {rtol: 0, atol: 1e-6}
