from . import policy
from .models import Decision, Offer


def assess(credit_score: int, annual_income: int, is_homeowner: bool = False) -> Offer:
    if credit_score < policy.FAIR or annual_income < policy.MINIMUM_INCOME:
        return Offer(Decision.DECLINE, 0)
    if credit_score < policy.GOOD:
        return Offer(Decision.REVIEW, 2_500 if is_homeowner else 1_000)
    if credit_score < policy.VERY_GOOD:
        return Offer(Decision.APPROVE, 10_000 if annual_income >= policy.HIGH_INCOME else 5_000)
    return Offer(Decision.APPROVE, 25_000 if is_homeowner else 15_000)
