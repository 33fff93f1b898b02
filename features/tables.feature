Feature: Tables of any kind
  A table need not be about cells. These are written in place, as they would be in a file.

  Rule: A sound table decides every input

    Background:
      Given the table
        """
        @name leap
        year: integer
        Divisible by 4?  year % 4 = 0
        | Divisible by 100?  year % 100 = 0
        | | Divisible by 400?  year % 400 = 0
        0 - - * leap = false
        1 0 - * leap = true
        - 1 0 * leap = false
        - - 1 * leap = true
        """

    Scenario: The checker knows arithmetic
      Then the table is complete
      And the table has no conflicts

    Scenario Outline: A year
      Given year is <year>
      When the table decides
      Then leap is <leap>
      And row <row> decides

      Examples:
        | year | leap  | row |
        | 2023 | false | 1   |
        | 2024 | true  | 2   |
        | 1900 | false | 3   |
        | 2000 | true  | 4   |

    Scenario: An input outside its domain
      Given year is 2024.5
      When the table decides
      Then the input is refused

  Rule: A fault is found, down to a single value

    Scenario: Neither rule takes exactly 5
      Given the table
        """
        name: gap-at-5
        inputs: {size: number}
        rules: |
          < 5 * small
          > 5 * large
        """
      Then the gaps are
        | 5 |

    Scenario: Both rules take exactly 5
      Given the table
        """
        name: conflict-at-5
        inputs: {size: number}
        rules: |
          <= 5 * small
          >= 5 * large
        """
      Then the table is complete
      But rows 1 and 2 conflict
