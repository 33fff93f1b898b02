def triangle(a, b, c):
    if min(a, b, c) == 0 or a + b + c < 2 * max(a, b, c):
        return "invalid"
    return ["equilateral", "isosceles", "scalene"][len({a, b, c}) - 1]
