"""DMN 1.1 to 1.6. `reader` binds each decision in the `environment` of the names that it sees."""
