"""Refuses requests from other sites: any page in the browser can send requests to 127.0.0.1."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dtengine.i18n import _

# Another host name means DNS rebinding: a site has pointed its name at this computer.
_LOCAL_HOSTS = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def same_origin_only(app: ASGIApp) -> ASGIApp:
    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = PlainTextResponse(_("the workbench answers only its own page"), 403)
        await (app if _is_same_origin(scope) else refusal)(scope, receive, send_with_headers)

    return middleware


def _is_same_origin(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    opens_the_page = origin is None and scope["method"] in ("GET", "HEAD")
    return bool(_LOCAL_HOSTS.fullmatch(host)) and (opens_the_page or origin == f"http://{host}")
