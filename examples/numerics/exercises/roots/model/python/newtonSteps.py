def newtonSteps(f, df, x0, steps):
    x = x0
    for _ in range(steps):
        x -= f(x) / df(x)
    return x
