def bisection(f, a, b, steps):
    for _ in range(steps):
        middle = (a + b) / 2
        if (f(middle) > 0) == (f(a) > 0):
            a = middle
        else:
            b = middle
    return a, b
