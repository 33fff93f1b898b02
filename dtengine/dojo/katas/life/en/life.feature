Feature: The next generation

  Background:
    Given the table "life.dt"

  Scenario Outline: One cell
    Given a <state> cell with <n> live neighbours
    When 1 generation passes
    Then the cell is <next>

    Examples:
      | state | n | next  |
      | live  | 1 | dead  |
      | live  | 2 | alive |
      | live  | 3 | alive |
      | live  | 4 | dead  |
      | dead  | 2 | dead  |
      | dead  | 3 | alive |

  Scenario: A row of three turns
    Given the grid
      | . | . | . |
      | * | * | * |
      | . | . | . |
    When 1 generation passes
    Then the grid is
      | . | * | . |
      | . | * | . |
      | . | * | . |

  Scenario: A corner fills in
    Given the grid
      | . | * |
      | * | * |
    When 1 generation passes
    Then the grid is
      | * | * |
      | * | * |
