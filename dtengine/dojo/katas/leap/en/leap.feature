Feature: Leap years

  Scenario Outline: One case
    Given the table "leap.dt"
    And year is <year>
    When the table decides
    Then leap is <leap>

    Examples:
      | year | leap  |
      | 2023 | false |
      | 2024 | true  |
      | 1900 | false |
      | 2000 | true  |
