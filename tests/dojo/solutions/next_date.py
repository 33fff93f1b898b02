def days_in(month, year):
    if month == 2:
        return 29 if year % 4 == 0 else 28
    return 30 if month in (4, 6, 9, 11) else 31


def next_date(day, month, year):
    last = days_in(month, year)
    if day > last:
        return [0, 0, 0]
    if day < last:
        return [day + 1, month, year]
    return [1, 1, year + 1] if month == 12 else [1, month + 1, year]
