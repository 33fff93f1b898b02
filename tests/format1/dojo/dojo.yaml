format: 1
kata: life
solution: life.py:next_generation
shape: rows
timeout: 2.5
