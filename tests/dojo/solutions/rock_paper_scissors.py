BEATS = {"rock": "scissors", "scissors": "paper", "paper": "rock"}


def play(left, right):
    if left == right:
        return "draw"
    return "left_wins" if BEATS[left] == right else "right_wins"
