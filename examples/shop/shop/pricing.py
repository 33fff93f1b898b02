from decimal import Decimal

from .customers import Tier


def discount(tier: Tier, total: Decimal) -> int:
    """In percent."""
    if tier is Tier.GOLD:
        return 10
    return 5 if tier is Tier.REGULAR and total >= 100 else 0
