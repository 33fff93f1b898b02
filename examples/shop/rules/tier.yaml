name: tier
inputs:
  orders: integer >= 0
outputs:
  tier: [new, regular, gold]
rules: |
  0       * tier = new
  [1..10) * tier = regular
  >= 10   * tier = gold -- from the tenth order on
