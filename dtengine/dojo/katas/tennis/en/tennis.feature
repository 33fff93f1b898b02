Feature: Tennis

  Scenario Outline: One case
    Given the table "tennis.dt"
    And server is <server>
    And receiver is <receiver>
    When the table decides
    Then call is <call>

    Examples:
      | server | receiver | call      |
      | 0      | 0        | all       |
      | 3      | 1        | score     |
      | 3      | 3        | deuce     |
      | 3      | 4        | advantage |
      | 4      | 2        | game      |
      | 6      | 8        | game      |
