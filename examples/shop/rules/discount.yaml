name: discount
inputs:
  tier: from tier.yaml
  total: number >= 0
outputs:
  percent: 0..100
rules: |
  new     | -      * percent = 0
  regular | < 100  * percent = 0
  regular | >= 100 * percent = 5 -- a large order
  gold    | -      * percent = 10
