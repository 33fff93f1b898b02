from dataclasses import dataclass
from decimal import Decimal
from enum import Enum


class Zone(Enum):
    LOCAL = "local"
    NATIONAL = "national"
    INTERNATIONAL = "international"


@dataclass(frozen=True)
class Parcel:
    zone: Zone
    weight_kg: Decimal

    def _over(self, kg: int) -> Decimal:
        return max(self.weight_kg - kg, Decimal(0))

    def postage(self) -> Decimal:
        match self.zone:
            case Zone.LOCAL:
                return Decimal("4.50") + self._over(2) * Decimal("0.80")
            case Zone.NATIONAL if self.weight_kg <= 10:
                return Decimal("7.00") + self._over(2) * Decimal("1.20")
            case Zone.NATIONAL:
                return Decimal("18.00") + self._over(10) * Decimal("0.90")
            case Zone.INTERNATIONAL if self.weight_kg <= Decimal("0.5"):
                return Decimal("9.90")
            case Zone.INTERNATIONAL:
                base = Decimal(12) if self.weight_kg < 20 else Decimal(37)
                return base + self.weight_kg * Decimal("3.50")
        raise ValueError(self.zone)
