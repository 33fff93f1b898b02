Feature: Customers' tiers

  Background:
    Given the table "../rules/tier.yaml"

  Scenario Outline: A customer moves up
    Given a customer with <orders> earlier orders
    Then the customer is <tier>

    Examples:
      | orders | tier    |
      | 0      | new     |
      | 1      | regular |
      | 9      | regular |
      | 10     | gold    |
      | 11     | gold    |

  @claim
  Scenario: Nobody who has ordered is new
    Then the table is clean
    And for every input, if orders > 0 then tier != "new" else true
