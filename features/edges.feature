Feature: The edges of the grid
  Unless a scenario says otherwise, every cell beyond the border is dead, for ever.

  Background:
    Given the table "life"

  Scenario: Nothing is born outside
    Given the grid
      | * | * | * |
    When 1 generation passes
    Then the grid is
      | . | * | . |

  Scenario: A single column is no different
    Given the grid
      | * |
      | * |
      | * |
    When 1 generation passes
    Then the grid is
      | . |
      | * |
      | . |

  Scenario: Border cells live like any other
    Given the grid
      | . | * |
      | * | * |
    When 1 generation passes
    Then the grid is
      | * | * |
      | * | * |

  Scenario: One side does not see the other
    Given the grid
      | . | . | . | . |
      | * | . | . | * |
      | * | . | . | . |
      | . | . | . | . |
    When 1 generation passes
    Then the grid is empty

  Scenario: A glider ends as a block in the corner
    Given the grid
      """
      .*...
      ..*..
      ***..
      .....
      .....
      """
    When 11 generations pass
    Then the grid is
      """
      .....
      .....
      .....
      ...**
      ...**
      """
    And it is a still life

  Rule: Other edges must be asked for

    Scenario: Edges that wrap bring a glider home
      Given the pattern "glider" in a grid of 8 rows and 8 columns
      And the edges wrap
      When 32 generations pass
      Then the grid is unchanged

    Scenario: Edges that grow make room
      Given the grid
        | * | * | * |
      And the edges grow
      When 1 generation passes
      Then the grid is
        | . | * | . |
        | . | * | . |
        | . | * | . |
