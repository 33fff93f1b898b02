"""The one expression language: a subset of FEEL, read by `parser` and run by `evaluate`."""
