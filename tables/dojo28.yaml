# As três tabelas do Dojo Rio #28, de 12 de agosto de 2009, para o kata Jogo da Vida.
# The three tables of Dojo Rio #28, 12 August 2009, for the Game of Life kata.
# This is our transcription: the dojo's own XML file could not be found.
format: 1
name: primeira
language: pt
states:
  dead: "."
  alive: "*"
conditions:
  - Está vivo?: cell = alive
  - Tem menos de 2 vizinhos?: neighbours < 2
  - Tem mais de 3 vizinhos?: neighbours > 3
  - Tem 2 vizinhos?: neighbours = 2
  - Tem 3 vizinhos?: neighbours = 3
rules: |
  1 1 - - - * célula = 0 -- morre
  1 - 1 - - * célula = 0 -- morre
  1 - - 1 - * célula = 1 -- fica vivo
  1 - - - 1 * célula = 1 -- fica vivo
  0 - - - 1 * célula = 1 -- fica vivo
---
format: 1
name: simplificada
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
---
format: 1
name: completa
language: pt
states:
  dead: "."
  alive: "*"
conditions:
  - Está vivo?: cell = alive
  - Tem menos de 2 vizinhos?: neighbours < 2
  - Tem mais de 3 vizinhos?: neighbours > 3
  - Tem 2 vizinhos?: neighbours = 2
  - Tem 3 vizinhos?: neighbours = 3
rules: |
  1 1 - - - * célula = 0 -- morre
  1 - 1 - - * célula = 0 -- morre
  1 - - 1 - * célula = 1 -- fica vivo
  1 - - - 1 * célula = 1 -- fica vivo
  0 - - - 1 * célula = 1 -- fica vivo
impossible: |
  - 1 1 - -
  - 1 - 1 -
  - 1 - - 1
  - - 1 1 -
  - - 1 - 1
  - - - 1 1
  - 0 0 0 0
missing: |
  0 1 0 0 0 * célula = 0 -- fica igual
  0 0 1 0 0 * célula = 0 -- fica igual
  0 0 0 1 0 * célula = 0 -- fica igual
