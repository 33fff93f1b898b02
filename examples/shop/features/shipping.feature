Feature: Shipping

  Background:
    Given the table "../rules/shipping.yaml"

  Scenario Outline: A parcel
    Given a parcel of <weight> kg bound for <zone>
    Then the customer pays <price>

    Examples:
      | weight | zone   | price |
      | 0.5    | home   | 4     |
      | 1.99   | home   | 4     |
      | 2      | home   | 4     |
      | 2.01   | home   | 4.01  |
      | 1      | abroad | 13    |
      | 5      | abroad | 25    |

  @claim
  Scenario: A heavier parcel never costs less
    Then the table is clean
    And for every input, price rises with weight

  @checkout
  Scenario: The receipt
    Given a parcel of 3 kg bound for home
    When the customer checks out
    Then price is 5
    And the receipt shows 5.00 for shipping
