Feature: parcels

  Background:
    Given the table "../rules/parcels.yaml::parcels"

  Scenario: The table itself
    Then the table is complete
    And the table is consistent

  Scenario Outline: Each rule and each boundary
    Given weight is <weight>
    And member is <member>
    When the table decides
    Then price is <price>

    Examples: row 1 (a flat rate)
      | weight | member | price |
      | 1      | false  | 4     |
      | 1      | true   | 4     |

    Examples: row 2
      | weight | member | price |
      | 3      | true   | 5     |

    Examples: row 3
      | weight | member | price |
      | 3      | false  | 7.5   |
