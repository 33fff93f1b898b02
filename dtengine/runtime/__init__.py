"""A table as a fast function."""

from dtengine.runtime.decider import Decider, compile
