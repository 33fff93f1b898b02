"""The steps, one subject to a module, each with its phrases in a TOML file beside it."""

from dtengine.bdd.steps.registry import KINDS
