"""All the ways in which our own tables and DMN's differ in meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    """The defaults are those of our own tables."""

    exact_names: bool = False  # case and accents always count
    undeclared_inputs: bool = False  # an unknown name is an input, and not an error
    tight_lists: bool = False  # `2,3` is two numbers, and cannot be a decimal
    null_passes_not: bool = False  # null passes `not(3)`
    null_inputs: bool = False  # any input may be null, and an absent one is
    null_outputs: bool = False  # any output may be null
    null_without_match: bool = False  # where no rule matches, the result is null


NATIVE = Dialect()
DMN = Dialect(
    exact_names=True,
    undeclared_inputs=True,
    tight_lists=True,
    null_passes_not=True,
    null_inputs=True,
    null_outputs=True,
    null_without_match=True,
)
