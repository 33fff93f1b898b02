name: shipping
inputs:
  weight: number > 0
  zone: [home, abroad]
outputs:
  price: number
rules: |
  <= 2 | home   * price = 4 -- a small parcel
  > 2  | home   * price = 2 + weight
  -    | abroad * price = 10 + 3 * weight
