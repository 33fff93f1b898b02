format: 1
name: parcels
language: pt
hit: first
inputs:
  enviado: date, null
  peso: number > 0
  zona: [local, exterior]
outputs:
  preço: number >= 0
  via: '[terra, "via aérea"]'
conditions:
  - Pesado?: peso > 30
  - zona
  - enviado
  - Frágil?
rules: |
  N | local    | -             | - * preço = 4 + peso * 0.5; via = terra -- perto
  N | exterior | >= 2024-01-01 | S * preço = 20; via = "via aérea"
  N | exterior | null          | - * preço = 20; via = "via aérea"
impossible: |
  S | - | - | S
missing: |
  S | local | - | N * ?
otherwise: preço = 99
---
format: 1
name: native-2
language: pt
states:
  dead: "."
  alive: "*"
conditions:
  - Está vivo?: cell = alive
  - Tem 2 vizinhos?: neighbours = 2
  - Tem 3 vizinhos?: neighbours = 3
rules: |
  - - 1 * célula = 1 -- fica vivo
  1 1 - * célula = 1 -- fica vivo
  - 0 0 * célula = 0
  0 - 0 * unchanged
