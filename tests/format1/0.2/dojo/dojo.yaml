format: 1
kata: .kata
language: pt
solution: parking.js:parking
tests: node --test --test-reporter=spec
