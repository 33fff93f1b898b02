# B36/S23: Life, with a birth on six neighbours too.
format: 1
name: highlife
hit: unique
states: {dead: ".", alive: "*"}
conditions: [cell, neighbours]
rules: |
  alive | < 2       * cell = dead   -- underpopulation
  alive | 2, 3      * cell = alive  -- survives
  alive | > 3       * cell = dead   -- overcrowding
  dead  | 3, 6      * cell = alive  -- born
  dead  | not(3, 6) * cell = dead   -- stays empty
