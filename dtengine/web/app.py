"""The web application: the page's files, and a handler for each route under `/api/`."""

import json
import mimetypes
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, shipped_tables
from dtengine.game import JsonObject
from dtengine.grid import shipped_patterns
from dtengine.i18n import LANGUAGES, _, language, speaking
from dtengine.text import printable
from dtengine.web.checking import check_table
from dtengine.web.edits import (
    complete_table,
    convert_table,
    edit_table,
    file_to_download,
    new_table,
    simplify_table,
)
from dtengine.web.games import play_game
from dtengine.web.grids import change_grid, describe_states, explain_cell
from dtengine.web.phrases import PHRASES
from dtengine.web.same_origin import same_origin_only
from dtengine.web.served_file import ServedFile, not_served
from dtengine.web.sources import Source, open_example, open_upload
from dtengine.web.try_input import try_input

Handler = Callable[[JsonObject], Mapping[str, object]]

HANDLERS: dict[str, Handler] = {
    "example": open_example,
    "open": open_upload,
    "new": new_table,
    "check": check_table,
    "try": try_input,
    "edit": edit_table,
    "complete": complete_table,
    "simplify": simplify_table,
    "convert": convert_table,
    "download": file_to_download,
    "world": describe_states,
    "grid": change_grid,
    "why": explain_cell,
    "game": play_game,
}
_SOLVER_LOCK = Lock()  # the solver cannot be shared between threads


def create_app(given: Source, default_language: str = "en", write: Path | None = None) -> ASGIApp:
    """Without `write`, no route that writes exists."""
    # Some systems serve .js files as text/plain, and a browser refuses to run those.
    mimetypes.add_type("text/javascript", ".js")
    handlers: dict[str, Handler] = {"start": lambda _fields: _start(given), **HANDLERS}
    if write:
        file = ServedFile(write)
        given = given._replace(path=str(file.path))
        handlers |= {"file": file.read, "save": file.save}
    else:  # a page may have stayed open from a server that had the flag
        handlers |= {"file": not_served, "save": not_served}
    routes = [_route(name, handler, default_language) for name, handler in handlers.items()]
    page = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return same_origin_only(Starlette(routes=[*routes, page]))


def _start(given: Source) -> dict[str, object]:
    return {
        "language": language(),
        "phrases": {key: _(phrase) for key, phrase in PHRASES.items()},
        "given": given._asdict(),
        "examples": [*shipped_tables()],
        "patterns": [*shipped_patterns()],
        "formats": [*FORMATS],
    }


def _route(name: str, handler: Handler, default_language: str) -> Route:
    def handle(body: bytes) -> str:
        with _SOLVER_LOCK:
            return json.dumps(handler(JsonObject.parse(body)))

    async def endpoint(request: Request) -> Response:
        wanted = request.headers.get("x-language")
        with speaking(wanted if wanted in LANGUAGES else default_language):
            try:
                content = await run_in_threadpool(handle, await _body(request))
            except DtengineError as error:
                return PlainTextResponse(printable(str(error)), 400)
            except ClientDisconnect:
                return Response(status_code=400)
        return Response(content, media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        limits.REQUEST_BYTES.enforce(len(body))
    return bytes(body)
