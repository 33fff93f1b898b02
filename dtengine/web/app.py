"""The routes: the page's files, and the questions that it may ask."""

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
from dtengine.game.fields import Fields
from dtengine.grid.shipped import shipped_patterns
from dtengine.i18n import LANGUAGES, _, language, speaking
from dtengine.text import printable
from dtengine.web import games, grids, sources, tables
from dtengine.web.guard import guarded
from dtengine.web.phrases import PHRASES
from dtengine.web.sources import Source

Question = Callable[[Fields], Mapping[str, object]]

QUESTIONS: dict[str, Question] = {
    "example": sources.example,
    "open": sources.upload,
    "check": tables.checked,
    "complete": tables.completed,
    "simplify": tables.simplified,
    "convert": tables.converted,
    "world": grids.spec,
    "grid": grids.changed,
    "why": grids.explained,
    "game": games.played,
}
_ONE_AT_A_TIME = Lock()  # the solver cannot be shared between threads


def workbench(given: Source, usual_language: str = "en") -> ASGIApp:
    # Some systems call it text/plain, and a browser runs no module of that type.
    mimetypes.add_type("text/javascript", ".js")
    questions: dict[str, Question] = {"start": lambda _fields: _start(given), **QUESTIONS}
    routes = [_route(name, question, usual_language) for name, question in questions.items()]
    page = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return guarded(Starlette(routes=[*routes, page]))


def _start(given: Source) -> dict[str, object]:
    return {
        "language": language(),
        "phrases": {key: _(phrase) for key, phrase in PHRASES.items()},
        "given": given._asdict(),
        "examples": [*shipped_tables()],
        "patterns": [*shipped_patterns()],
        "formats": [*FORMATS],
    }


def _route(name: str, question: Question, usual_language: str) -> Route:
    async def endpoint(request: Request) -> Response:
        wanted = request.headers.get("x-language")
        with speaking(wanted if wanted in LANGUAGES else usual_language):
            try:
                answer = await run_in_threadpool(_answer, question, await _body(request))
            except DtengineError as error:
                return PlainTextResponse(printable(str(error)), 400)
            except ClientDisconnect:
                return Response(status_code=400)
        return Response(answer, media_type="application/json")

    return Route(f"/api/{name}", endpoint, methods=["POST"])


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        limits.REQUEST_BYTES.enforce(len(body))
    return bytes(body)


def _answer(question: Question, body: bytes) -> str:
    with _ONE_AT_A_TIME:
        return json.dumps(question(Fields.parse(body)))
