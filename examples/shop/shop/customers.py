from enum import Enum


class Tier(Enum):
    NEW = "new"
    REGULAR = "regular"
    GOLD = "gold"


class Customer:
    def __init__(self, orders: int) -> None:
        self.orders = orders

    def tier(self) -> Tier:
        if self.orders >= 10:
            return Tier.GOLD
        return Tier.REGULAR if self.orders else Tier.NEW
