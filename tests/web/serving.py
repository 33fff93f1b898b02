"""A workbench on loopback, for tests and benchmarks."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from dtengine.web import address, create_app, create_server, listen, open_source

PROJECTOR = {"width": 1280, "height": 720}


class Server:
    """It can be stopped, and started again at the same address."""

    def __init__(self, table, write):
        self.port = 0
        self.start_on(table, write)

    def start_on(self, table, write):
        self.app = create_app(open_source(str(table)), write=Path(table) if write else None)
        self.start()

    def start(self):
        listener = listen(self.port)
        self.address, self.port = address(listener), listener.getsockname()[1]
        self.server = create_server(self.app)
        self.thread = Thread(target=self.server.run, args=[[listener]], daemon=True)
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


@contextmanager
def served(table="life", write=False):
    """Gives the address."""
    server = Server(table, write)
    try:
        yield server.address
    finally:
        server.stop()
