"""All the ways in which our own tables and DMN's differ in meaning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    exact_names: bool  # case and accents always count
    undeclared_inputs: bool  # an unknown name is an input, and not an error
    tight_lists: bool  # `2,3` is two numbers, and cannot be a decimal
    null_passes_not: bool  # null passes `not(3)`
    null_inputs: bool  # any input may be null, and an absent one is
    null_outputs: bool  # any output may be null
    null_without_match: bool  # where no rule matches, the result is null


NATIVE = Dialect(
    exact_names=False,
    undeclared_inputs=False,
    tight_lists=False,
    null_passes_not=False,
    null_inputs=False,
    null_outputs=False,
    null_without_match=False,
)
DMN = Dialect(
    exact_names=True,
    undeclared_inputs=True,
    tight_lists=True,
    null_passes_not=True,
    null_inputs=True,
    null_outputs=True,
    null_without_match=True,
)
