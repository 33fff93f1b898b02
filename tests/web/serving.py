"""A workbench on loopback, for tests and benchmarks."""

from contextlib import contextmanager
from threading import Thread

from dtengine.web import address, create_app, create_server, listen, open_source

PROJECTOR = {"width": 1280, "height": 720}


@contextmanager
def served(table="life"):
    """Gives the address."""
    with listen(0) as listener:
        server = create_server(create_app(open_source(str(table))))
        thread = Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()
