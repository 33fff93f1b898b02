"""Experiments on grid tables: evolving patterns, and surveying rules."""
