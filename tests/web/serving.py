"""A workbench on loopback, for tests and benchmarks."""

from contextlib import contextmanager
from threading import Thread

from dtengine.web import server
from dtengine.web.app import workbench
from dtengine.web.sources import named

PROJECTOR = {"width": 1280, "height": 720}


@contextmanager
def served(table="life"):
    """Gives the address."""
    with server.listen(0) as listener:
        running = server.serving(workbench(named(str(table))))
        thread = Thread(target=running.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield server.address(listener)
        finally:
            running.should_exit = True
            thread.join()
