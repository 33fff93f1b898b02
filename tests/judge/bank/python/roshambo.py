from enum import IntEnum, StrEnum, auto


class Hand(IntEnum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2


class Outcome(StrEnum):
    DRAW = auto()
    WIN = auto()
    LOSE = auto()


def play(mine: Hand, theirs: Hand) -> Outcome:
    return list(Outcome)[(mine - theirs) % 3]


if __name__ == "__main__":
    print(play(Hand[input("You: ").upper()], Hand[input("Them: ").upper()]))
