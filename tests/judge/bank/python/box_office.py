from datetime import date

SEASON_OPENS = date(2023, 6, 15)
SEASON_CLOSES = date(2023, 8, 31)


def in_season(when):
    # The season falls on the same days every year.
    return SEASON_OPENS <= when.replace(year=SEASON_OPENS.year) <= SEASON_CLOSES


def ticket_price(visit_date, visitor_age):
    if visitor_age <= 5:
        return 0
    if visit_date.isoweekday() == 7 and visit_date.day <= 7:
        return 0
    if visitor_age <= 17 or visitor_age >= 65:
        return 6
    if in_season(visit_date):
        return 18
    if visit_date.isoweekday() in (6, 7):
        return 15
    return 12
