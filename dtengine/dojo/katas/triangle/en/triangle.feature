Feature: Triangles

  Scenario Outline: One case
    Given the table "triangle.dt"
    And a is <a>
    And b is <b>
    And c is <c>
    When the table decides
    Then kind is <kind>

    Examples:
      | a | b | c | kind        |
      | 2 | 2 | 2 | equilateral |
      | 3 | 4 | 3 | isosceles   |
      | 3 | 4 | 5 | scalene     |
      | 1 | 2 | 3 | scalene     |
      | 1 | 1 | 3 | invalid     |
      | 0 | 0 | 0 | invalid     |
