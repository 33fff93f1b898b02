from decimal import Decimal

from pytest_bdd import parsers, scenarios, then, when
from shop.checkout import check_out
from shop.customers import Customer
from shop.delivery import Parcel, Zone

scenarios("../features")


@when("the customer checks out", target_fixture="receipt")
def checks_out(decision):
    parcel = Parcel(Decimal(decision.inputs["weight"]), Zone(decision.inputs["zone"]))
    receipt = check_out(Customer(orders=0), Decimal(30), parcel)
    decision.outputs["price"] = receipt.shipping
    return receipt


@then(parsers.parse("the receipt shows {amount} for shipping"))
def shows_shipping(receipt, amount):
    assert f"shipping: {amount}" in str(receipt).splitlines()
