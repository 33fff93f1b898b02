def score_roll(category, a, b, c, d, e):
    dice = [a, b, c, d, e]
    if dice != sorted(dice):
        return -1
    counts = sorted(dice.count(face) for face in set(dice))
    if category == "yahtzee":
        return 50 if counts == [5] else 0
    if category == "four_of_a_kind":
        return sum(dice) if max(counts) >= 4 else 0
    return 25 if counts == [2, 3] else 0
