"""Runs the same files under `dtengine test`, and in a user's own pytest suite with the plugin."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from subprocess import CompletedProcess
from xml.etree import ElementTree

import pytest

PLUGIN = 'pytest_plugins = ["dtengine.bdd.plugin"]\n'
OPTIONS = [
    *("--disable-plugin-autoload", "-ppytest_bdd.plugin"),
    *("-pno:cacheprovider", "-pno:faulthandler", "-pno:unraisableexception"),
]
PRELOADED = ["dtengine.bdd.runner.session", "dtengine.judge.adapters", "yaml"]


def write(files):
    """In the working folder."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def in_new_process(function, *arguments):
    """Most of a short session is imports. Where it can, a server does those once, and forks."""
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(PRELOADED)
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(function, *arguments).result()


def pytest_session(folder, *options):
    os.chdir(folder)
    os.environ.update(LANGUAGE="en", PYTEST_ADDOPTS="")
    sys.path.insert(0, str(folder))  # as `python -m pytest` does
    with redirect_stdout(StringIO()) as stdout, redirect_stderr(StringIO()) as stderr:
        status = pytest.main([*OPTIONS, *options])
    return CompletedProcess(options, int(status), stdout.getvalue(), stderr.getvalue())


def run_pytest(folder, *options):
    return in_new_process(pytest_session, Path(folder).absolute(), *options)


def run_suite(features, *options, steps=""):
    """Binds the features in the working folder, beside the suite's own `steps`."""
    binding = f"from pytest_bdd import *\nfrom pytest_bdd import parsers\nscenarios({features!r})\n"
    write({"conftest.py": PLUGIN, "test_suite.py": binding + steps})
    return run_pytest(".", "test_suite.py", "--junitxml=suite.xml", *options)


def suite_failures():
    """Of the last `run_suite`: by each test's name, the text of its failure, or None."""
    cases = ElementTree.parse("suite.xml").iter("testcase")
    return {c.get("name").removeprefix("test_"): c[0].text if len(c) else None for c in cases}
