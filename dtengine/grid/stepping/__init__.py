"""Stepping a grid: a circuit of logic gates runs over bit planes."""
