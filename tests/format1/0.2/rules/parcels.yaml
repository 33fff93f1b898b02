name: band
inputs:
  weight: number > 0
outputs:
  band: [light, heavy]
rules: |
  <= 2 * band = light
  > 2  * band = heavy
---
name: parcels
inputs:
  band: from band
  weight: number > 0
  member: boolean
outputs:
  price: number
conditions: [band, member]
rules: |
  light | - * price = 4 -- a flat rate
  heavy | 1 * price = 2 + weight
  heavy | 0 * price = 3 + weight * 1.5
