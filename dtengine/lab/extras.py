"""The optional libraries, and how to ask for them."""

from importlib.util import find_spec

_PACKAGES = {"lab": "matplotlib", "cluster": "distributed"}


def installed(extra: str) -> bool:
    return find_spec(_PACKAGES[extra]) is not None


def install_command(extra: str) -> str:
    """For a clone of this project."""
    return f"pip install '.[{extra}]'"
