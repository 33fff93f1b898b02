Feature: The kata's four rules
  Each cell's next state depends on its own, and on how many of its eight neighbours are alive.

  Background:
    Given the table "life"

  Scenario: 1. Underpopulation
    Given a live cell with fewer than two live neighbours
    When a generation passes
    Then it dies

  Scenario: 2. Overcrowding
    Given a live cell with more than three live neighbours
    When a generation passes
    Then it dies

  Scenario: 3. Survival
    Given a live cell with two or three live neighbours
    When a generation passes
    Then it survives

  Scenario: 4. Birth
    Given a dead cell with exactly three live neighbours
    When a generation passes
    Then it is born

  Scenario Outline: What the four rules leave unsaid
    Given a dead cell with <how many> live neighbours
    When a generation passes
    Then it stays dead

    Examples:
      | how many         |
      | fewer than three |
      | more than three  |

  Scenario: The kata's own example
    Given the grid
      """
      Generation 1:
      4 8
      ........
      ....*...
      ...**...
      ........
      """
    When a generation passes
    Then the grid is
      """
      Generation 2:
      4 8
      ........
      ...**...
      ...**...
      ........
      """
