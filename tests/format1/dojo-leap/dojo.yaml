format: 1
kata: leap
solution: node leap.js
