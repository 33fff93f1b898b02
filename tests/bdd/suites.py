"""Runs the same files under `dtengine test`, and in a user's own pytest suite with the plugin."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

PLUGIN = 'pytest_plugins = ["dtengine.bdd.plugin"]\n'


def write(files):
    """In the working folder."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-ppytest_bdd.plugin"]
    environment = {**os.environ, "LANGUAGE": "en", "PYTEST_ADDOPTS": ""}
    return subprocess.run(
        [*command, "-pno:cacheprovider", *options],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )


def run_suite(features, *options, steps=""):
    """Binds the features in the working folder, beside the suite's own `steps`."""
    binding = f"from pytest_bdd import *\nfrom pytest_bdd import parsers\nscenarios({features!r})\n"
    write({"conftest.py": PLUGIN, "test_suite.py": binding + steps})
    return run_pytest(".", "test_suite.py", "--junitxml=suite.xml", *options)


def suite_failures():
    """Of the last `run_suite`: by each test's name, the text of its failure, or None."""
    cases = ElementTree.parse("suite.xml").iter("testcase")
    return {c.get("name").removeprefix("test_"): c[0].text if len(c) else None for c in cases}
