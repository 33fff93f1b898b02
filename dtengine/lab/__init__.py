"""Experiments on grid tables. Start at `evolve.py` or `survey.py`.

Both split their work into `tasks`, which `workers` run and a `checkpoint` stores. Most modules need
numpy, and `plots` needs matplotlib, so import them by name.
"""
