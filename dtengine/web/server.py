"""The HTTP server. Only this computer can reach it."""

import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from dtengine.errors import DtengineError
from dtengine.i18n import _

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8028  # a browser stores edits by address, so the address should stay the same


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(DtengineError):
            return listen(DEFAULT_PORT)
    try:
        listener = socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]  # the rest repeats the address
        raise DtengineError(_("port {n} cannot be used: {cause}", n=port, cause=cause)) from None
    # Without this, TCP delays each response by 40 ms, which is longer than a frame.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def create_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="error", ws="none", lifespan="off", proxy_headers=False, server_header=False
    )
    return uvicorn.Server(config)
