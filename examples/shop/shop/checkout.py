from dataclasses import dataclass
from decimal import Decimal

from .customers import Customer
from .delivery import Parcel, price
from .pricing import discount


@dataclass(frozen=True)
class Receipt:
    goods: Decimal
    shipping: Decimal

    def __str__(self) -> str:
        return f"goods: {self.goods:.2f}\nshipping: {self.shipping:.2f}"


def check_out(customer: Customer, total: Decimal, parcel: Parcel) -> Receipt:
    percent = discount(customer.tier(), total)
    return Receipt(goods=total * (100 - percent) / 100, shipping=price(parcel))
