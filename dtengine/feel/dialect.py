"""All the ways in which our own tables, DMN's, Camunda's and GoRules' differ in meaning."""

from dataclasses import replace

from dtengine.records import record


@record
class Dialect:
    """The defaults are those of our own tables."""

    exact_names: bool = False  # case and accents always count
    undeclared_inputs: bool = False  # an unknown name is an input, and not an error
    tight_lists: bool = False  # `2,3` is two numbers, and cannot be a decimal
    three_valued_tests: bool = False  # `null in < 3` is null, and null passes `not(3)`
    dmn_arithmetic: bool = False  # 34 digits a step, and DMN's `=` and `-` on times
    mixed_types_are_null: bool = False  # `"a" + 1` is null, and not an error at load
    null_inputs: bool = False  # any input may be null, and an absent one is
    null_outputs: bool = False  # any output may be null
    null_without_match: bool = False  # where no rule matches, the result is null
    true_matches_all: bool = False  # a cell such as `x > 1` matches any value, when it is true
    lists_only_suggest: bool = False  # a value outside `inputValues` or `outputValues` is no error
    collects_filled: bool = False  # empty outputs are not collected, and no match collects nothing
    takes_request: bool = False  # the inputs are one JSON object, which may hold anything


NATIVE = Dialect()
DMN = Dialect(
    exact_names=True,
    undeclared_inputs=True,
    tight_lists=True,
    three_valued_tests=True,
    dmn_arithmetic=True,
    mixed_types_are_null=True,
    null_inputs=True,
    null_outputs=True,
    null_without_match=True,
)
CAMUNDA_8 = replace(DMN, true_matches_all=True, lists_only_suggest=True)
CAMUNDA_7 = replace(CAMUNDA_8, collects_filled=True)

# ZEN's expressions are translated, so only what concerns whole tables is here. A request's key is
# never taken for a column's heading, or for a value that is fed to a feeder. A path has no lists.
ZEN = replace(
    DMN,
    dmn_arithmetic=False,
    mixed_types_are_null=False,
    null_without_match=False,
    takes_request=True,
)
ZEN_FIRST = replace(ZEN, null_without_match=True)
