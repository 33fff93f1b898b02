from collections import Counter


def score(dice: list[int]) -> int:
    shape = sorted(Counter(dice).values(), reverse=True)
    if shape == [5]:
        return 50
    if shape == [4, 1]:
        return sum(dice) + 10
    if shape == [3, 2]:
        return 25
    if set(dice) in ({1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}):
        return 40
    return sum(dice)
