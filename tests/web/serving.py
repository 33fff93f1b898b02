"""A workbench on loopback, for tests and benchmarks."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from dtengine.web import address, create_app, create_server, listen, open_source

PROJECTOR = {"width": 1280, "height": 720}


class Server:
    """It can be given another table, be stopped, and be started again at the same address."""

    def __init__(self, table="life", write=False):
        self.port = 0
        self.serve(table, write)
        self.start()

    def serve(self, table, write):
        self.app = create_app(open_source(str(table)), write=Path(table) if write else None)

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)

    def start(self):
        listener = listen(self.port)
        self.address, self.port = address(listener), listener.getsockname()[1]
        self.server = create_server(self)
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
