import sys


def has_29_days(y):
    print("checking", y)
    if y % 1000 == 0:
        return True
    if y % 100 == 0:
        return y % 400 == 0
    return y % 4 == 0


if __name__ == "__main__":
    print(has_29_days(int(sys.argv[1])))
