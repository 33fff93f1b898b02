# Brian Silverman's electrons on wires. The states are numbered as in Golly.
format: 1
name: wireworld
hit: unique
states:
  empty: {symbol: ".", colour: "#20242c"}
  head: {symbol: H, colour: "#3c96ff"}
  tail: {symbol: t, colour: white}
  wire: {symbol: "#", colour: "#e08a28"}
conditions: [cell, neighbours.head]
rules: |
  empty | -         * cell = empty  -- stays empty
  head  | -         * cell = tail   -- the electron moves on
  tail  | -         * cell = wire   -- the electron has passed
  wire  | 1, 2      * cell = head   -- an electron arrives
  wire  | not(1, 2) * cell = wire   -- stays idle
