"""DMN 1.1 to 1.5, in and out: adapters around the one model and the one expression language."""
