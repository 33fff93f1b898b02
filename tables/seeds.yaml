# B2/S: nothing survives, yet most patterns explode.
format: 1
name: seeds
hit: unique
states: {dead: ".", alive: "*"}
conditions: [cell, neighbours]
rules: |
  alive | -      * cell = dead   -- lives one generation
  dead  | 2      * cell = alive  -- born
  dead  | not(2) * cell = dead   -- stays empty
