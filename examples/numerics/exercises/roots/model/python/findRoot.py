from bisection import bisection


def findRoot(f, a, b):
    a, b = bisection(f, a, b, 50)
    return (a + b) / 2
