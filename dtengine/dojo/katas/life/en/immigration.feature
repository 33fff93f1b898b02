Feature: Immigration

  Background:
    Given the table "immigration.dt"

  Scenario: Survivors keep their colour, and newborns follow the majority
    Given the grid
      | . | . | . |
      | R | B | R |
      | . | . | . |
    When 1 generation passes
    Then the grid is
      | . | R | . |
      | . | B | . |
      | . | R | . |

  Scenario: Colour saves nobody
    Given the grid
      | R | B |
      | . | . |
    When 1 generation passes
    Then the grid is
      | . | . |
      | . | . |
