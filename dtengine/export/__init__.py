"""A table as source code for other tools: one module for each of Python and Golly."""
