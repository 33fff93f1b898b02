Feature: Parcels

  Background:
    Given the table "../rules/parcels.yaml::parcels"

  @members
  Scenario Outline: A member
    Given a member sends <weight> kg
    Then the parcel costs <price>

    Examples:
      | weight | price |
      | 2      | 4     |
      | 5      | 7     |

  Scenario: A claim
    Then for every input, price rises with weight
