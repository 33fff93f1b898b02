def longest_run(faces):
    best = 1
    start = 0
    while start < len(faces) - 1:
        end = start
        while end + 1 < len(faces) and faces[end + 1] == faces[end] + 1:
            end += 1
        best = max(best, end - start + 1)
        start = end
    return best


def points(*dice):
    faces = sorted(set(dice))
    most = max(dice.count(face) for face in faces)
    if most == 5:
        return 50
    if most == 4:
        return 10 + sum(dice)
    if len(faces) == 2:
        return 25
    if len(faces) == 5 and longest_run(faces) == 5:
        return 40
    return sum(dice)
