def is_leap(year):
    return year % (400 if year % 100 == 0 else 4) == 0
