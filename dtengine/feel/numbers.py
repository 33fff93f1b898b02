"""Exact numbers: `int` when whole, `Decimal` when the digits end, and `Fraction` otherwise.

Nothing is rounded on the way to a result, so what is proved with algebra also holds at run time.
"""

import decimal
import re
from decimal import Decimal
from fractions import Fraction

from dtengine import limits

Number = int | Decimal | Fraction

_ROUNDED = decimal.Context(prec=34, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)  # as in FEEL
_UNROUNDED = decimal.Context(prec=100, traps=[decimal.Inexact])
_EVERYDAY = re.compile(r"\d{1,30}(\.\d{0,30}[1-9])?")  # already in its shortest form
_MOST_BITS = limits.DIGITS.most * 10 // 3


def number(value: str | float | Number) -> Number:
    """A number as it was written. Raises ValueError if it is none."""
    if type(value) is float:
        value = repr(value).removesuffix(".0")
    if isinstance(value, str) and _EVERYDAY.fullmatch(value):
        return Decimal(value) if "." in value else int(value)
    if isinstance(value, int | Fraction):
        return exact(Fraction(value))
    try:
        digits = Decimal(str(value))
    except decimal.InvalidOperation:
        if exponent := re.fullmatch(r"[-+]?[\d.]+[eE][-+]?0*(\d{1,9})\d*", str(value)):
            limits.DIGITS.enforce(int(exponent[1]))
        raise ValueError(value) from None
    if not digits.is_finite():
        raise ValueError(value)
    limits.DIGITS.enforce(max(abs(digits.adjusted()), len(digits.as_tuple().digits)))
    return exact(Fraction(digits))


def exact(value: Fraction) -> Number:
    top, bottom = value.as_integer_ratio()
    if max(top.bit_length(), bottom.bit_length()) > _MOST_BITS:
        limits.DIGITS.enforce(abs(top.bit_length() - bottom.bit_length()) * 3 // 10)
        top, bottom = rounded(value).as_integer_ratio()
    if bottom == 1:
        return top
    places = bottom.bit_length()
    if pow(10, places, bottom):  # the digits end only if the denominator divides a power of ten
        return Fraction(top, bottom)
    digits = top * 10**places // bottom
    while digits % 10 == 0:
        digits, places = digits // 10, places - 1
    sign, figures, _ = Decimal(digits).as_tuple()
    return Decimal((sign, figures, -places))


def quotient(top: int, bottom: int) -> Number:
    """What `exact` gives for the fraction, but quicker."""
    if not top % bottom:
        return top // bottom
    try:
        return _UNROUNDED.divide(top, bottom)
    except decimal.Inexact:
        return exact(Fraction(top, bottom))


def in_34_digits(value: Number) -> Number:
    """DMN rounds the result of each step, as decimal128 does."""
    if isinstance(value, Fraction):
        return exact(Fraction(rounded(value)))
    if type(value) is int and abs(value) < 10**34:
        return value
    short = _ROUNDED.plus(Decimal(value))
    return value if short == value else exact(Fraction(short))


def approximately(function: str, value: Number) -> Number:
    """One of the decimal module's functions, such as `ln`."""
    return number(getattr(_ROUNDED, function)(rounded(Fraction(value))))


def rounded(value: Fraction) -> Decimal:
    return _ROUNDED.divide(Decimal(value.numerator), Decimal(value.denominator))


def power(base: Fraction, exponent: Fraction) -> Fraction:
    size = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and size * abs(exponent) <= _MOST_BITS:
        return base ** int(exponent)
    try:
        result = _ROUNDED.power(rounded(base), rounded(exponent))
    except decimal.Overflow:
        result = _ROUNDED.next_minus(Decimal("Infinity"))
    return Fraction(number(result))
