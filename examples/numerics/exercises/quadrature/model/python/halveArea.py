from simpsonRule import simpsonRule


def halveArea(f, a, b):
    half = simpsonRule(f, a, b, 200) / 2
    low, high = a, b
    while high - low > 1e-9:
        c = (low + high) / 2
        if simpsonRule(f, a, c, 200) < half:
            low = c
        else:
            high = c
    return c
