"""Generated code holds a number as two integers, since Python is quickest with those."""

import decimal
from decimal import Decimal

from dtengine.feel import from_python
from dtengine.runtime.generated.source import GiveUp

LARGEST = 10**25  # so that no expression of ours comes near the limit on digits
divide = decimal.Context(prec=34, traps=[decimal.Inexact]).divide  # it gives no needless zeros


def as_ratio(given: object) -> tuple[int, int]:
    """The numerator, and a power of ten."""
    value = given if type(given) is Decimal else from_python(given)
    if type(value) is int:
        top, bottom = value, 1
    elif type(value) is Decimal and -25 < value.adjusted() < 25:
        top, bottom = value.as_integer_ratio()
        scale = 1
        while scale % bottom and scale < LARGEST:
            scale *= 10
        top, bottom = top * (scale // bottom), scale
    else:
        raise GiveUp
    if not (-LARGEST < top < LARGEST and bottom < LARGEST):
        raise GiveUp
    return top, bottom


def as_whole(given: object) -> int:
    top, bottom = as_ratio(given)
    if bottom != 1:
        raise GiveUp
    return top
