Feature: Discounts

  Background:
    Given the table "../rules/discount.yaml"

  Scenario Outline: A discount
    Given a customer with <orders> earlier orders
    And a basket worth <total>
    Then the discount is <percent>%

    Examples:
      | orders | total  | percent | why                |
      | 0      | 500    | 0       | new                |
      | 0      | 0      | 0       | new                |
      | 3      | 99.99  | 0       | just too small     |
      | 3      | 100    | 5       | just large enough  |
      | 3      | 100.01 | 5       | large              |
      | 10     | 0      | 10      | gold, for any size |
      | 10     | 500    | 10      | gold, for any size |

  @claim
  Scenario: Buying more never lowers the discount
    Then the table is clean
    And for every input, percent rises with total
    And for every input, percent rises with orders
