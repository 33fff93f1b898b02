# Brian Silverman's B2/S/C3: a cell fires, rests, and is ready again.
format: 1
name: brians-brain
hit: unique
states:
  ready: {symbol: ".", colour: "#10141c"}
  firing: {symbol: "*", colour: white}
  resting: {symbol: "o", colour: "#3c78dc"}
conditions: [cell, neighbours.firing]
rules: |
  ready   | 2      * cell = firing   -- fires
  ready   | not(2) * cell = ready    -- waits
  firing  | -      * cell = resting  -- tires
  resting | -      * cell = ready    -- recovers
