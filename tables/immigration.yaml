# Don Woods's Life for two: all neighbours count, and a newborn takes its parents' majority.
format: 1
name: immigration
hit: unique
states:
  dead: {symbol: ".", colour: "#dcb35c"}
  black: B
  white: W
conditions: [cell, neighbours, neighbours.black]
rules: |
  black, white | < 2    | -    * cell = dead   -- isolation
  black, white | 2, 3   | -    * unchanged     -- survives
  black, white | > 3    | -    * cell = dead   -- overcrowding
  dead         | 3      | >= 2 * cell = black  -- born to a black majority
  dead         | 3      | < 2  * cell = white  -- born to a white majority
  dead         | not(3) | -    * cell = dead   -- stays empty
