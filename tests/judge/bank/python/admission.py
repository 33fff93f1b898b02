from __future__ import annotations

import calendar
import datetime as dt


class Admission:
    CONCESSION = 6
    WEEKDAY = 12
    WEEKEND = 15
    SUMMER = 18

    @staticmethod
    def is_free_day(day: dt.date) -> bool:
        return day.weekday() == calendar.SUNDAY and day.day < 8

    @classmethod
    def fee(cls, age: int, day: dt.date) -> int:
        if age < 6 or cls.is_free_day(day):
            return 0
        if not 18 <= age < 65:
            return cls.CONCESSION
        if (6, 15) <= (day.month, day.day) <= (8, 31):
            return cls.SUMMER
        return cls.WEEKEND if day.weekday() >= calendar.SATURDAY else cls.WEEKDAY
