"""The product's own acceptance suite, run through the plugin as a user's suite would be."""

from pytest_bdd import scenarios

pytest_plugins = ["dtengine.bdd.plugin"]

scenarios("../../features", "../../examples/life.feature", "../../examples/bissexto.feature")
