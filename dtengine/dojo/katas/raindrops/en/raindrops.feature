Feature: Raindrops

  Scenario Outline: One case
    Given the table "raindrops.dt"
    And n is <n>
    When the table decides
    Then sound is <sound>

    Examples:
      | n   | sound             |
      | 8   | "8"               |
      | 9   | "Pling"           |
      | 10  | "Plang"           |
      | 14  | "Plong"           |
      | 35  | "PlangPlong"      |
      | 105 | "PlingPlangPlong" |
