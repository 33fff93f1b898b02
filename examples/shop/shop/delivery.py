from dataclasses import dataclass
from decimal import Decimal
from enum import Enum


class Zone(Enum):
    HOME = "home"
    ABROAD = "abroad"


@dataclass(frozen=True)
class Parcel:
    weight: Decimal
    zone: Zone


def price(parcel: Parcel) -> Decimal:
    if parcel.zone is Zone.ABROAD:
        return 10 + 3 * parcel.weight
    return 2 + max(parcel.weight, Decimal(2))
