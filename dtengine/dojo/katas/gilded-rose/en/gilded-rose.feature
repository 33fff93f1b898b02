Feature: The Gilded Rose

  Scenario Outline: One case
    Given the table "gilded-rose.dt"
    And item is <item>
    And sell_in is <sell_in>
    And quality is <quality>
    When the table decides
    Then tomorrow is <tomorrow>

    Examples:
      | item     | sell_in | quality | tomorrow |
      | normal   | 5       | 10      | 9        |
      | normal   | 0       | 1       | 0        |
      | brie     | 0       | 10      | 12       |
      | sulfuras | 0       | 50      | 50       |
      | ticket   | 10      | 20      | 22       |
      | ticket   | 5       | 49      | 50       |
      | ticket   | 0       | 30      | 0        |
      | conjured | 3       | 10      | 8        |
