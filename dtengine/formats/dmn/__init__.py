"""DMN 1.1 to 1.6. Start with `graph`, which reads each decision after those that it requires.

`logic` makes tables of one decision, with `tables` for a decision table and `boxes` for the other
boxes. Each is read in the `environment` of the names that it sees.
"""
