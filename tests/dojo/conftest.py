import pytest


@pytest.fixture(autouse=True)
def quick_tools(monkeypatch):
    """The groups' own tools run for a moment, so most of their time is their start."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    monkeypatch.setenv("GOFLAGS", "-vet=off -ldflags=-w")
